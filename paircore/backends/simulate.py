"""Runs jobs on a simulated core."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from paircore.backends.build import lockstep_simulator, model_simulator
from paircore.backends.images import Rom
from paircore.backends.progress import activity
from paircore.backends.waves import recording
from paircore.compiler.listing import disassemble
from paircore.errors import InputError, MismatchError, ToolError
from paircore.machine import Machine
from paircore.machine.isa import IO_WORD_BITS

BACK_ENDS = ("rtl", "model")
_MISMATCH_STATUS = 3


@dataclass(frozen=True)
class Job:
    entry: int = 0
    words: Sequence[int] = ()
    items: int = 0
    options: int = 0
    stall_seed: int = 0  # unless 0, the host stalls both streams at random
    abort_cycle: int = 0  # unless 0, the host aborts the job after this cycle


@dataclass(frozen=True)
class Outcome:
    words: list[int]
    fault: int
    words_taken: int
    cycles_at: list[int]  # by program address

    @property
    def cycles(self) -> int:
        return sum(self.cycles_at)

    def cycles_by_routine(self, rom: Rom) -> Counter[str]:
        cycles: Counter[str] = Counter()
        for note, spent in zip(rom.image.notes, self.cycles_at, strict=False):
            cycles[note.routine] += spent
        return +cycles


def words_of(numbers: Iterable[int], machine: Machine) -> list[int]:
    shifts = range(0, machine.arithmetic.integer_words * IO_WORD_BITS, IO_WORD_BITS)
    return [(number >> shift) % (1 << IO_WORD_BITS) for number in numbers for shift in shifts]


def numbers_of(words: Sequence[int], machine: Machine) -> list[int]:
    size = machine.arithmetic.integer_words
    return [
        sum(word << i * IO_WORD_BITS for i, word in enumerate(words[start : start + size]))
        for start in range(0, len(words), size)
    ]


def simulate(rom: Rom, jobs: Sequence[Job], on: str, waves: Path | None = None) -> list[Outcome]:
    """The jobs run in order on one core, with no reset between them."""
    if on not in BACK_ENDS:
        raise InputError(f"unknown back end {on[:40]!r}; choose from {', '.join(BACK_ENDS)}")
    if waves is None:
        build = lockstep_simulator if on == "rtl" else model_simulator
        return run_simulator([build(rom.machine)], rom, jobs)
    if on != "rtl":
        raise InputError("waves come from the RTL; leave out --on, or use --on rtl")
    with recording(waves, rom) as draft:
        return run_simulator([lockstep_simulator(rom.machine, waves=True), draft], rom, jobs)


def run_simulator(command: Sequence[str | Path], rom: Rom, jobs: Sequence[Job]) -> list[Outcome]:
    try:
        with activity(f"Simulating {rom.machine}"), tempfile.TemporaryFile("w+") as script:
            for j in jobs:
                header = (j.entry, j.options, j.items, j.stall_seed, j.abort_cycle, len(j.words))
                script.writelines(f"{number:d}\n" for number in chain(header, j.words))
            script.seek(0)
            run = subprocess.run(
                command, stdin=script, cwd=rom.folder, capture_output=True, text=True
            )
    except OSError as error:
        raise ToolError(f"cannot start the simulator: {error}") from None
    lines = run.stdout.splitlines()
    if run.returncode == _MISMATCH_STATUS:
        raise _mismatch(json.loads(lines[-1]), rom)
    if run.returncode != 0 or len(lines) != len(jobs):
        said = (run.stderr or run.stdout).strip()[-2000:]
        raise ToolError(f"the simulator failed with status {run.returncode}: {said}")
    return [
        Outcome(result["outputs"], result["fault"], result["words_taken"], result["cycles_at"])
        for result in map(json.loads, lines)
    ]


def _mismatch(report: dict[str, int | str], rom: Rom) -> MismatchError:
    pc, notes = int(report["pc"]), rom.image.notes
    routine = f" in {notes[pc].routine}" if pc < len(notes) else ""
    instruction = " ".join(disassemble(rom.image, rom.machine, pc).split())
    return MismatchError(
        f"the RTL and the model disagree in cycle {report['cycle']}, at address {pc}{routine} "
        f"({instruction}): {report['what']} is {report['rtl']} in the RTL "
        f"and {report['model']} in the model"
    )

"""Runs jobs on a simulated core, or on a cluster of them."""

import io
import json
import secrets
import subprocess
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import ClassVar

from paircore.compiler.listing import disassemble
from paircore.errors import InputError, MismatchError, ToolError
from paircore.formats.place import require_choice
from paircore.jobs.task import Answer, Task, from_words, to_words
from paircore.machine import Machine
from paircore.machine.isa import Fault
from paircore.microcode.design import Design, Source
from paircore.targets.waves import recording
from paircore.toolchain.progress import activity
from paircore.toolchain.roms import Rom, compiled
from paircore.toolchain.simulators import lockstep_simulator, model_simulator

SIMULATORS = ("rtl", "model")
_MISMATCH_STATUS = 3
_SEEDS = 2**32 - 1


@dataclass(frozen=True)
class Job:
    entry: int = 0
    words: Sequence[int] = ()
    items: int = 0
    options: int = 0
    stall_seed: int = 0  # unless 0, the host stalls both streams at random
    abort_cycle: int = 0  # unless 0, the host aborts the job after this cycle
    reset_cycle: int = 0  # likewise, with a reset
    patience: int = 0  # unless 0, the job starts within this many cycles, even during the wipe
    dealt_words: int = 0  # unless 0, a cluster deals the words out in packets of this many
    entropy_seed: int = 1  # of a hardened core's simulated source; with 0, that is stuck


@dataclass(frozen=True)
class Outcome:
    words: list[int]
    fault: int
    was_reset: bool
    words_taken: int
    waited: int  # cycles, for the wipe before the job
    instructions: int  # as a hardened core counts them, if the job succeeded; or else 0
    cycles_at: list[int]  # by program address

    @property
    def cycles(self) -> int:
        return sum(self.cycles_at)

    def cycles_by_routine(self, rom: Rom) -> Counter[str]:
        cycles: Counter[str] = Counter()
        for note, spent in zip(rom.image.notes, self.cycles_at, strict=False):
            cycles[note.routine] += spent
        return +cycles

    def answer(self, rom: Rom) -> Answer:
        return Answer(
            numbers_of(self.words, rom.machine),
            Fault(self.fault),
            self.words_taken,
            self.cycles,
            dict(self.cycles_by_routine(rom).most_common()),
        )


def words_of(numbers: Iterable[int], machine: Machine) -> list[int]:
    return to_words(numbers, machine.arithmetic.integer_words)


def numbers_of(words: Sequence[int], machine: Machine) -> list[int]:
    return from_words(words, machine.arithmetic.integer_words)


@dataclass(frozen=True)
class Core:
    """The core as a target: one of SIMULATORS, and a file for its waves if they are wanted."""

    machine: Machine
    on: str
    design: Design
    waves: Path | None = None

    kernel: ClassVar[None] = None

    @property
    def integer_words(self) -> int:
        return self.machine.arithmetic.integer_words

    def rom(self, source: Source) -> Rom:
        return compiled(source, self.machine, self.design)

    def job(self, task: Task, rom: Rom) -> Job:
        if task.entry not in rom.image.entries:
            raise InputError(f"the ROM of {self.machine} has no {task.entry}; use another profile")
        job = Job(rom.image.entries.index(task.entry), task.words, task.items, task.options)
        if self.machine.profile.hardened:
            return replace(job, entropy_seed=1 + secrets.randbelow(_SEEDS))
        return job

    def run(self, task: Task) -> Answer:
        rom = self.rom(task.source)
        (outcome,) = simulate(rom, [self.job(task, rom)], self.on, self.waves)
        return outcome.answer(rom)


def simulate(
    rom: Rom, jobs: Sequence[Job], on: str, waves: Path | None = None, *, cores: int = 1
) -> list[Outcome]:
    """The jobs run in order, with no reset between them. Waves need the RTL."""
    require_choice("back end", on, SIMULATORS)
    if waves is None:
        build = lockstep_simulator if on == "rtl" else model_simulator
        return run_simulator([build(rom.machine, cores=cores)], rom, jobs)
    with recording(waves, rom, cores) as draft:
        simulator = lockstep_simulator(rom.machine, waves=True, cores=cores)
        return run_simulator([simulator, draft], rom, jobs)


def wipe_cycles(rom: Rom) -> int:
    """From the end of a job or of a reset, to the first start that does not have to wait."""
    (outcome,) = simulate(rom, [Job(abort_cycle=1)], "model")
    return outcome.waited - 1  # the host sees the end of the wipe a cycle late


def run_simulator(command: Sequence[str | Path], rom: Rom, jobs: Sequence[Job]) -> list[Outcome]:
    script = io.BytesIO()  # and no file, since a job may hold a secret key
    try:
        with activity(f"Simulating {rom.machine}"):
            for j in jobs:
                host = (j.stall_seed, j.abort_cycle, j.reset_cycle, j.patience, j.dealt_words)
                header = (j.entry, j.options, j.items, *host, j.entropy_seed, len(j.words))
                script.writelines(b"%d\n" % number for number in chain(header, j.words))
            run = subprocess.run(
                command, input=script.getvalue(), cwd=rom.folder, capture_output=True
            )
    except OSError as error:
        raise ToolError(f"cannot start the simulator: {error}") from None
    lines = run.stdout.splitlines()
    if run.returncode == _MISMATCH_STATUS:
        raise _mismatch(json.loads(lines[-1]), rom)
    if run.returncode != 0 or len(lines) != len(jobs):
        said = (run.stderr or run.stdout).decode(errors="replace").strip()[-2000:]
        raise ToolError(f"the simulator failed with status {run.returncode}: {said}")
    return [Outcome(**json.loads(line)) for line in lines]


def _mismatch(report: dict[str, int | str | None], rom: Rom) -> MismatchError:
    where = "during the wipe" if report["pc"] is None else _at_address(int(report["pc"]), rom)
    return MismatchError(
        f"the RTL and the model disagree in cycle {report['cycle']}, {where}: "
        f"{report['what']} is {report['rtl']} in the RTL and {report['model']} in the model"
    )


def _at_address(pc: int, rom: Rom) -> str:
    notes = rom.image.notes
    routine = f" in {notes[pc].routine}" if pc < len(notes) else ""
    instruction = " ".join(disassemble(rom.image, rom.machine, pc).split())
    return f"at address {pc}{routine} ({instruction})"

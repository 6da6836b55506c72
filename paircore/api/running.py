"""One job of an image file, on any back end."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, repeat
from pathlib import Path

from paircore.api.inputs import agreed_curve, take_image
from paircore.compiler import ir
from paircore.compiler.interpret import Interpreter, RefusedError
from paircore.compiler.rehearse import DEPENDS, FLAG, OUTPUT, Rehearsal
from paircore.curves import Curve
from paircore.errors import MismatchError, SourceError
from paircore.formats.job import JobInput, parse_job
from paircore.formats.place import describe, quote
from paircore.formats.text import read_json, source_name
from paircore.jobs.task import Target, Task, to_words
from paircore.machine.isa import Fault
from paircore.targets.choice import target_for
from paircore.toolchain.roms import Compiled

_CAUSES = {
    Fault.NOT_ON_CURVE: "a point is not on the curve",
    Fault.NOT_ON_TWIST: "a point is not on the twist",
    Fault.NOT_IN_G1: "a point is outside the subgroup G1",
    Fault.NOT_IN_G2: "a point is outside the subgroup G2",
    Fault.REFUSED: "a requirement does not hold",
}


@dataclass(frozen=True)
class RunResult:
    outputs: list[int]
    cycles: int | None  # None on a CPU
    subroutines: dict[str, int]  # the cycles in each
    entry: str
    curve: str
    p: int


def run_image(
    image: str | Path,
    job: str | Path | Mapping[str, object] | Sequence[object] = (),
    *,
    curve: str | Path | Curve | None = None,
    on: str = "rtl",
    profile: str | Path | None = None,
    multiplier: str | None = None,
    kernel: str | None = None,
    waves: str | Path | None = None,
) -> RunResult:
    """`job` is a file's name, a parsed file or a list of inputs.

    The curve, the profile and the multiplier are the image's; any that is given must agree.
    """
    file = take_image(image, curve, profile, multiplier)
    machine, program = file.machine, file.program
    if isinstance(job, str | Path):
        given = parse_job(read_json(job), source_name(job))
    else:
        given = parse_job(job, "input")
    agreed_curve(machine.curve, [(given.curve, given.place.source)])
    entry = _chosen_entry(given, program)
    is_flag = _checked_inputs(given, program, entry)

    target = target_for(machine, on, kernel, waves)
    fields = _fields(given, is_flag, target)
    words = [word for field in fields for word in field]
    task = Task(Compiled(program, file.image), entry, words, given.items, given.options)
    answer = target.run(task)
    if answer.fault in _CAUSES:
        taken = sum(end <= answer.words_taken for end in accumulate(map(len, fields)))
        when = f"after inputs[{taken - 1}]" if taken else "before any input"
        raise given.place.refusal(f"refused by {entry} {when}: {_CAUSES[answer.fault]}")
    if answer.fault or answer.words_taken != len(words):
        fault = answer.fault.name.lower()
        raise MismatchError(f"the job stopped after {answer.words_taken} words, with fault {fault}")
    name, p = machine.curve.name, machine.curve.p
    return RunResult(answer.numbers, answer.cycles, answer.subroutines, entry, name, p)


def _chosen_entry(given: JobInput, program: ir.Program) -> str:
    if given.entry not in (None, *program.entries):
        cause = f"no entry {quote(given.entry or '')}; choose from {', '.join(program.entries)}"
        raise given.place["entry"].refusal(cause)
    return given.entry or program.entries[0]


def _checked_inputs(given: JobInput, program: ir.Program, entry: str) -> list[bool]:
    """Says which inputs are flags. The host finds the misfits, so every back end agrees on them."""
    place, curve = given.place, program.curve
    try:
        traffic, left = Rehearsal(program, given.options).run(entry, given.items)
    except SourceError as error:
        raise place.refusal(f"{entry} cannot run this job: {error}") from None
    if left:
        raise place["items"].refusal(f"{given.items}, but {entry} takes {given.items - left}")
    is_flag = [letter == FLAG for letter in traffic if letter != OUTPUT]
    wanted = len(is_flag)
    if DEPENDS in traffic:
        is_flag, wanted = _inputs_met(given, program, entry)
    if len(given.inputs) != wanted:
        counted = any(
            isinstance(s, ir.Take) and not s.fixed for r in program.routines for s in r.body
        )
        takes = f"{entry} takes {wanted}" + f" with items = {given.items}" * counted
        amount = "few" if len(given.inputs) < wanted else "many"
        raise place["inputs"].refusal(f"too {amount}: {len(given.inputs)} given, and {takes}")
    for i, (value, flag) in enumerate(zip(given.inputs, is_flag, strict=False)):
        if flag and value > 1:
            raise place["inputs"][i].refusal(f"{entry} takes a flag here: true, false, 1 or 0")
        if not flag and isinstance(value, bool):
            raise place["inputs"][i].refusal(f"{describe(value)}, but {entry} takes a number here")
        if value >= curve.p:
            raise place["inputs"][i].refusal(
                f"out of range: not below the modulus p of {curve.name}"
            )
    return is_flag


def _inputs_met(given: JobInput, program: ir.Program, entry: str) -> tuple[list[bool], int]:
    """Where values decide what is received, only running the program can tell."""
    job = Interpreter(program, chain(given.inputs, repeat(0)), given.items, given.options)
    try:
        job.run(entry)
    except RefusedError:
        return job.is_flag, max(len(job.is_flag), len(given.inputs))
    return job.is_flag, len(job.is_flag)


def _fields(given: JobInput, is_flag: list[bool], target: Target) -> list[list[int]]:
    return [
        to_words([value], 1 if flag else target.integer_words)
        for value, flag in zip(given.inputs, is_flag, strict=False)
    ]

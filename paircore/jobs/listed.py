"""A job that is a plain list of inputs. Only rehearsing the program shows what it must hold."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, repeat

from paircore.compiler import ir
from paircore.compiler.interpret import Interpreter, RefusedError
from paircore.compiler.rehearse import DEPENDS, FLAG, OUTPUT, Rehearsal
from paircore.errors import InputError, MismatchError, SourceError
from paircore.formats.job import JobInput
from paircore.formats.place import describe, quote
from paircore.jobs.task import Answer, Target, Task, to_words
from paircore.machine.isa import Fault
from paircore.microcode.design import Source

_CAUSES = {
    Fault.NOT_ON_CURVE: "a point is not on the curve",
    Fault.NOT_ON_TWIST: "a point is not on the twist",
    Fault.NOT_IN_G1: "a point is outside the subgroup G1",
    Fault.NOT_IN_G2: "a point is outside the subgroup G2",
    Fault.REFUSED: "a requirement does not hold",
    Fault.ALERT: "a result fails its check, which raises the alert",
}


@dataclass(frozen=True)
class ListedJob:
    given: JobInput
    entry: str
    is_flag: list[bool]  # for each input that the program takes

    @staticmethod
    def checked(given: JobInput, program: ir.Program) -> ListedJob:
        entry = _chosen_entry(given, program)
        return ListedJob(given, entry, _checked_inputs(given, program, entry))

    def task(self, source: Source, target: Target) -> Task:
        words = [*chain.from_iterable(self._fields(target))]
        return Task(source, self.entry, words, self.given.items, self.given.options)

    def run(self, source: Source, target: Target) -> Answer:
        task = self.task(source, target)
        answer = target.run(task)
        if answer.fault in _CAUSES:
            ends = accumulate(map(len, self._fields(target)))
            raise self._refusal(answer.fault, sum(end <= answer.words_taken for end in ends))
        if answer.fault or answer.words_taken != len(task.words):
            when, fault = f"after {answer.words_taken} words", answer.fault.name.lower()
            raise MismatchError(f"the job stopped {when}, with fault {fault}")
        return answer

    def interpreted(self, program: ir.Program, draws: Iterator[int] | None = None) -> list[int]:
        """The outputs, from plain integers and no compiler."""
        job = Interpreter(program, self.given.inputs, self.given.items, self.given.options, draws)
        try:
            return job.run(self.entry)
        except RefusedError as refused:
            raise self._refusal(refused.fault, len(job.is_flag)) from None

    def _refusal(self, fault: Fault, taken: int) -> InputError:
        when = f"after inputs[{taken - 1}]" if taken else "before any input"
        return self.given.place.refusal(f"refused by {self.entry} {when}: {_CAUSES[fault]}")

    def _fields(self, target: Target) -> list[list[int]]:
        return [
            to_words([value], 1 if flag else target.integer_words)
            for value, flag in zip(self.given.inputs, self.is_flag, strict=False)
        ]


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

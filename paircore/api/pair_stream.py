"""Pairs as the words that the core receives, and its refusals traced back to the input."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from paircore.backends.simulate import Job, Outcome, words_of
from paircore.curves import G1, G2, Curve, built_in_curves
from paircore.errors import MismatchError
from paircore.formats import Pair
from paircore.formats.place import Place
from paircore.machine import Machine
from paircore.machine.isa import IO_WORD_BITS, Fault
from paircore.microcode.pair import Option
from paircore.microcode.pairings import chunk_size


@dataclass(frozen=True)
class PairStream:
    machine: Machine
    pairs: Sequence[Pair]
    place: Place

    def job(self, entry: int, *, validate: bool) -> Job:
        words = [word for _, field in self._fields() for word in field]
        return Job(entry, words, len(self.pairs), validate << Option.VALIDATE)

    def raise_fault(
        self, outcome: Outcome, job: Job, run: Callable[[list[Job]], list[Outcome]]
    ) -> None:
        if outcome.fault == Fault.NONE:
            return
        fault, curve = Fault(outcome.fault), self.machine.curve
        size = len(job.words) // max(len(self.pairs), 1)
        index = (outcome.words_taken - 1) // size if size else 0
        if fault is Fault.OUT_OF_RANGE:
            places = [place for place, field in self._fields() for _ in field]
            raise places[outcome.words_taken - 1].refusal(self._out_of_range)
        if fault is Fault.NOT_ON_CURVE:
            hint = _g1_hint(self.pairs[index].p)
            raise self.place[index]["p"].refusal(f"not on the curve {curve.name}{hint}")
        if fault is Fault.NOT_ON_TWIST:
            hint = _g2_hint(self.pairs[index].q, curve)
            raise self.place[index]["q"].refusal(f"not on the twist of {curve.name}{hint}")
        if fault is Fault.NOT_IN_G1:
            raise self.place[index]["p"].refusal("on the curve, but outside the subgroup G1")
        if fault is Fault.NOT_IN_G2:
            # A chunk is checked after its loop, so only running its pairs singly tells which.
            suspects = range(index - index % chunk_size(self.machine), index)
            jobs = [replace(job, items=1, words=job.words[i * size :][:size]) for i in suspects]
            index = next((i for i, o in zip(suspects, run(jobs), strict=True) if o.fault), index)
            raise self.place[index]["q"].refusal("on the twist, but outside the subgroup G2")
        raise MismatchError(f"the core stopped with the fault {fault.name.lower()}")

    @property
    def _out_of_range(self) -> str:
        return f"out of range: not below the modulus p of {self.machine.curve.name}"

    def _fields(self) -> Iterator[tuple[Place, list[int]]]:
        """Each point's coordinates, then a word that says whether it is at infinity."""
        for index, pair in enumerate(self.pairs):
            p, q = self.place[index]["p"], self.place[index]["q"]
            for i, number in enumerate(pair.p or (0, 0)):
                yield p[i], self._words(number, p[i])
            yield p, [int(pair.p is None)]
            for i, coordinate in enumerate(pair.q or ((0, 0), (0, 0))):
                for j, number in enumerate(coordinate):
                    yield q[i][j], self._words(number, q[i][j])
            yield q, [int(pair.q is None)]

    def _words(self, number: int, place: Place) -> list[int]:
        """The core checks the range of whatever the stream can carry."""
        if number >> self.machine.arithmetic.integer_words * IO_WORD_BITS:
            raise place.refusal(self._out_of_range)
        return words_of([number], self.machine)


def _g1_hint(p: G1 | None) -> str:
    if p == (0, 0):
        return "; write null for the point at infinity"
    others = [c.name for c in built_in_curves() if p and c.holds(p)]
    return f"; it lies on {others[0]}" if others else ""


def _g2_hint(q: G2 | None, curve: Curve) -> str:
    if q is None or q == ((0, 0), (0, 0)):
        return "; write null for the point at infinity"
    swapped = (q[0][::-1], q[1][::-1])
    if curve.twist_holds(swapped):
        return "; it is with its Fp2 coefficients swapped (list the real part first)"
    others = [c.name for c in built_in_curves() if c.twist_holds(q)]
    return f"; it lies on the twist of {others[0]}" if others else ""

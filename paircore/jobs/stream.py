"""A job's input as the words that a target receives, and its refusals traced back to the input."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from paircore.curves import G1, G2, Curve, built_in_curves
from paircore.errors import InputError, MismatchError
from paircore.formats import Pair
from paircore.formats.elements import Element, flattened
from paircore.formats.place import Place
from paircore.jobs.task import Answer, Target, Task, to_words
from paircore.machine.isa import IO_WORD_BITS, Fault
from paircore.microcode import groups
from paircore.microcode.design import Source
from paircore.microcode.groups import Group
from paircore.microcode.programs.groth16 import PAIRS as GROTH16_PAIRS
from paircore.microcode.programs.mixed import MIXED_PRODUCT
from paircore.microcode.programs.pairings import PAIRINGS, pairing_program, pairs_in_chunk


@dataclass(frozen=True)
class _Field:
    end: int  # words up to and including this field
    place: Place
    p: G1 | None = None  # the point that the field belongs to
    q: G2 | None = None
    is_flag: bool = False
    whole: Place | None = None  # the element of GT that the field ends


class Stream:
    """A point is its coordinates, then a flag word that says whether it is at infinity."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._fields: list[_Field] = []
        self.words = array("I")

    def flags(self, values: Iterable[int]) -> None:
        self.words.extend(values)

    def numbers(
        self, numbers: Sequence[int], place: Place, p: G1 | None = None, q: G2 | None = None
    ) -> None:
        """The target checks the range of whatever the stream can carry."""
        self.words.extend(to_words(numbers, self._target.integer_words))
        self._fields.append(_Field(len(self.words), place, p, q))
        if max(numbers) >> self._target.integer_words * IO_WORD_BITS:
            raise self._explain(Fault.OUT_OF_RANGE, self._fields[-1])

    def g1(self, p: G1 | None, place: Place) -> None:
        for i, number in enumerate(p or (0, 0)):
            self.numbers([number], place[i], p=p)
        self.flags([p is None])
        self._fields.append(_Field(len(self.words), place, p=p, is_flag=True))

    def g2(self, q: G2 | None, place: Place) -> None:
        curve = self._target.design.curve
        for i, coordinate in enumerate(q or [(0,) * curve.twist_degree] * 2):
            if len(coordinate) != curve.twist_degree:
                expected = f"on {curve.name} a coordinate has {curve.twist_degree} numbers"
                raise place[i].refusal(f"a list of {len(coordinate)}; {expected}")
            for j, number in enumerate(coordinate):
                self.numbers([number], place[i][j], q=q)
        self.flags([q is None])
        self._fields.append(_Field(len(self.words), place, q=q, is_flag=True))

    def element(self, group: Group, element: Element, place: Place) -> None:
        if group is groups.GT:
            for i, number in enumerate(flattened(element)):
                self.numbers([number], place[i])
            self._fields[-1] = replace(self._fields[-1], whole=place)
        elif group is groups.G1:
            self.g1(cast(G1 | None, element), place)
        else:
            self.g2(cast(G2 | None, element), place)

    def pairs(self, pairs: Iterable[Pair], place: Place) -> None:
        for index, pair in enumerate(pairs):
            self.g1(pair.p, place[index]["p"])
            self.g2(pair.q, place[index]["q"])

    def task(self, source: Source, entry: str, items: int, options: Iterable[int]) -> Task:
        return Task(source, entry, self.words, items, sum(1 << option for option in options))

    def run(self, task: Task) -> Answer:
        """Runs a task made from this stream, and raises whatever the target refuses."""
        answer = self._target.run(task)
        fault = answer.fault
        if fault is Fault.NONE:
            return answer
        if fault < Fault.OUT_OF_RANGE:
            raise MismatchError(f"the job stopped with the fault {fault.name.lower()}")
        last = bisect_left(self._fields, answer.words_taken, key=lambda field: field.end)
        points = [field for field in self._fields[: last + 1] if field.q and field.is_flag]
        if fault is not Fault.NOT_IN_G2 or not points:  # a compressed point is checked at once
            raise self._explain(fault, self._fields[last])
        raise self._explain(fault, self._outside_g2(points[-self._chunk(task.entry) :]))

    def _chunk(self, entry: str) -> int:
        """How many Q an entry point takes in before it checks them."""
        if entry.removesuffix(" each") in (*PAIRINGS, MIXED_PRODUCT):
            return pairs_in_chunk(self._target.design, entry)
        return GROTH16_PAIRS if entry == "groth16" else 1

    def _outside_g2(self, suspects: list[_Field]) -> _Field:
        """A chunk is checked after its loop, so only running its points singly tells which."""
        for suspect in suspects[:-1]:
            alone = Stream(self._target)
            alone.pairs([Pair(None, suspect.q)], suspect.place)
            task = alone.task(pairing_program, PAIRINGS[0], 1, ())
            if self._target.run(task).fault:
                return suspect
        return suspects[-1]

    def _explain(self, fault: Fault, field: _Field) -> InputError:
        curve = self._target.design.curve
        if fault is Fault.REFUSED:
            return (field.whole or field.place).refusal(f"not in the subgroup GT of {curve.name}")
        causes = {
            Fault.OUT_OF_RANGE: f"out of range: not below the modulus p of {curve.name}",
            Fault.NOT_ON_CURVE: f"not on the curve {curve.name}",
            Fault.NOT_ON_TWIST: f"not on the twist of {curve.name}",
            Fault.NOT_IN_G1: "on the curve, but outside the subgroup G1",
            Fault.NOT_IN_G2: "on the twist, but outside the subgroup G2",
        }
        return field.place.refusal(causes[fault] + _hint(field.p, field.q, curve))


def _hint(p: G1 | None, q: G2 | None, curve: Curve) -> str:
    """The usual ways to get a point wrong."""
    if p == (0, 0) or (q and not any(q[0] + q[1])):
        return "; (0, 0) is not how this input writes the point at infinity"
    if q and not curve.twist_holds(q) and curve.twist_holds((q[0][::-1], q[1][::-1])):
        order = "Fp2 coefficients swapped" if curve.twist_degree == 2 else "coefficients reversed"
        return f"; it would be with its {order}"
    others = [
        other.name
        for other in built_in_curves()
        if other.p != curve.p and ((p and other.holds(p)) or (q and other.twist_holds(q)))
    ]
    return f"; the point lies on {' and '.join(others)}" if others else ""

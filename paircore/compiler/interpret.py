"""Runs a traced program on plain integers: what every back end must compute."""

from collections.abc import Iterable, Iterator
from itertools import count, repeat, takewhile
from random import Random
from typing import assert_never

from paircore.compiler import ir
from paircore.curves.fp2 import Fp2
from paircore.machine.isa import Fault, Repeat

_Frame = dict[ir.Variable, tuple[list[Fp2 | None], int]]


class RefusedError(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.name)
        self.fault = fault


class Interpreter:
    """One job. `products` counts its Fp multiplications, and `inversions` the rest.

    `draws` are the numbers of `random`, if they must be those of some core.
    """

    def __init__(
        self,
        program: ir.Program,
        inputs: Iterable[int],
        items: int = 0,
        options: int = 0,
        draws: Iterator[int] | None = None,
    ) -> None:
        self._routines = {routine.name: routine for routine in program.routines}
        self._field = program.curve.field
        self._inputs = iter(inputs)
        self._remaining, self._options = items, options
        self._chunk, self._flag = 0, False
        bits = repeat(self._field.p.bit_length() - 1)
        self._draws = draws or map(Random(0).getrandbits, bits)  # a reference needs no secrets
        self.outputs: list[int] = []
        self.is_flag: list[bool] = []  # for each input taken
        self.branches: list[bool] = []  # the flag at each call on it
        self.products = self.inversions = 0

    def run(self, entry: str) -> list[int]:
        self._call(ir.Call(entry, ()), {})
        return self.outputs

    def _call(self, call: ir.Call, caller: _Frame) -> None:
        routine = self._routines[call.routine]
        for done in self._runs(call):
            frame: _Frame = {variable: ([None] * variable.words, 0) for variable in routine.locals}
            for parameter, place in zip(routine.parameters, call.arguments, strict=True):
                words, start = caller[place.variable]
                steps = call.repeat is Repeat.EACH and parameter.parameter == 0
                frame[parameter] = words, start + place.offset + steps * done * parameter.words
            for statement in routine.body:
                self._statement(statement, frame)

    def _runs(self, call: ir.Call) -> Iterable[int]:
        if call.repeat is Repeat.WHILE:
            return takewhile(lambda _: self._remaining > 0, count())
        if call.repeat is Repeat.FLAG:
            self.branches.append(self._flag)
            return range(self._flag == call.count)
        return range(call.runs(self._chunk, self._options))

    def _statement(self, statement: ir.Statement, frame: _Frame) -> None:
        match statement:
            case ir.Call():
                self._call(statement, frame)
            case ir.Take(most, fixed=True):
                self._chunk = most
            case ir.Take(most):
                self._chunk = min(most, self._remaining)
                self._remaining -= self._chunk
            case ir.Invert(place):
                p = self._field.p
                self.inversions += 1
                _store(frame, place, self._field(pow(_load(frame, place).re, p - 2, p)))
            case ir.Block(operations):
                values: list[Fp2] = []
                for operation in operations:
                    values.append(self._operation(operation, values, frame) or self._field(0))

    def _operation(self, operation: ir.Operation, values: list[Fp2], frame: _Frame) -> Fp2 | None:
        field = self._field
        match operation:
            case ir.Load(place):
                return _load(frame, place)
            case ir.Constant(lanes):
                return field(*lanes)
            case ir.Linear(terms):
                return field(
                    sum(m[0] * values[v].re + m[1] * values[v].im for m, v in terms),
                    sum(m[2] * values[v].re + m[3] * values[v].im for m, v in terms),
                )
            case ir.Product(shape, a, b):
                costs = {ir.Shape.FP: 1, ir.Shape.SCALE: 2, ir.Shape.FP2: 2 if a == b else 3}
                self.products += costs[shape]
                return values[a] * values[b]
            case ir.Select(if_set, if_clear):
                return values[if_set if self._flag else if_clear]
            case ir.Receive():
                self.is_flag.append(False)
                number = next(self._inputs)
                if number >= field.p:
                    raise RefusedError(Fault.OUT_OF_RANGE)
                return field(number)
            case ir.Random():
                return field(next(self._draws))
            case ir.Barrier(value):
                return values[value]
            case ir.Store(place, value):
                _store(frame, place, values[value])
            case ir.Send(value):
                self.outputs.append(values[value].re)
            case ir.ReceiveFlag():
                self.is_flag.append(True)
                if (word := next(self._inputs)) > 1:
                    raise RefusedError(Fault.OUT_OF_RANGE)
                self._flag = bool(word)
            case ir.TestZero(value):
                self._flag = values[value].re == 0
            case ir.TestOdd(value):
                self._flag = values[value].re % 2 == 1
            case ir.Require(value, zero, fault):
                if (values[value].re == 0) != zero:
                    raise RefusedError(fault)
            case _:
                assert_never(operation)
        return None


def _load(frame: _Frame, place: ir.Location) -> Fp2:
    words, start = frame[place.variable]
    word = words[start + place.offset]
    if word is None:
        raise LookupError(f"{place} is read before it is written")
    return word


def _store(frame: _Frame, place: ir.Location, word: Fp2) -> None:
    words, start = frame[place.variable]
    words[start + place.offset] = word

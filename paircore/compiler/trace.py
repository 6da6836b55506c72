"""The language of the microcode source: Python functions, traced once into a program."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial

from paircore.compiler import ir
from paircore.compiler.values import BlockBuilder, Value
from paircore.curves import Curve
from paircore.curves.fp2 import Fp2
from paircore.errors import InputError
from paircore.machine.isa import COUNT_BITS, POINTERS, Fault, Repeat

_MAX_COUNT = (1 << COUNT_BITS) - 1


@dataclass
class _Scope:
    """The routine being traced."""

    curve: Curve
    routines: dict[str, ir.Routine]
    block: BlockBuilder
    locals: list[ir.Variable] = field(default_factory=list)
    body: list[ir.Statement] = field(default_factory=list)

    def end_block(self) -> None:
        block = self.block.finish()
        if block.operations:
            self.body.append(block)
        self.block = BlockBuilder(self.curve)

    def append(self, statement: ir.Statement) -> None:
        self.end_block()
        self.body.append(statement)


_scope: ContextVar[_Scope] = ContextVar("scope")


@dataclass(frozen=True)
class Ref:
    """Consecutive words of a variable, or the first of an array of `items` such."""

    start: ir.Place
    words: int
    items: int = 1

    def part(self, offset: int, words: int = 1) -> Ref:
        if not 0 <= offset <= offset + words <= self.start.variable.words - self.start.offset:
            raise InputError(f"{self.start.variable.name} has no word {offset + words - 1}")
        return Ref(replace(self.start, offset=self.start.offset + offset), words)

    def __getitem__(self, offset: int) -> Value:
        block, place = _scope.get().block, self.part(offset).start
        return block.stores.get(place) or block.pure(ir.Load(place), real=False)

    def __setitem__(self, offset: int, value: Value) -> None:
        _scope.get().block.stores[self.part(offset).start] = value

    def load(self) -> list[Value]:
        return [self[offset] for offset in range(self.words)]

    def store(self, values: Iterable[Value]) -> None:
        for offset, value in zip(range(self.words), list(values), strict=True):
            self[offset] = value


@dataclass(frozen=True)
class Subroutine:
    """Positional arguments are variables; keyword arguments pick a variant at compile time."""

    function: Callable[..., None]
    repeat: Repeat = Repeat.TIMES
    count: int = 1

    def times(self, count: int) -> Subroutine:
        return replace(self, count=count)

    def each(self, skip: int = 0) -> Subroutine:
        """For each item of the chunk after the first `skip`; the first argument heads an array."""
        return replace(self, repeat=Repeat.EACH, count=skip)

    def while_items_remain(self) -> Subroutine:
        return replace(self, repeat=Repeat.WHILE, count=0)

    def when(self, option: int, *, is_set: bool = True) -> Subroutine:
        """Only if that bit of the job's options is set, or clear."""
        return replace(self, repeat=Repeat.IF if is_set else Repeat.UNLESS, count=option)

    def __call__(self, *arguments: Ref, **variant: object) -> None:
        scope = _scope.get()
        if self.repeat is Repeat.EACH:
            first, *others = arguments
            if self.count >= first.items:
                return
            arguments = (first.part(first.words * self.count, first.words), *others)
        if self.repeat is Repeat.TIMES:
            counts = [min(left, _MAX_COUNT) for left in range(self.count, 0, -_MAX_COUNT)]
        else:
            counts = [self.count]
        name = self.function.__name__.lstrip("_") + "".join(map(_suffix, variant.items()))
        for count in counts:
            define(name, partial(self.function, **variant), scope.curve, scope.routines, arguments)
            scope.append(ir.Call(name, tuple(a.start for a in arguments), self.repeat, count))


def subroutine(function: Callable[..., None]) -> Subroutine:
    return Subroutine(function)


def define(
    name: str,
    function: Callable[..., None],
    curve: Curve,
    routines: dict[str, ir.Routine],
    arguments: Sequence[Ref] = (),
) -> str:
    """Traces a function into `routines`, unless it is there already, and returns its name."""
    sizes = [argument.words * argument.items for argument in arguments]
    if len(sizes) > POINTERS:
        raise InputError(f"{name} takes {len(sizes)} variables; a routine can take {POINTERS}")
    origin = (function.func if isinstance(function, partial) else function).__code__
    if name in routines:
        if routines[name].origin is not origin:
            raise InputError(f"two routines are named {name}")
        if [parameter.words for parameter in routines[name].parameters] != sizes:
            raise InputError(f"{name} is called with variables of different sizes")
        return name
    names = list(inspect.signature(function).parameters)
    parameters = tuple(ir.Variable(names[i], words, i) for i, words in enumerate(sizes))
    scope = _Scope(curve, routines, BlockBuilder(curve))
    token = _scope.set(scope)
    try:
        refs = [
            replace(a, start=ir.Place(p, 0)) for a, p in zip(arguments, parameters, strict=True)
        ]
        function(*refs)
        scope.end_block()
    finally:
        _scope.reset(token)
    if name in routines:
        raise InputError(f"{name} calls another routine of the same name")
    routines[name] = ir.Routine(name, parameters, tuple(scope.locals), tuple(scope.body), origin)
    return name


def _suffix(choice: tuple[str, object]) -> str:
    key, value = choice
    if isinstance(value, bool):
        return f"_{key}" if value else ""
    return "_" + str(value).replace("-", "_")


def trace(curve: Curve, entries: Mapping[str, Callable[[], None]]) -> ir.Program:
    """Traces one entry point for each function, under the name it is given."""
    routines: dict[str, ir.Routine] = {}
    names = tuple(define(name, function, curve, routines) for name, function in entries.items())
    return ir.Program(curve, tuple(routines.values()), names)


def the_curve() -> Curve:
    return _scope.get().curve


def local(name: str, words: int, items: int = 1) -> Ref:
    """Storage that lasts until the routine returns."""
    variables = _scope.get().locals
    if any(variable.name == name for variable in variables):
        name = f"{name}{len(variables)}"
    variables.append(ir.Variable(name, words * items))
    return Ref(ir.Place(variables[-1], 0), words, items)


def constant(number: Fp2 | int) -> Value:
    scope = _scope.get()
    return scope.block.constant(scope.curve.field(number) if isinstance(number, int) else number)


def receive() -> Value:
    block = _scope.get().block
    return Value(block, block.effect(ir.Receive()), real=True)


def send(value: Value) -> None:
    block = _scope.get().block
    block.effect(ir.Send(block.index(value.re())))


def receive_flag() -> None:
    _scope.get().block.effect(ir.ReceiveFlag())


def flag_if_zero(value: Value) -> None:
    """Sets the flag if the lower lane is zero, and clears it otherwise."""
    block = _scope.get().block
    block.effect(ir.TestZero(block.index(value)))


def select(if_set: Value, if_clear: Value) -> Value:
    block = _scope.get().block
    choice = ir.Select(block.index(if_set), block.index(if_clear))
    return Value(block, block.effect(choice), if_set.real and if_clear.real)


def require_zero(value: Value, fault: Fault) -> None:
    block = _scope.get().block
    for lane in [value] if value.real else [value, value.im()]:
        block.effect(ir.Require(block.index(lane), True, fault))


def require_nonzero(value: Value, fault: Fault) -> None:
    block = _scope.get().block
    norm = value if value.real else value * value.conjugate()
    block.effect(ir.Require(block.index(norm), False, fault))


def invert(word: Ref) -> None:
    """Inverts the Fp value in one word."""
    _scope.get().append(ir.Invert(word.start))


def take(most: int, *, fixed: bool = False) -> None:
    """Begins a chunk of up to `most` of the job's items, or a `fixed` one that uses none."""
    _scope.get().append(ir.Take(most, fixed))

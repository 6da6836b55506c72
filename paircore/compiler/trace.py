"""The language of the microcode source: Python functions, traced once into a program."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import wraps
from operator import index
from typing import Any, TypeVar, cast

from paircore.compiler import ir
from paircore.compiler.values import BlockBuilder, Value
from paircore.curves import Curve
from paircore.curves.fp2 import Fp2
from paircore.errors import InputError, SourceError
from paircore.machine.isa import MAX_COUNT, OPTION_BITS, POINTERS, Fault, Repeat

_Markable = TypeVar("_Markable", bound="Callable[..., None] | Entry")
_MOST = MAX_COUNT * ir.MAX_LENGTH

source_file: ContextVar[str | None] = ContextVar("source_file", default=None)
"""The user's file, whose line numbers go into the program."""


@dataclass
class _Scope:
    """The routine being traced."""

    name: str
    public: bool
    curve: Curve
    routines: dict[str, ir.Routine]
    parameters: tuple[ir.Variable, ...]
    callers: tuple[str, ...]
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
        if len(self.body) >= ir.MAX_LENGTH:
            raise InputError(f"{self.name} is too long; repeat a subroutine with .times()")
        self.body.append(statement)

    def place(self, ref: Ref) -> ir.Location:
        if not isinstance(ref, Ref):
            kind = type(ref).__name__
            raise InputError(f"expected a variable, such as local() makes, but got {kind}")
        if not any(ref.start.variable is own for own in (*self.parameters, *self.locals)):
            name = ref.start.variable.name
            raise InputError(f"{name} belongs to another routine; pass it to {self.name}")
        return ref.start

    def require_public(self, what: str) -> None:
        if not self.public:
            raise InputError(
                f"{what} makes the time taken depend on a value; "
                f"mark {self.name} @public if that value is no secret"
            )


_scope: ContextVar[_Scope] = ContextVar("scope")


def current_scope() -> _Scope:
    try:
        return _scope.get()
    except LookupError:
        raise InputError("this works only inside an entry or a subroutine") from None


def _line() -> int:
    """The innermost line of the user's file that is running."""
    file = source_file.get()
    frame = inspect.currentframe() if file else None
    while frame and frame.f_code.co_filename != file:
        frame = frame.f_back
    return frame.f_lineno if frame else 0


def _within(what: str, number: int, low: int, high: int) -> int:
    if not isinstance(number, int) or not low <= number <= high:
        raise InputError(f"{what} must be a Python integer from {low} to {high:,}")
    return int(number)


@dataclass(frozen=True)
class Ref:
    """Consecutive words of a variable, or the first of an array of `items` such."""

    start: ir.Location
    words: int
    items: int = 1

    def part(self, offset: int, words: int = 1) -> Ref:
        offset, words = index(offset), index(words)
        if not 0 <= offset < offset + words <= self.start.variable.words - self.start.offset:
            raise InputError(f"{self.start.variable.name} has no word {offset + words - 1}")
        return Ref(replace(self.start, offset=self.start.offset + offset), words)

    def __getitem__(self, offset: int) -> Value:
        scope = current_scope()
        block, place = scope.block, scope.place(self.part(offset))
        if place in block.stores:
            return block.stores[place]
        return block.pure(ir.Load(place, line=_line()), real=False)

    def __setitem__(self, offset: int, value: Value) -> None:
        scope = current_scope()
        scope.block.index(value)
        scope.block.stores[scope.place(self.part(offset))] = value

    def __iter__(self) -> Iterator[Value]:
        return iter(self.load())

    def load(self) -> list[Value]:
        return [self[offset] for offset in range(self.words)]

    def store(self, values: Iterable[Value]) -> None:
        if len(values := list(values)) != self.words:
            raise InputError(f"{len(values)} values are stored in {self.words} words")
        for offset, value in enumerate(values):
            self[offset] = value


@dataclass(frozen=True)
class Subroutine:
    """Positional arguments are variables; keyword arguments pick a variant at compile time."""

    function: Callable[..., None]
    repeat: Repeat = Repeat.TIMES
    count: int = 1

    def times(self, count: int) -> Subroutine:
        return self._repeated(Repeat.TIMES, _within("a count", count, 0, _MOST))

    def each(self, skip: int = 0) -> Subroutine:
        """For each item of the chunk after the first `skip`; the first argument heads an array."""
        return self._repeated(Repeat.EACH, _within("skip", skip, 0, MAX_COUNT))

    def while_items_remain(self) -> Subroutine:
        return self._repeated(Repeat.WHILE, 0)

    def when(self, option: int, *, is_set: bool = True) -> Subroutine:
        """Only if that bit of the job's options is set, or clear."""
        option = _within("an option", option, 0, OPTION_BITS - 1)
        return self._repeated(Repeat.IF if is_set else Repeat.UNLESS, option)

    def if_flag(self, *, is_set: bool = True) -> Subroutine:
        """Only if the flag is set, or clear. The caller must be public."""
        return self._repeated(Repeat.FLAG, int(bool(is_set)))

    def _repeated(self, repeat: Repeat, count: int) -> Subroutine:
        if (self.repeat, self.count) != (Repeat.TIMES, 1):
            raise InputError(
                "a call repeats in one way only; put it in a subroutine, and repeat that"
            )
        return replace(self, repeat=repeat, count=count)

    def __call__(self, *arguments: Ref, **variant: object) -> None:
        scope = current_scope()
        places = tuple(map(scope.place, arguments))
        if self.repeat is Repeat.FLAG:
            scope.require_public("a call on the flag")
        if self.repeat is Repeat.EACH:
            if not arguments:
                raise InputError(".each() needs an array as its first argument")
            first, *others = arguments
            if self.count >= first.items:
                return
            arguments = (first.part(first.words * self.count, first.words), *others)
            places = (arguments[0].start, *places[1:])
        if self.repeat is Repeat.TIMES:
            counts = [min(left, MAX_COUNT) for left in range(self.count, 0, -MAX_COUNT)]
        else:
            counts = [self.count]
        name = self.function.__name__.lstrip("_") + "".join(map(_suffix, variant.items()))
        for count in counts:
            define(name, self.function, scope.curve, scope.routines, arguments, variant)
            scope.append(ir.Call(name, places, self.repeat, count, line=_line()))


@dataclass(frozen=True)
class Entry:
    """Where a job can start, in a user's file."""

    function: Callable[[], None]

    def __call__(self) -> None:
        raise InputError("an entry cannot be called; move what is shared into a subroutine")


def subroutine(function: Callable[..., None]) -> Subroutine:
    """Makes a function a routine of its own. Any other is expanded wherever it is called."""
    return Subroutine(function)


def entry(function: Callable[[], None]) -> Entry:
    """Makes a function without parameters an entry point."""
    return Entry(function.function if isinstance(function, Subroutine) else function)


def public(routine: _Markable) -> _Markable:
    """Lets a subroutine or an entry branch on values. Those that it calls do not inherit this."""
    if isinstance(routine, Subroutine | Entry):
        return cast(_Markable, replace(routine, function=public(routine.function)))

    @wraps(routine)
    def marked(*arguments: Ref, **variant: object) -> None:
        return routine(*arguments, **variant)

    marked.__dict__["is_public"] = True
    return cast(_Markable, marked)


def define(
    name: str,
    function: Callable[..., None],
    curve: Curve,
    routines: dict[str, ir.Routine],
    arguments: Sequence[Ref] = (),
    variant: Mapping[str, object] | None = None,
) -> str:
    """Traces a function into `routines`, unless it is there already, and returns its name."""
    origin = (function, variant, [(argument.words, argument.items) for argument in arguments])
    if name in routines and routines[name].origin == origin:
        return name
    routine = replace(
        _traced(name, function, curve, routines, arguments, variant or {}), origin=origin
    )
    # Closures and variants can share a name, which is harmless only if they do the same.
    known = routines.setdefault(name, routine)
    if [v.words for v in known.parameters] != [v.words for v in routine.parameters]:
        raise SourceError(f"{name} is called with variables of different sizes", routine.line)
    if known != routine:
        raise SourceError(f"two routines are named {name}", routine.line)
    return name


def _traced(
    name: str,
    function: Callable[..., Any],
    curve: Curve,
    routines: dict[str, ir.Routine],
    arguments: Sequence[Ref],
    variant: Mapping[str, object],
) -> ir.Routine:
    code = getattr(inspect.unwrap(function), "__code__", None)
    line = code.co_firstlineno if code and code.co_filename == source_file.get() else _line()
    caller = _scope.get(None)
    callers = (*caller.callers, caller.name) if caller else ()
    if name in callers:
        raise InputError(f"{name} calls itself, or another routine of the same name")
    if len(arguments) > POINTERS:
        raise InputError(f"{name} takes {len(arguments)} variables; a routine can take {POINTERS}")
    signature = inspect.signature(function)
    try:
        signature.bind(*arguments, **variant)
    except TypeError as error:
        raise SourceError(f"{name}: {error}", _line() or line) from None
    names = [*signature.parameters, *map(str, range(POINTERS))]
    parameters = tuple(ir.Variable(names[i], a.words * a.items, i) for i, a in enumerate(arguments))
    is_public = getattr(function, "is_public", False)
    scope = _Scope(name, is_public, curve, routines, parameters, callers, BlockBuilder(curve))
    refs = [replace(a, start=ir.Location(p, 0)) for a, p in zip(arguments, parameters, strict=True)]
    token = _scope.set(scope)
    try:
        if function(*refs, **variant) is not None:
            raise SourceError(f"{name} cannot return a result; store it, or send it", line)
        scope.end_block()
    finally:
        _scope.reset(token)
    return ir.Routine(
        name, parameters, tuple(scope.locals), tuple(scope.body), is_public, line=line
    )


def _suffix(choice: tuple[str, object]) -> str:
    key, value = choice
    if isinstance(value, bool):
        return f"_{key}" if value else ""
    return "_" + "".join(c if c.isprintable() and c != "-" else "_" for c in str(value))


def trace(curve: Curve, entries: Mapping[str, Callable[[], None]]) -> ir.Program:
    """Traces one entry point for each function, under the name it is given."""
    routines: dict[str, ir.Routine] = {}
    names = tuple(define(name, function, curve, routines) for name, function in entries.items())
    return ir.Program(curve, tuple(routines.values()), names)


def the_curve() -> Curve:
    return current_scope().curve


def local(name: str, words: int = 1, items: int = 1) -> Ref:
    """Storage that lasts until the routine returns."""
    if not isinstance(name, str) or not name.isidentifier():
        raise InputError('a variable\'s name must be an identifier, as in local("x", 1)')
    words, items = _within("words", words, 1, _MOST), _within("items", items, 1, _MOST)
    variables = current_scope().locals
    while any(variable.name == name for variable in variables):
        name = f"{name}{len(variables)}"
    variables.append(ir.Variable(name, words * items))
    return Ref(ir.Location(variables[-1], 0), words, items)


def constant(number: Fp2 | int) -> Value:
    """An integer modulo p, or `the_curve().field(re, im)`."""
    scope = current_scope()
    return scope.block.constant(
        number if isinstance(number, Fp2) else scope.curve.field(index(number))
    )


def receive() -> Value:
    """The job's next input, a number below p."""
    block = current_scope().block
    return Value(block, block.effect(ir.Receive()), real=True)


def random() -> Value:
    """A number from a hardened core's entropy port, for which the job waits."""
    block = current_scope().block
    return Value(block, block.effect(ir.Random()), real=True)


def barrier(value: Value) -> Value:
    """The same value, which the compiler must form in full and may not recognise."""
    block = current_scope().block
    return Value(block, block.effect(ir.Barrier(block.index(value))), value.real)


def send(value: Value) -> None:
    """Makes the lower lane the job's next output."""
    block = current_scope().block
    block.index(value)
    block.effect(ir.Send(block.index(value.re())))


def receive_flag() -> None:
    """Sets the flag from the job's next input."""
    current_scope().block.effect(ir.ReceiveFlag())


def flag_if_zero(value: Value) -> None:
    """Sets the flag if the lower lane is zero, and clears it otherwise."""
    block = current_scope().block
    block.effect(ir.TestZero(block.index(value)))


def flag_if_odd(value: Value) -> None:
    """Sets the flag if the lower lane, as an integer below p, is odd, and clears it otherwise."""
    block = current_scope().block
    block.effect(ir.TestOdd(block.index(value.re())))


def select(if_set: Value, if_clear: Value) -> Value:
    """Chooses by the flag, in constant time."""
    block = current_scope().block
    if not any(isinstance(done, ir.SetsFlag) for done in block.operations):
        raise InputError("select needs the flag to be set since the last call")
    choice = ir.Select(block.index(if_set), block.index(if_clear))
    return Value(block, block.effect(choice), if_set.real and if_clear.real)


def require_zero(value: Value, fault: Fault = Fault.REFUSED) -> None:
    """Refuses the job unless the value is zero. The routine must be public."""
    block = _requiring(value)
    for lane in [value] if value.real else [value, value.im()]:
        block.effect(ir.Require(block.index(lane), True, Fault(fault)))


def require_nonzero(value: Value, fault: Fault = Fault.REFUSED) -> None:
    """Refuses the job if the value is zero. The routine must be public."""
    block = _requiring(value)
    norm = value if value.real else value * value.conjugate()
    block.effect(ir.Require(block.index(norm), False, Fault(fault)))


def _requiring(value: Value) -> BlockBuilder:
    scope = current_scope()
    scope.require_public("a requirement")
    scope.block.index(value)
    return scope.block


def invert(word: Ref) -> None:
    """Inverts the Fp value in one word, and leaves zero alone."""
    scope = current_scope()
    scope.append(ir.Invert(scope.place(word), line=_line()))


def take(most: int, *, fixed: bool = False) -> None:
    """Begins a chunk of up to `most` of the job's items, or a `fixed` one that uses none."""
    current_scope().append(
        ir.Take(_within("a chunk", most, 1, MAX_COUNT), bool(fixed), line=_line())
    )

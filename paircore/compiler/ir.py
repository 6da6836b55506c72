"""The traced program: routines of straight-line field arithmetic, and calls between them.

It knows nothing of registers, cycles or number formats, so every back end can start from it.
A value is a word of two Fp lanes, read as an element of Fp2. Within a block, an operation's
result is named by its position; between blocks, values live in variables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from paircore.curves import Curve
from paircore.machine.isa import Fault, Repeat, options_seen

Matrix = tuple[int, int, int, int]
"""(a, b, c, d) maps lanes (x, y) to (a x + b y, c x + d y)."""

IDENTITY: Matrix = (1, 0, 0, 1)
LOWER_LANE: Matrix = (1, 0, 0, 0)
UPPER_LANE: Matrix = (0, 1, 0, 0)

MAX_LENGTH = 1 << 13  # of a block or a routine, which bounds the compiler's time


@dataclass(frozen=True)
class Located:
    """`line` is in a user's source file, or 0. Only messages use it."""

    line: int = field(default=0, kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Variable:
    """A local, or the parameter at position `parameter`.

    Two parameters may be the same storage, but must not partly overlap.
    """

    name: str
    words: int
    parameter: int | None = None


@dataclass(frozen=True)
class Location:
    variable: Variable
    offset: int

    def __str__(self) -> str:
        return f"{self.variable.name}[{self.offset}]"


@dataclass(frozen=True)
class Load(Located):
    """The word as it was when the block began."""

    place: Location


@dataclass(frozen=True)
class Store:
    """Takes effect when the block ends."""

    place: Location
    value: int


@dataclass(frozen=True)
class Constant:
    lanes: tuple[int, int]


@dataclass(frozen=True)
class Linear:
    terms: tuple[tuple[Matrix, int], ...]


class Shape(Enum):
    FP2 = "Fp2 x Fp2"
    SCALE = "Fp2 x Fp"
    FP = "Fp x Fp"


@dataclass(frozen=True)
class Product:
    """An Fp operand is a word whose upper lane is zero."""

    shape: Shape
    a: int
    b: int


@dataclass(frozen=True)
class Receive:
    """An integer from the host, into the lower lane. One outside [0, p) ends the job."""


@dataclass(frozen=True)
class Random:
    """A number from a hardened core's entropy port, into the lower lane. It is shorter than p."""


@dataclass(frozen=True)
class Barrier:
    """The same value, as one of its own: no pass merges two of these, or moves a sum across one."""

    value: int


@dataclass(frozen=True)
class Send:
    """The lower lane, to the host."""

    value: int


@dataclass(frozen=True)
class ReceiveFlag:
    """Sets the flag from the host. A word other than 0 or 1 ends the job."""


@dataclass(frozen=True)
class TestZero:
    """Sets the flag if the lower lane is zero, and clears it otherwise."""

    value: int


@dataclass(frozen=True)
class TestOdd:
    """Sets the flag if the lower lane, as an integer below p, is odd, and clears it otherwise."""

    value: int


@dataclass(frozen=True)
class Select:
    """In constant time, by the flag as last set."""

    if_set: int
    if_clear: int


@dataclass(frozen=True)
class Require:
    """Ends the job with `fault` unless the lower lane's being zero matches `zero`."""

    value: int
    zero: bool
    fault: Fault


Operation = (
    Load
    | Store
    | Constant
    | Linear
    | Product
    | Receive
    | Random
    | Barrier
    | Send
    | ReceiveFlag
    | TestZero
    | TestOdd
    | Select
    | Require
)
SetsFlag = ReceiveFlag | TestZero | TestOdd


def operands(operation: Operation) -> tuple[int, ...]:
    match operation:
        case Linear(terms):
            return tuple(value for _, value in terms)
        case Product(_, a, b) | Select(a, b):
            return a, b
        case Store(_, value) | Send(value) | TestZero(value) | TestOdd(value) | Require(value):
            return (value,)
        case Barrier(value):
            return (value,)
    return ()


def renumbered(operation: Operation, numbers: Sequence[int]) -> Operation:
    """The same operation, in a block where each value has its new number."""
    match operation:
        case Linear(terms):
            return Linear(tuple((matrix, numbers[value]) for matrix, value in terms))
        case Product(shape, a, b):
            return Product(shape, numbers[a], numbers[b])
        case Select(if_set, if_clear):
            return Select(numbers[if_set], numbers[if_clear])
        case Store() | Send() | TestZero() | TestOdd() | Require() | Barrier():
            return replace(operation, value=numbers[operation.value])
    return operation


@dataclass(frozen=True)
class Block:
    operations: tuple[Operation, ...]


@dataclass(frozen=True)
class Call(Located):
    routine: str
    arguments: tuple[Location, ...]
    repeat: Repeat = Repeat.TIMES
    count: int = 1

    def runs(self, chunk: int, options: int) -> int:
        """A call on the flag, or one that lasts while items remain, counts as one run."""
        match self.repeat:
            case Repeat.TIMES:
                return self.count
            case Repeat.EACH:
                return max(chunk - self.count, 0)
            case Repeat.IF | Repeat.UNLESS:
                return int(options_seen(options) >> self.count & 1 == (self.repeat is Repeat.IF))
        return 1


@dataclass(frozen=True)
class Invert(Located):
    """Replaces an Fp value by its inverse, and zero by zero. Each back end picks its method."""

    place: Location


@dataclass(frozen=True)
class Take(Located):
    """Moves up to `most` of the job's remaining items into the current chunk.

    A `fixed` chunk has exactly `most` items, which the job does not count.
    """

    most: int
    fixed: bool = False


Statement = Block | Call | Invert | Take


@dataclass(frozen=True)
class Routine(Located):
    """Only a `public` one may hold a Require, or a call on the flag."""

    name: str
    parameters: tuple[Variable, ...]
    locals: tuple[Variable, ...]
    body: tuple[Statement, ...]
    public: bool = False
    origin: object = field(default=None, compare=False, repr=False)  # what it was traced from

    @property
    def calls(self) -> list[Call]:
        return [statement for statement in self.body if isinstance(statement, Call)]


@dataclass(frozen=True)
class Program:
    """`routines` lists every routine after those that it calls."""

    curve: Curve
    routines: tuple[Routine, ...]
    entries: tuple[str, ...]

    @property
    def public(self) -> tuple[str, ...]:
        return tuple(routine.name for routine in self.routines if routine.public)

"""An image's description as it is stored. Files already written depend on every name here.

Add operations and keys with defaults freely. Renaming one, or changing its meaning, takes a new
VERSION and a migration.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar, assert_never

from msgspec import Meta, Raw, Struct

from paircore.compiler import ir
from paircore.errors import InputError
from paircore.formats.place import require_choice
from paircore.machine.isa import Fault, Repeat

FORMAT: Literal["paircore-image"] = "paircore-image"
VERSION: Literal[2] = 2

_SHAPES = {"fp2": ir.Shape.FP2, "scale": ir.Shape.SCALE, "fp": ir.Shape.FP}
_REPEATS = {
    "times": Repeat.TIMES,
    "each": Repeat.EACH,
    "while": Repeat.WHILE,
    "if": Repeat.IF,
    "unless": Repeat.UNLESS,
    "flag": Repeat.FLAG,
}
_FAULTS = {
    "not_on_curve": Fault.NOT_ON_CURVE,
    "not_on_twist": Fault.NOT_ON_TWIST,
    "not_in_g1": Fault.NOT_IN_G1,
    "not_in_g2": Fault.NOT_IN_G2,
    "refused": Fault.REFUSED,
}
_Meaning = TypeVar("_Meaning")


class _Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """An unknown key could change what the rest means, so it is refused."""


class _Tagged(_Record, tag_field="op"):
    pass


class Variable(_Record):
    name: str
    words: int


class Location(_Record):
    variable: Annotated[int, Meta(ge=0)]  # among the parameters, then the locals
    offset: int = 0


class Term(_Record):
    matrix: tuple[int, int, int, int]
    value: int


class Load(_Tagged, tag="load"):
    place: Location


class Store(_Tagged, tag="store"):
    place: Location
    value: int


class Constant(_Tagged, tag="constant"):
    lanes: tuple[int, int]


class Linear(_Tagged, tag="linear"):
    terms: list[Term]


class Product(_Tagged, tag="product"):
    shape: str
    a: int
    b: int


class Receive(_Tagged, tag="receive"):
    pass


class Send(_Tagged, tag="send"):
    value: int


class ReceiveFlag(_Tagged, tag="receive_flag"):
    pass


class FlagIfZero(_Tagged, tag="flag_if_zero"):
    value: int


class Select(_Tagged, tag="select"):
    if_set: int
    if_clear: int


class Require(_Tagged, tag="require"):
    value: int
    zero: bool
    fault: str


_InOut = Receive | Send | ReceiveFlag | FlagIfZero | Require
Operation = Load | Store | Constant | Linear | Product | Select | _InOut


class Block(_Tagged, tag="block"):
    operations: list[Operation]


class Call(_Tagged, tag="call"):
    routine: str
    arguments: list[Location]
    repeat: str = "times"
    count: int = 1


class Invert(_Tagged, tag="invert"):
    place: Location


class Take(_Tagged, tag="take"):
    most: int
    fixed: bool = False


Statement = Block | Call | Invert | Take


class Routine(_Record):
    name: str
    parameters: list[Variable]
    locals: list[Variable]
    body: list[Statement]
    public: bool = False


class Note(_Record):
    routine: str
    reads: tuple[str, ...] = ()
    result: str = ""
    remark: str = ""


class Code(_Record):
    words: tuple[int, ...]
    constants: tuple[tuple[tuple[int, ...], tuple[int, ...]], ...]
    notes: list[Note]


class Description(_Record):
    format: Literal["paircore-image"]
    version: Literal[2]
    curve: str | dict[str, Any]  # a built-in curve's name, or a curve file
    profile_name: str
    profile: dict[str, bool | int]  # a key that is left out has its default
    multiplier: str
    entries: tuple[str, ...]
    routines: list[Routine]
    code: Raw  # a Code, read only under the instruction set that the file's header names


def stored_routine(routine: ir.Routine) -> Routine:
    numbers = {each: i for i, each in enumerate((*routine.parameters, *routine.locals))}

    def place(own: ir.Location) -> Location:
        return Location(numbers[own.variable], own.offset)

    def operation(own: ir.Operation) -> Operation:
        match own:
            case ir.Load():
                return Load(place(own.place))
            case ir.Store():
                return Store(place(own.place), own.value)
            case ir.Constant():
                return Constant(own.lanes)
            case ir.Linear():
                return Linear([Term(matrix, value) for matrix, value in own.terms])
            case ir.Product():
                return Product(_name(_SHAPES, own.shape), own.a, own.b)
            case ir.Receive():
                return Receive()
            case ir.Send():
                return Send(own.value)
            case ir.ReceiveFlag():
                return ReceiveFlag()
            case ir.TestZero():
                return FlagIfZero(own.value)
            case ir.Select():
                return Select(own.if_set, own.if_clear)
            case ir.Require():
                return Require(own.value, own.zero, _name(_FAULTS, own.fault))
        assert_never(own)

    def statement(own: ir.Statement) -> Statement:
        match own:
            case ir.Block():
                return Block(list(map(operation, own.operations)))
            case ir.Call():
                arguments = list(map(place, own.arguments))
                return Call(own.routine, arguments, _name(_REPEATS, own.repeat), own.count)
            case ir.Invert():
                return Invert(place(own.place))
            case ir.Take():
                return Take(own.most, own.fixed)
        assert_never(own)

    variables, count = [Variable(v.name, v.words) for v in numbers], len(routine.parameters)
    body = list(map(statement, routine.body))
    return Routine(routine.name, variables[:count], variables[count:], body, bool(routine.public))


def traced_routine(routine: Routine) -> ir.Routine:
    parameters = [ir.Variable(v.name, v.words, i) for i, v in enumerate(routine.parameters)]
    locals_ = [ir.Variable(v.name, v.words) for v in routine.locals]
    variables = parameters + locals_

    def place(own: Location) -> ir.Location:
        if own.variable >= len(variables):
            raise InputError(f"the routine {routine.name[:40]!a} is malformed")
        return ir.Location(variables[own.variable], own.offset)

    def operation(own: Operation) -> ir.Operation:
        match own:
            case Load():
                return ir.Load(place(own.place))
            case Store():
                return ir.Store(place(own.place), own.value)
            case Constant():
                return ir.Constant(own.lanes)
            case Linear():
                return ir.Linear(tuple((term.matrix, term.value) for term in own.terms))
            case Product():
                return ir.Product(_meaning("shape", _SHAPES, own.shape), own.a, own.b)
            case Receive():
                return ir.Receive()
            case Send():
                return ir.Send(own.value)
            case ReceiveFlag():
                return ir.ReceiveFlag()
            case FlagIfZero():
                return ir.TestZero(own.value)
            case Select():
                return ir.Select(own.if_set, own.if_clear)
            case Require():
                return ir.Require(own.value, own.zero, _meaning("fault", _FAULTS, own.fault))
        assert_never(own)

    def statement(own: Statement) -> ir.Statement:
        match own:
            case Block():
                return ir.Block(tuple(map(operation, own.operations)))
            case Call():
                repeat = _meaning("repeat", _REPEATS, own.repeat)
                return ir.Call(own.routine, tuple(map(place, own.arguments)), repeat, own.count)
            case Invert():
                return ir.Invert(place(own.place))
            case Take():
                return ir.Take(own.most, own.fixed)
        assert_never(own)

    body = tuple(map(statement, routine.body))
    return ir.Routine(routine.name, tuple(parameters), tuple(locals_), body, routine.public)


def _name(names: Mapping[str, _Meaning], meaning: _Meaning) -> str:
    return next(name for name in names if names[name] is meaning)


def _meaning(what: str, names: Mapping[str, _Meaning], name: str) -> _Meaning:
    require_choice(what, name, names)
    return names[name]

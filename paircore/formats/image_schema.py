"""An image's description as it is stored. Files already written depend on every name here.

Add operations, and keys with defaults, freely. Renaming one, or changing its meaning, takes a new
VERSION and a migration.
"""

import operator
from collections.abc import Mapping
from enum import Enum
from functools import reduce
from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct, defstruct
from msgspec.structs import asdict

from paircore.compiler import ir
from paircore.errors import InputError
from paircore.machine.isa import Fault, Repeat

FORMAT: Literal["paircore-image"] = "paircore-image"
VERSION: Literal[2] = 2

# Under these keys, an enumeration's member is stored as its name in lower case.
ENUMS: Mapping[str, type[Enum]] = {"shape": ir.Shape, "repeat": Repeat, "fault": Fault}
_Shape = Literal["fp2", "scale", "fp"]
_Repeat = Literal["times", "each", "while", "if", "unless", "flag"]
_Fault = Literal["not_on_curve", "not_on_twist", "not_in_g1", "not_in_g2", "refused", "alert"]


class _Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """An unknown key could change what the rest means, so it is refused."""


class Variable(_Record):
    name: str
    words: int


class Location(_Record):
    variable: Annotated[int, Meta(ge=0)]  # among the parameters, then the locals
    offset: int = 0


class Term(_Record):
    matrix: tuple[int, int, int, int]
    value: int


def _op(tag: str, *keys: tuple[str, Any] | tuple[str, Any, object]) -> type[Struct]:
    """Each key has a name, which is also the traced operation's, a type, and perhaps a default."""
    return defstruct(tag, keys, bases=(_Record,), tag_field="op", tag=tag)


_OPERATIONS: Mapping[type, type[Struct]] = {
    ir.Load: _op("load", ("place", Location)),
    ir.Store: _op("store", ("place", Location), ("value", int)),
    ir.Constant: _op("constant", ("lanes", tuple[int, int])),
    ir.Linear: _op("linear", ("terms", list[Term])),
    ir.Product: _op("product", ("shape", _Shape), ("a", int), ("b", int)),
    ir.Receive: _op("receive"),
    ir.Random: _op("random"),
    ir.Barrier: _op("barrier", ("value", int)),
    ir.Send: _op("send", ("value", int)),
    ir.ReceiveFlag: _op("receive_flag"),
    ir.TestZero: _op("flag_if_zero", ("value", int)),
    ir.TestOdd: _op("flag_if_odd", ("value", int)),
    ir.Select: _op("select", ("if_set", int), ("if_clear", int)),
    ir.Require: _op("require", ("value", int), ("zero", bool), ("fault", _Fault)),
}
_Operation: Any = reduce(operator.or_, _OPERATIONS.values())

_STATEMENTS: Mapping[type, type[Struct]] = {
    ir.Block: _op("block", ("operations", list[_Operation])),
    ir.Call: _op(
        "call",
        ("routine", str),
        ("arguments", list[Location]),
        ("repeat", _Repeat, "times"),
        ("count", int, 1),
    ),
    ir.Invert: _op("invert", ("place", Location)),
    ir.Take: _op("take", ("most", int), ("fixed", bool, False)),
}
_Statement: Any = reduce(operator.or_, _STATEMENTS.values())

_STORED = {**_OPERATIONS, **_STATEMENTS}
_TRACED = {record: kind for kind, record in _STORED.items()}


class Routine(_Record):
    name: str
    parameters: list[Variable]
    locals: list[Variable]
    body: list[_Statement]
    public: bool = False


class Note(_Record):
    routine: str
    reads: tuple[str, ...] = ()
    result: str = ""
    remark: str = ""
    begins: bool = False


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

    def stored(node: Any) -> Any:
        match node:
            case ir.Location(variable, offset):
                return Location(numbers[variable], offset)
            case Enum():
                return node.name.lower()
            case (tuple(matrix), int(value)):
                return Term(matrix, value)
            case tuple():
                return list(map(stored, node))
        if record := _STORED.get(type(node)):
            return record(*(stored(getattr(node, key)) for key in record.__struct_fields__))
        return node

    variables, count = [Variable(v.name, v.words) for v in numbers], len(routine.parameters)
    body = stored(routine.body)
    return Routine(routine.name, variables[:count], variables[count:], body, bool(routine.public))


def traced_routine(routine: Routine) -> ir.Routine:
    parameters = tuple(ir.Variable(v.name, v.words, i) for i, v in enumerate(routine.parameters))
    locals_ = tuple(ir.Variable(v.name, v.words) for v in routine.locals)
    variables = parameters + locals_

    def traced(node: Any, key: str = "") -> Any:
        match node:
            case Location(variable, offset):
                if variable >= len(variables):
                    raise InputError(f"the routine {routine.name[:40]!a} is malformed")
                return ir.Location(variables[variable], offset)
            case Term(matrix, value):
                return matrix, value
            case Struct():
                return _TRACED[type(node)](**{k: traced(v, k) for k, v in asdict(node).items()})
            case list():
                return tuple(map(traced, node))
        return ENUMS[key][node.upper()] if key in ENUMS else node

    return ir.Routine(routine.name, parameters, locals_, traced(routine.body), routine.public)

"""Migrates images of version 1, whose records are lists: a name, then the fields in order."""

from dataclasses import replace
from typing import Any

import msgspec

from paircore.compiler import ir
from paircore.compiler.join import joined
from paircore.errors import InputError
from paircore.formats.image_schema import ENUMS, FORMAT, VERSION, Description
from paircore.formats.place import describe
from paircore.machine import DEFAULT_PROFILE, Machine, Profile, load_profile
from paircore.machine.isa import Fault, Repeat
from paircore.microcode.design import Design
from paircore.microcode.options import Option
from paircore.microcode.programs.catalog import program_named

# Each record's tag in the schema, and its keys there.
_RECORDS = {
    "Routine": (None, "name parameters locals body public"),
    "Block": ("block", "operations"),
    "Call": ("call", "routine arguments repeat count"),
    "Invert": ("invert", "place"),
    "Take": ("take", "most fixed"),
    "Load": ("load", "place"),
    "Store": ("store", "place value"),
    "Constant": ("constant", "lanes"),
    "Linear": ("linear", "terms"),
    "Product": ("product", "shape a b"),
    "Receive": ("receive", ""),
    "Send": ("send", "value"),
    "ReceiveFlag": ("receive_flag", ""),
    "TestZero": ("flag_if_zero", "value"),
    "Select": ("select", "if_set if_clear"),
    "Require": ("require", "value zero fault"),
}

_PROFILE_KEYS = (
    *("digit_bits", "unrolled", "serial_words", "read_ports", "shared_port"),
    *("registers", "program_words", "constant_words", "call_depth"),
)
_BUILT_IN_PROFILES = {  # their values of those keys, as these images have them
    "compact": (16, False, True, 1, True, 64, 2048, 64, 7),
    "fast": (64, False, False, 1, True, 64, 2048, 64, 7),
    "turbo": (64, True, False, 2, False, 64, 2048, 64, 7),
    "suite": (64, False, False, 1, True, 64, 8192, 64, 7),
}

# The files do not say where they came from. These routines, together, are in one program alone.
_BUILT_IN = {
    "suite": {"optimal-ate", "mixed-product", "public-sums", "comb-table", "decompress"},
    "pairing": {"optimal-ate", "optimal_ate_chunk", "next_chunk_optimal_ate"},
    "lines": {"fixed-argument", "fixed_chunk", "precompute_next"},
    "mixed": {"mixed-product", "fixed_chunk", "ordinary_chunk"},
    "groth16": {"groth16", "four_pairs", "combine_inputs", "add_if_bit", "send_is_one"},
    "multiply": {"public-sums", "next_product_g1", "next_term_gt"},
    "comb": {"comb-table", "comb_chunk_g1", "comb_item_gt"},
    "hash": {"hash", "finish_hash_g1", "decompress_next_g2", "fp2_inverse_root", "enlist_g2"},
    "weil": {"beta-weil", "multiple_of_p_0", "one_if_neutral"},
}
# What `receive_pair` and `miller_loop` called if option bit 0 was set.
_CHECKS = {
    "validate_g1": Fault.NOT_ON_CURVE,
    "check_twist": Fault.NOT_ON_TWIST,
    "check_subgroup": Fault.NOT_IN_G2,
}


class _Description(msgspec.Struct, forbid_unknown_fields=True):
    curve: Any
    profile: list[Any]
    multiplier: str
    image: tuple[str, msgspec.Raw, msgspec.Raw, tuple[str, ...], msgspec.Raw, msgspec.Raw]
    routines: list[Any]


def described(text: bytes) -> Description:
    old = msgspec.json.decode(text, type=_Description)
    if old.profile[:1] != ["Profile"] or len(old.profile) != 2 + len(_PROFILE_KEYS):
        raise InputError("the profile is malformed")
    document = {
        "format": FORMAT,
        "version": VERSION,
        "curve": old.curve,
        "profile_name": old.profile[1],
        "profile": dict(zip(_PROFILE_KEYS, old.profile[2:], strict=True)),
        "multiplier": old.multiplier,
        "entries": old.image[3],
        "routines": [_converted(routine, {}) for routine in old.routines],
        "code": msgspec.Raw(),
    }
    return msgspec.convert(document, Description)


def _converted(node: object, variables: dict[str, int]) -> object:
    """Gives names to the fields. The schema then judges what they hold."""
    match node:
        case ["Variable", name, words, _]:
            variables[repr(node)] = len(variables)
            return {"name": name, "words": words}
        case ["Place", variable, offset]:
            return {"variable": variables.get(repr(variable)), "offset": offset}
        case [[*matrix], int(value)]:
            return {"matrix": matrix, "value": value}
        case [str(kind), *fields]:
            tag, keys = _RECORDS.get(kind, (None, ""))
            if kind not in _RECORDS or len(fields) != len(keys.split()):
                raise InputError(f"{describe(kind)} is out of place")
            return ({"op": tag} if tag else {}) | {
                key: str(field).lower() if key in ENUMS else _converted(field, variables)
                for key, field in zip(keys.split(), fields, strict=True)
            }
        case [*parts]:
            return [_converted(part, variables) for part in parts]
    return node


def migrated_profile(profile: Profile, degree: int) -> Profile:
    """What the same `--profile` gives today, so that it still names the image's core."""
    own = {key: getattr(profile, key) for key in _PROFILE_KEYS}
    built_in = dict(zip(_PROFILE_KEYS, _BUILT_IN_PROFILES.get(profile.name, ()), strict=False))
    if degree > 12:
        built_in |= {"registers": 128, "program_words": 8192 if profile.name == "suite" else 4096}
    if own == built_in:
        return replace(load_profile(profile.name, degree), suite=False)
    return replace(load_profile(DEFAULT_PROFILE, degree), name=profile.name, **own)


def migrated(program: ir.Program, machine: Machine) -> ir.Program:
    """A built-in program gains the checks that it lacked. Any other validates by default."""
    names = {routine.name for routine in program.routines}
    if name := next((name for name, marks in _BUILT_IN.items() if marks <= names), None):
        current = program_named(name)(Design.of(machine))
        if {*program.entries} <= {*current.entries}:
            return joined([current], program.entries)
    faults: dict[str, set[Fault]] = {}
    routines = []
    for routine in program.routines:
        blocks = (each for each in routine.body if isinstance(each, ir.Block))
        own = {op.fault for b in blocks for op in b.operations if isinstance(op, ir.Require)}
        faults[routine.name] = own.union(*(faults[call.routine] for call in routine.calls))
        routines.append(replace(routine, body=tuple(_by_default(s, faults) for s in routine.body)))
    return replace(program, routines=tuple(routines))


def _by_default(statement: ir.Statement, faults: dict[str, set[Fault]]) -> ir.Statement:
    """A user's routine may share a check's name, but refuses with another fault."""
    match statement:
        case ir.Call(routine=name, repeat=Repeat.IF, count=0) if _CHECKS.get(name) in faults[name]:
            return replace(statement, repeat=Repeat.UNLESS, count=Option.NO_VALIDATE.value)
    return statement

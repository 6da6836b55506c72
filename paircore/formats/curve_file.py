"""Curve files: the JSON that the built-in curves are kept in, read with every check."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from paircore.curves import Curve, built_in_curves, curve_named
from paircore.curves.catalog import is_called
from paircore.curves.families import FAMILIES
from paircore.curves.seeds import format_sum, parse_sum
from paircore.curves.validity import problem_with
from paircore.errors import InputError
from paircore.formats.numbers import MAX_BITS, NumberReader
from paircore.formats.place import Place, describe, quote, require_list
from paircore.formats.slips import refuse_slips
from paircore.formats.text import read_json, source_name

FORMAT, VERSION = "paircore-curve", 1

_REQUIRED = ("version", "curve", "family", "seed", "b", "beta", "xi", "twist", "g1", "g2")
_OPTIONAL = ("aliases", "security", "gt")
_DERIVED = ("p", "r")  # from the seed; a file that states them must state them right
_NAME = re.compile(r"[a-z0-9][a-z0-9_.+-]{0,39}")
_UNRESERVED = ("bls12-377",)  # stored files of this version may use these names for other curves


def load_curve(choice: str | Path | Curve) -> Curve:
    """A built-in curve by name or alias, or else a curve file."""
    if isinstance(choice, Curve):
        return choice
    if isinstance(choice, str) and (_reserving(choice) or not _is_path(choice)):
        try:
            return curve_named(choice)
        except InputError as error:
            raise InputError(f"{error}, or name a curve file") from None
    return parse_curve(read_json(choice), source_name(choice))


def parse_curve(document: object, source: str) -> Curve:
    top = Place(source)
    curve = _curve(members := _members(document, top), top)
    if problem := problem_with(curve):
        raise top[problem[0]].refusal(problem[1])
    for key in _DERIVED:
        if key in members and NumberReader().read(members[key], top[key]) != getattr(curve, key):
            raise top[key].refusal(f"the family and the seed give another {key}")
    if not (namesake := _reserving(curve.name)):
        return curve
    # Results and inputs go by a curve's name, so a name must not mean two things.
    notes = {key: getattr(namesake, key) for key in ("name", "aliases", "security", "gt")}
    if replace(curve, **notes) != namesake:
        raise top["curve"].refusal(f"the built-in {namesake.name} differs; choose another name")
    return namesake


def curve_text(curve: Curve) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "curve": curve.name,
        "aliases": curve.aliases,
        "family": curve.family.name,
        "seed": format_sum(curve.seed),
        "b": curve.b,
        "beta": curve.beta,
        "xi": curve.xi,
        "twist": curve.twist,
        "security": curve.security,
        "g1": [hex(number) for number in curve.g1],
        "g2": [[hex(number) for number in coordinate] for coordinate in curve.g2],
        "gt": [hex(number) for number in curve.gt],
    }
    return json.dumps({key: value for key, value in document.items() if value}, indent=2) + "\n"


def _reserving(name: str) -> Curve | None:
    """The built-in curve that alone may be called so."""
    curves = (curve for curve in built_in_curves() if curve.name not in _UNRESERVED)
    return next((curve for curve in curves if is_called(curve, name)), None)


def _is_path(choice: str) -> bool:
    return bool(re.search(r"[./\\]", choice)) or os.path.isfile(choice)  # noqa: PTH113


def _members(document: object, top: Place) -> Mapping[str, object]:
    if not isinstance(document, Mapping):
        raise top.refusal(f"{describe(document)}; a curve file holds one object")
    if document.get("format") != FORMAT:
        if "cases" in document:
            name = document.get("curve")
            known = any(name == curve.name for curve in built_in_curves())
            advice = f"use --curve {name}" if known else "`paircore curve find --seed` writes one"
            raise top.refusal(f"test vectors, not a curve file; {advice}")
        raise top["format"].refusal(f'must be "{FORMAT}"; `paircore curve find` writes such files')
    if "version" in document and signed_integer(document["version"], top["version"]) != VERSION:
        raise top["version"].refusal(f"this paircore reads only version {VERSION}")
    refuse_slips(document, top, ("format", *_REQUIRED, *_OPTIONAL, *_DERIVED))
    for key in _REQUIRED:
        if key not in document:
            raise top[key].refusal("missing")
    return document


def _curve(members: Mapping[str, object], top: Place) -> Curve:
    reader = NumberReader()

    def numbers(value: object, place: Place, count: int) -> tuple[int, ...]:
        return reader.read_all(require_list(value, place, f"a list of {count}", count), place)

    family = FAMILIES[_choice(members["family"], top["family"], *FAMILIES)]
    g1x, g1y = numbers(members["g1"], top["g1"], 2)
    xi0, xi1 = require_list(members["xi"], top["xi"], "a list of 2", 2)
    x, y = require_list(members["g2"], top["g2"], "a list of 2", 2)
    aliases = require_list(members.get("aliases") or [], top["aliases"], "a list of names")
    return Curve(
        name=checked_name(members["curve"], top["curve"]),
        aliases=tuple(checked_name(name, top["aliases"][i]) for i, name in enumerate(aliases)),
        family=family,
        seed=signed_integer(members["seed"], top["seed"]),
        b=signed_integer(members["b"], top["b"]),
        beta=signed_integer(members["beta"], top["beta"]),
        xi=(signed_integer(xi0, top["xi"][0]), signed_integer(xi1, top["xi"][1])),
        twist="D" if _choice(members["twist"], top["twist"], "D", "M") == "D" else "M",
        security=_text(members.get("security") or "", top["security"]),
        g1=(g1x, g1y),
        g2=(
            numbers(x, top["g2"][0], family.twist_degree),
            numbers(y, top["g2"][1], family.twist_degree),
        ),
        gt=numbers(members["gt"], top["gt"], family.degree) if members.get("gt") else (),
    )


def checked_name(value: object, place: Place) -> str:
    name = _text(value, place).lower()
    if not _NAME.fullmatch(name):
        raise place.refusal(f"{quote(name)}; a name is up to 40 letters, digits and _ . + -")
    return name


def _text(value: object, place: Place) -> str:
    if not isinstance(value, str):
        raise place.refusal(f"{describe(value)}; expected one line of text in quotes")
    if odd := [character for character in value.strip() if not character.isprintable()]:
        raise place.refusal(f"has the invisible character U+{ord(odd[0]):04X}; remove it")
    return value.strip()


def _choice(value: object, place: Place, *choices: str) -> str:
    for choice in choices:
        if _text(value, place).lower() == choice.lower():
            return choice
    raise place.refusal(f"{describe(value)}; expected {' or '.join(choices)}")


def signed_integer(value: object, place: Place) -> int:
    number = parse_sum(value) if isinstance(value, str) else value
    if type(number) is not int:
        raise place.refusal(
            f'{describe(value)}; write an integer, "0x" hex or a sum like "2^63+857"'
        )
    if number.bit_length() > MAX_BITS:
        raise place.refusal(f"a number of more than {MAX_BITS} bits")
    return number

"""The built-in curves, one data file each."""

import json
import re
from functools import cache
from pathlib import Path

from paircore.curves.curve import Curve
from paircore.curves.families import FAMILIES
from paircore.curves.seeds import parse_sum
from paircore.errors import InputError

DEFAULT_CURVE = "bn258"


def _read(path: Path) -> Curve:
    """These files are trusted, which keeps start-up quick; a test puts them through every check."""
    data = json.loads(path.read_text(encoding="utf-8"))
    x, y = (tuple(int(c, 16) for c in coordinate) for coordinate in data["g2"])
    return Curve(
        name=data["curve"],
        family=FAMILIES[data["family"]],
        seed=parse_sum(data["seed"]) or 0,
        b=data["b"],
        beta=data["beta"],
        xi=(data["xi"][0], data["xi"][1]),
        twist=data["twist"],
        g1=(int(data["g1"][0], 16), int(data["g1"][1], 16)),
        g2=(x, y),
        gt=tuple(int(number, 16) for number in data["gt"]),
        aliases=tuple(data.get("aliases", ())),
        security=data.get("security", ""),
    )


@cache
def built_in_curves() -> tuple[Curve, ...]:
    return tuple(map(_read, sorted((Path(__file__).parent / "data").glob("*.json"))))


def spelling(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.strip().lower())


def is_called(curve: Curve, name: str) -> bool:
    return spelling(name) in map(spelling, (curve.name, *curve.aliases))


def same_equations(a: Curve, b: Curve) -> bool:
    return (a.twist_b, a.xi, a.b) == (b.twist_b, b.xi, b.b)


def curve_named(name: str) -> Curve:
    """Finds a curve by name or alias, in any case and with any separators."""
    for curve in built_in_curves():
        if is_called(curve, name):
            return curve
    known = ", ".join(curve.name for curve in built_in_curves())
    raise InputError(f"unknown curve {name[:40]!r}; choose from {known}")

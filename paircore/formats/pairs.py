"""The input of a product of pairings: {"curve": name, "pairs": [{"p": G1, "q": G2}, ...]}."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from paircore.curves import G1, G2
from paircore.formats.numbers import NumberReader
from paircore.formats.place import Place, describe, require_list
from paircore.formats.slips import refuse_slips
from paircore.formats.text import read_json, source_name

MAX_PAIRS = 4096

_G1_SHAPE = "[x, y]"
_G2_SHAPE = "[[x0, x1], [y0, y1]]"
_PAIR_SHAPE = f'{{"p": {_G1_SHAPE}, "q": {_G2_SHAPE}}}'


@dataclass(frozen=True)
class Pair:
    """None is the point at infinity. Range, curve and subgroup are for the core to check."""

    p: G1 | None
    q: G2 | None


@dataclass(frozen=True)
class PairsInput:
    source: str  # what messages call this input
    curve: str | None  # names are in lower case, and not yet looked up
    pairing: str | None
    pairs: tuple[Pair, ...]


def read_pairs(path: str | Path, *, needs_p: bool = True) -> PairsInput:
    """Reads a JSON file, or standard input for `-`."""
    return parse_pairs(read_json(path), source_name(path), needs_p=needs_p)


def parse_pairs(document: object, source: str, *, needs_p: bool = True) -> PairsInput:
    """Takes parsed JSON. From Python, lists may be tuples, and a pair may be (p, q) or a Pair."""
    top = Place(source)
    if not isinstance(document, Mapping):
        raise top.refusal(f'{describe(document)}; expected an object with a "pairs" list')
    place = top["pairs"]
    if "pairs" not in document:
        raise place.refusal(f"missing; expected a list of {_PAIR_SHAPE}")
    refuse_slips(document, top, ("pairs", "curve", "pairing"))
    pairs = require_list(document["pairs"], place, f"a list of {_PAIR_SHAPE}")
    if len(pairs) > MAX_PAIRS:
        raise place.refusal(f"too many pairs: {len(pairs)}, and the limit is {MAX_PAIRS}")
    if not needs_p:
        pairs = [{"p": None, **pair} if isinstance(pair, Mapping) else pair for pair in pairs]
    numbers = NumberReader()
    return PairsInput(
        source,
        curve=read_name(document.get("curve"), top["curve"]),
        pairing=read_name(document.get("pairing"), top["pairing"]),
        pairs=tuple(_pair(pair, place[i], numbers) for i, pair in enumerate(pairs)),
    )


def read_name(value: object, place: Place) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        return value.strip().lower()
    raise place.refusal(f"{describe(value)}; expected a name in quotes")


def _pair(value: object, place: Place, numbers: NumberReader) -> Pair:
    if isinstance(value, Mapping):
        refuse_slips(value, place, ("p", "q"))
    match value:
        case {"p": p, "q": q} | Pair(p, q) | tuple((p, q)):
            return Pair(read_g1(p, place["p"], numbers), read_g2(q, place["q"], numbers))
        case Mapping():
            missing = "q" if "p" in value else "p"
            raise place[missing].refusal("missing; give a point, or null for infinity")
    raise place.refusal(f"{describe(value)}; expected {_PAIR_SHAPE}")


def read_g1(value: object, place: Place, numbers: NumberReader) -> G1 | None:
    if value is None:
        return None
    x, y = numbers.read_all(require_list(value, place, f"{_G1_SHAPE} or null", 2), place)
    return x, y


def read_g2(value: object, place: Place, numbers: NumberReader) -> G2 | None:
    """A coordinate has two numbers, or on some curves three or four. The curve is not known yet."""
    if value is None:
        return None
    x, y = require_list(value, place, f"{_G2_SHAPE} or null", 2)
    return (
        numbers.read_all(require_list(x, place[0], "[x0, x1]", 2, 3, 4), place[0]),
        numbers.read_all(require_list(y, place[1], "[y0, y1]", 2, 3, 4), place[1]),
    )

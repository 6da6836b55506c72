"""The input of `mul`, as a JSON document."""

from collections.abc import Mapping
from dataclasses import dataclass

from paircore.formats.elements import READERS, Element
from paircore.formats.numbers import NumberReader
from paircore.formats.pairs import read_name
from paircore.formats.place import Place, describe
from paircore.formats.slips import refuse_slips

_OF_A_PAIRING = ("pairs", "pairing", "kernel", "cores")  # where `pair --json` says its gt came from


@dataclass(frozen=True)
class MultipleInput:
    source: str
    curve: str | None
    k: int
    elements: dict[str, Element]  # by group


def parse_multiple(document: object, source: str) -> MultipleInput:
    top, wanted = Place(source), 'expected an object with "k" and any of "g1", "g2" and "gt"'
    if not isinstance(document, Mapping):
        raise top.refusal(f"{describe(document)}; {wanted}")
    refuse_slips(document, top, ("k", *READERS, "curve"), _OF_A_PAIRING * ("gt" in document))
    if "k" not in document:
        raise top["k"].refusal(f"missing; {wanted}")
    if not any(group in document for group in READERS):
        raise top.refusal(f"nothing to multiply; {wanted}")
    numbers = NumberReader()
    return MultipleInput(
        source,
        read_name(document.get("curve"), top["curve"]),
        numbers.read(document["k"], top["k"]),
        {g: read(document[g], top[g], numbers) for g, read in READERS.items() if g in document},
    )

"""Precomputed lines. docs/formats.md describes the file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from paircore.curves import G2, Curve
from paircore.formats.elements import flattened, to_json
from paircore.formats.numbers import NumberReader
from paircore.formats.output import Kind
from paircore.formats.pairs import read_g2
from paircore.formats.place import Place, describe
from paircore.formats.slips import refuse_slips
from paircore.formats.text import MAX_BYTES, read_json, source_name

FORMAT = "paircore-lines"
VERSION = 1
LINES_FILE = Kind("a lines file", lambda path: is_lines_file(read_json(path)))


Table = Mapping[G2 | None, tuple[int, ...]]
"""For each Q, four numbers a line: the slope, then the free term, lowest coefficient first."""


@dataclass(frozen=True)
class Lines:
    source: str  # what messages call the file
    curve: str
    validated: bool
    sha256: str
    table: Table

    def require_usable(self, curve: Curve, numbers: int, validate: bool) -> None:
        """`numbers` is how many each Q's lines have on this curve."""
        file, whole = Place(self.source), all(len(x) == numbers for x in self.table.values())
        if not whole or self.sha256 != digest(self.table, curve, self.validated):
            raise file.refusal(
                f"damaged, or not for this {curve.name}: its checksum does not match"
            )
        if validate and not self.validated:
            cause = "its points were not validated; precompute again, or use --no-validate"
            raise file.refusal(cause)


def digest(table: Table, curve: Curve, validated: bool) -> str:
    """Lines cannot be checked without computing them again, so this guards against damage."""
    numbers = [curve.p, curve.b, curve.beta, *curve.xi, int(validated)]
    for q, lines in table.items():
        numbers += [*flattened(q), *lines]
    return hashlib.sha256(",".join(map(str, numbers)).encode()).hexdigest()


def lines_json(table: Table, curve: Curve, validated: bool) -> str:
    points = [
        {"q": to_json(q, curve.p), "lines": to_json(lines, curve.p)} for q, lines in table.items()
    ]
    header = {"format": FORMAT, "version": VERSION, "curve": curve.name, "validated": validated}
    body = {"sha256": digest(table, curve, validated), "points": points}
    return json.dumps(header | body, separators=(",", ":")) + "\n"


def most_points(curve: Curve, numbers: int) -> int:
    """In a file that is small enough to be read back."""
    return MAX_BYTES // len(lines_json({curve.g2: (0,) * numbers}, curve, validated=False))


def is_lines_file(document: object) -> bool:
    return isinstance(document, Mapping) and document.get("format") == FORMAT


def read_lines(path: str | Path) -> Lines:
    document, place, reader = read_json(path), Place(source_name(path)), NumberReader()
    if not isinstance(document, Mapping) or not is_lines_file(document):
        raise place.refusal("not a lines file; `paircore precompute` writes one")
    if document.get("version") not in (VERSION, str(VERSION)):
        raise place["version"].refusal(f"this release reads version {VERSION} only")
    kinds = {"curve": str, "validated": bool, "sha256": str, "points": list}
    refuse_slips(document, place, ("format", "version", *kinds))
    for key, kind in kinds.items():
        if not isinstance(document.get(key), kind):
            raise place[key].refusal(f"{describe(document.get(key))}; the file is damaged")
    table = {}
    for index, point in enumerate(document["points"]):
        where = place["points"][index]
        match point:
            case {"q": q, "lines": list(lines)}:
                refuse_slips(point, where, ("q", "lines"))
                table[read_g2(q, where["q"], reader)] = reader.read_all(lines, where["lines"])
            case _:
                raise where.refusal('expected {"q": point, "lines": [numbers]}')
    return Lines(place.source, document["curve"], document["validated"], document["sha256"], table)

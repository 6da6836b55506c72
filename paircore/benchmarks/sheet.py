"""The rows as CSV."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path

from paircore.benchmarks.rows import BenchRow
from paircore.formats.output import replacing
from paircore.formats.place import Place
from paircore.formats.text import source_name

_FORMULA_STARTS = ("=", "+", "-", "@")
_KIND = "a table from `bench`"


def require_sheet(path: str | Path) -> None:
    """A file of another kind is never replaced."""
    place, target = Place(source_name(path)), Path(path)
    if str(path) == "-" or not target.parent.is_dir():
        raise place.refusal("cannot be written: name a file in a folder that exists")
    if target.exists() and not target.is_file():
        raise place.refusal("exists, and is not a file; choose another name")
    try:
        with target.open("rb") as file:
            start = file.read(64).removeprefix(b"\xef\xbb\xbf").replace(b'"', b"")
    except OSError:
        return
    if start and not start.startswith(b"curve,operation,system,"):
        raise place.refusal(f"exists, and is not {_KIND}; choose another name")


def write_csv(rows: Iterable[BenchRow], path: str | Path) -> None:
    require_sheet(path)
    with replacing(path, _KIND, force=True) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(column.name for column in fields(BenchRow))
        writer.writerows(map(_inert, astuple(row)) for row in rows)


def _inert(cell: object) -> object:
    """Names come from users' files, and a spreadsheet would run one that looks like a formula."""
    if not isinstance(cell, str):
        return cell
    text = "".join(letter if letter.isprintable() else " " for letter in cell)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text

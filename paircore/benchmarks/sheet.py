"""The rows as CSV."""

import csv
from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path

from paircore.benchmarks.rows import BenchRow
from paircore.formats.output import Kind, Output, starts_with, writing

_FORMULA_STARTS = ("=", "+", "-", "@")
SHEET = Kind(
    "a table from `bench`",
    starts_with(rb'(\xef\xbb\xbf)?"?curve"?,"?operation"?,"?system"?,'),  # even if saved again
)


def write_csv(rows: Iterable[BenchRow], path: str | Path) -> None:
    with writing(Output(path, SHEET)) as (draft,):
        writer = csv.writer(draft, lineterminator="\n")
        writer.writerow(column.name for column in fields(BenchRow))
        writer.writerows(map(_inert, astuple(row)) for row in rows)


def _inert(cell: object) -> object:
    """Names come from users' files, and a spreadsheet would run one that looks like a formula."""
    if not isinstance(cell, str):
        return cell
    text = "".join(letter if letter.isprintable() else " " for letter in cell)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text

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
    header = [column.name for column in fields(BenchRow)]
    write_sheet(Output(path, SHEET), [header, *map(astuple, rows)])


def write_sheet(output: Output, lines: Iterable[Iterable[object]]) -> None:
    with writing(output) as (draft,):
        csv.writer(draft, lineterminator="\n").writerows(map(_inert, line) for line in lines)


def _inert(cell: object) -> object:
    """Names come from users' files, and a spreadsheet would run one that looks like a formula."""
    if not isinstance(cell, str):
        return cell
    text = "".join(letter if letter.isprintable() else " " for letter in cell)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text

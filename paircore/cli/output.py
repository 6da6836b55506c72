"""Results for people and for programs, and progress on a terminal."""

import json
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

import click

from paircore.formats.elements import Element, flattened
from paircore.formats.numbers import to_hex


def print_json(document: Mapping[str, object]) -> None:
    click.echo(json.dumps(document, indent=2))


def print_cycles(cycles: int | None, on: str) -> None:
    if cycles is None:
        click.echo(f"ran on  {on}")
        return
    where = "the RTL, in lock-step with the model" if on == "rtl" else "the model"
    click.echo(f"cycles  {cycles:,}, simulated on {where}")


def print_element(name: str, element: Element, p: int) -> None:
    """One number to a line."""
    numbers = flattened(element)
    labels = {2: [".x", ".y"], 4: [".x0", ".x1", ".y0", ".y1"]}.get(len(numbers))
    for i, number in enumerate(numbers):
        click.echo(f"{name + (labels[i] if labels else f'[{i}]'):<8}{to_hex(number, p)}")
    if not numbers:
        click.echo(f"{name:<8}infinity")


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1
) -> None:
    """The first columns are text, and the rest figures. No figure is ever cut to fit."""
    lines = [headers, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.ljust(width) if i < text_columns else cell.rjust(width)
            for i, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        click.secho("  ".join(cells).rstrip(), bold=line is headers)


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """On standard error, and each only once."""
    say = cache(lambda text: click.echo(f"paircore: warning: {text}", err=True))
    with warnings.catch_warnings():
        warnings.filterwarnings("always", category=UserWarning, module="paircore")
        warnings.showwarning = lambda message, *_, **__: say(str(message))
        yield


def spinner(description: str) -> AbstractContextManager[object]:
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console  # slow to import
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    progress = Progress(*columns, console=Console(stderr=True), transient=True)
    progress.add_task(description, total=None)
    return progress

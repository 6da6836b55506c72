"""python -m figures"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

import click
from filelock import Timeout

from figures import assessments, record, syntheses
from figures.calls import CALLS
from figures.commands import run
from figures.pages import write_pages
from paircore.benchmarks.recorded import read_record
from paircore.errors import PaircoreError
from paircore.toolchain.tools import SOURCE_ROOT, find_tool

_Result = TypeVar("_Result")
_patterns = click.argument("patterns", nargs=-1)


@click.group()
def commands() -> None:
    """Keep figures/record.json, and write the manual's tables from it.

    PATTERNS choose entries by name, as in 'asic/bn258/*'. Without any, all are chosen.
    """


@commands.command()
def pages() -> None:
    """Mark the figures that are stale, and write every table and the plot."""
    syntheses.mark_stale()
    record.mark_stale(record.ASSESSMENTS, assessments.is_stale)
    for page in write_pages():
        click.echo(f"wrote {page}")


@commands.command()
@_patterns
def cycles(patterns: tuple[str, ...]) -> None:
    """Record cycle counts, on the model."""
    for name in record.names(record.CYCLES, patterns):
        _record(name)


@commands.command()
@_patterns
@click.option("--processor", required=True, help="As in 'a 2.45 GHz AMD EPYC (Zen 3)'.")
def times(patterns: tuple[str, ...], processor: str) -> None:
    """Record the CPU builds and their peers, on a quiet x86-64 machine."""
    git = find_tool("git", "install git")
    commit = git.run("rev-parse", "--short", "HEAD", cwd=SOURCE_ROOT).strip()
    for name in record.names(record.TIMES, patterns):
        _record(name, setting=f"{processor}, at commit {commit}")


@commands.command()
@_patterns
def synthesise(patterns: tuple[str, ...]) -> None:
    """Record the areas and clocks whose digest differs. Several recorders share the work."""
    failed = False
    for name in record.names(record.SYNTHESES, patterns):
        start = time.monotonic()
        try:
            with record.lock(name).acquire(blocking=False):
                outcome = "recorded" if _afresh(syntheses.redo, name) else "up to date"
        except Timeout:
            outcome = "left to another recorder"
        except PaircoreError as error:
            failed, outcome = True, f"failed: {error}"
        click.echo(f"{name}: {outcome} ({time.monotonic() - start:.0f} s)")
    sys.exit(failed)


@commands.command()
@_patterns
def assess(patterns: tuple[str, ...]) -> None:
    """Record `make faults` and `make leakage`, where their digest differs."""
    failures = []
    for name in record.names(record.ASSESSMENTS, patterns):
        if assessments.is_stale(name, read_record()[name]):
            failures += assessments.redo(name)
    if failures:
        raise click.ClickException("\n".join(failures))


@commands.command()
@click.argument("name", type=click.Choice(list(CALLS)))
@click.argument("arguments", nargs=-1)
def call(name: str, arguments: tuple[str, ...]) -> None:
    """Print figures that no paircore command gives."""
    click.echo(json.dumps(CALLS[name](*arguments)))


def _record(name: str, **changes: object) -> None:
    start, entry = time.monotonic(), read_record()[name]
    values = run(entry.command)
    record.update(name, values=values, **changes)
    outcome = "same" if values == entry.values else "changed"
    click.echo(f"{name}: {outcome} ({time.monotonic() - start:.0f} s)")


def _afresh(function: Callable[[str], _Result], name: str) -> _Result:
    """In a new process, which loads the code that the digest reads, whatever was edited since."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, name).result()


if __name__ == "__main__":
    try:
        commands(prog_name="python -m figures")
    except PaircoreError as error:
        click.echo(f"figures: {error}", err=True)
        sys.exit(error.exit_status)

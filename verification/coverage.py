"""`make coverage`: Verilator's line coverage of rtl/, merged over the tests of every specimen."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import click

from paircore.toolchain.tools import SOURCE_ROOT
from verification.specimens import SPECIMENS
from verification.suite import Instrument, Tests, require_pass, with_tests

TARGET = 0.98
_FOLDER = SOURCE_ROOT / "build/coverage"
_VARIABLE = "PAIRCORE_COVERAGE"
_CLUSTER = "rtl/cluster/"
# Bound into the core, so that no harness has to know about coverage.
_WRITER = f"""module coverage_writer;
  final $c("Verilated::threadContextp()->coveragep()->write(",
           "std::getenv(\\"{_VARIABLE}\\") + std::to_string(getpid()));");
endmodule
bind pc_core coverage_writer u_coverage_writer ();
"""


class Point(NamedTuple):
    """A block, or one arm of a choice. An `if` has an `else` even if none is written."""

    file: str
    line: int
    column: int
    kind: str
    lines: tuple[int, ...]


def merged(reports: Iterable[str]) -> Counter[Point]:
    """Hits in rtl/, added up over instances and over the files that Verilator wrote."""
    hits: Counter[Point] = Counter()
    for report in reports:
        # A cluster's cores are compiled apart, and Verilator reports noise for their counters.
        folder = _CLUSTER if _CLUSTER in report else "rtl/"
        for record in report.splitlines()[1:]:
            _, _, keys = record.partition("'\x01")
            keys, _, count = keys.rpartition("' ")
            fields = dict(field.split("\x02") for field in keys.split("\x01"))
            if fields["f"].startswith(folder):
                lines = _numbers(fields.get("S", fields["l"]))
                point = Point(fields["f"], int(fields["l"]), int(fields["n"]), fields["o"], lines)
                hits[point] += int(count)
    return hits


def _numbers(spans: str) -> tuple[int, ...]:
    """From the like of `3,7-9`."""
    ends = [list(map(int, span.split("-"))) for span in spans.split(",")]
    return tuple(number for span in ends for number in range(span[0], span[-1] + 1))


def line_counts(hits: Counter[Point]) -> tuple[int, int]:
    """Covered, and all. A line is covered only if every point on it is."""
    lines = {(point.file, line) for point in hits for line in point.lines}
    missed = {(point.file, line) for point in hits if not hits[point] for line in point.lines}
    return len(lines - missed), len(lines)


def _run(tests: Tests) -> None:
    # The counters tie a block's statements together, which Verilator can mistake for a loop.
    arguments = "--coverage-line", "-Wno-UNOPTFLAT", "writer.sv"
    with Instrument(("verilator",), arguments, {"writer.sv": _WRITER}).fitted():
        for test in (test for own in tests.values() for test in own):
            require_pass(test, _FOLDER / "last-test.log")
            click.echo(f"passed: {test.nodeid}")


@click.command(help=__doc__)
def main() -> None:
    shutil.rmtree(_FOLDER, ignore_errors=True)
    _FOLDER.mkdir(parents=True)
    os.environ[_VARIABLE] = str(_FOLDER / "hits-")
    with_tests(
        [pattern for specimen in SPECIMENS for pattern in specimen.tests], _run, _FOLDER / "tests"
    )

    hits = merged(path.read_text() for path in _FOLDER.glob("hits-*"))
    for point in sorted(point for point in hits if not hits[point]):
        text = (SOURCE_ROOT / point.file).read_text().splitlines()[point.line - 1].strip()
        click.echo(f"never run: {point.file}:{point.line} ({point.kind}) {text}")
    figures = {"lines": line_counts(hits), "points": (len(+hits), len(hits))}
    for unit, (covered, total) in figures.items():
        click.echo(f"{covered} of {total} {unit} are covered: {covered / total:.1%}")
    if any(covered < TARGET * total for covered, total in figures.values()):
        raise click.ClickException(f"the target is {TARGET:.0%}")


if __name__ == "__main__":
    main()

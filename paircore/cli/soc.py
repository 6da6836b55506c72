"""paircore soc"""

from dataclasses import asdict
from typing import Any

import click

from paircore.api import soc as system
from paircore.cli import options
from paircore.cli.output import print_json, print_table
from paircore.errors import MismatchError
from paircore.riscv_system.operations import OPERATIONS

_TITLES = ("operation", "with core", "without", "ratio", "firmware", "without", "correct")


@click.command()
@options.curve_option(system.SOC_CURVE)
@click.option(
    "--operation",
    "operations",
    type=click.Choice(tuple(OPERATIONS), case_sensitive=False),
    multiple=True,
    help="Repeat it for more. Default: all that the curve has.",
)
@click.option(
    "--with-core-only",
    is_flag=True,
    help="Skip the runs on the processor alone, which take minutes.",
)
@options.one_of("--kernel", ("asm", "portable"), "The processor's field arithmetic. Default: asm.")
@options.as_json
def soc(as_json: bool, with_core_only: bool, **choices: Any) -> None:
    """Run the same firmware on a simulated RISC-V system, with the core and without it."""
    result = system.soc(without_core=not with_core_only, **choices)
    for name, why in result.skipped.items():
        click.echo(f"paircore: no {name} on {result.curve}: {why}", err=True)
    if as_json:
        print_json(asdict(result))
    else:
        print_table(_TITLES, map(_cells, result.rows))
        click.echo(
            f"\nOn {result.curve}, beside a VexRiscv; the core's profile is {result.profile}."
        )
        click.echo("Cycles are the processor's, simulated on the RTL. The firmware is in bytes.")
    if wrong := [row.operation for row in result.rows if not row.correct]:
        raise MismatchError(f"the system gave a wrong answer for {', '.join(wrong)}")


def _cells(row: system.SocRow) -> list[str]:
    ratio = row.without_core and round(row.without_core / row.with_core)
    sizes = row.firmware_bytes, row.firmware_bytes_without_core
    figures = (row.with_core, row.without_core, ratio, *sizes)
    cells = ("" if figure is None else f"{figure:,}" for figure in figures)
    return [row.operation, *cells, "yes" if row.correct else "NO"]

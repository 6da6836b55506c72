"""paircore bench"""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import click

from paircore.api import bench as benchmark
from paircore.api.plot import plot, require_plottable
from paircore.cli import options
from paircore.cli.output import print_json, print_table

_LISTED_SHARE = 0.01


@click.command()
@options.curve
@click.option(
    "--profile", "profiles", metavar="NAME|FILE", multiple=True, help="Default: all three."
)
@click.option(
    "--operation",
    "operations",
    type=click.Choice(benchmark.OPERATIONS, case_sensitive=False),
    multiple=True,
    help="`pairing` is optimal ate. Default: all that the curve has.",
)
@options.gt_power
@options.multiplier
@options.on
@click.option("--plot", "picture", metavar="OUT.svg", help="Draw area against latency.")
@options.as_json
def bench(picture: str | None, as_json: bool, **choices: Any) -> None:
    """Compare the profiles with each other and with published designs."""
    if picture:
        require_plottable(picture)
    result = benchmark.bench(**choices)
    if picture:
        plot(result.rows, picture)
    if as_json:
        print_json(asdict(result))
        return
    print_table(
        ("curve", "operation", "system", "source", "cycles", "kGE", "MHz", "us"),
        (
            (
                *(row.curve, row.operation, row.system, row.source),
                *(
                    f"{n:,.0f}" if n else ""
                    for n in (row.cycles, row.kge, row.mhz, row.microseconds)
                ),
            )
            for row in result.rows
        ),
        text_columns=4,
    )
    click.echo("No validation. Our area and clock are recorded from `paircore synth`: pre-layout.")
    totals = {row.system: row.cycles for row in result.subroutines if row.subroutine == "total"}
    if totals:
        click.echo("\nOptimal ate by subroutine, for those above 1%:")
        print_table(
            ("system", "subroutine", "cycles", "Fp products", "multiplier busy"),
            (
                (
                    row.system,
                    row.subroutine,
                    f"{row.cycles:,}",
                    f"{row.products:,}",
                    f"{row.utilisation:.0%}",
                )
                for row in result.subroutines
                if row.cycles >= _LISTED_SHARE * totals[row.system]
            ),
            text_columns=2,
        )

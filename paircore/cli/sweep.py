"""paircore sweep"""

from dataclasses import asdict
from typing import Any

import click

from paircore.api import sweep as sweeping
from paircore.benchmarks.grid import spelled
from paircore.benchmarks.sweep import SweepRow
from paircore.cli import options
from paircore.cli.output import print_json, print_table
from paircore.targets.core import SIMULATORS

_LIST = "KEY=a,b,c"


@click.command()
@click.option(
    "--vary",
    metavar=_LIST,
    multiple=True,
    required=True,
    help="A key of a profile, or `multiplier`, and its values. Repeat it for more keys.",
)
@click.argument("more", metavar=f"[{_LIST}]...", nargs=-1)
@options.curve
@options.profile
@options.multiplier
@options.one_of(
    "--on",
    SIMULATORS,
    "The RTL and the model count the same cycles.",
    default=sweeping.DEFAULT_SIMULATOR,
)
@click.option("--synth", is_flag=True, help="Add area and clock on SG13G2: minutes for each row.")
@click.option("--csv", metavar="OUT.csv", help="Write the rows, each with all its settings.")
@click.option(
    "--plot", metavar="OUT.svg", help="Draw the Pareto front or, without --synth, the cycles."
)
@options.as_json
def sweep(vary: tuple[str, ...], more: tuple[str, ...], as_json: bool, **choices: Any) -> None:
    """Try every combination of some settings. --profile gives the others."""
    result = sweeping.sweep([*vary, *more], **choices)
    for note in result.skipped:
        click.echo(f"paircore: skipped {note}", err=True)
    if as_json:
        print_json(asdict(result))
        return
    titles = ("cycles", "kGE", "MHz", "us", "Pareto front") if choices["synth"] else ("cycles",)
    rows = (
        [*map(spelled, row.values_of(result.varied).values()), *_figures(row)]
        for row in result.rows
    )
    print_table([*result.varied, *titles], rows, text_columns=0)
    click.echo(f"\nOne optimal ate pairing on {result.curve}, without validation.")
    click.echo(f"Cycles are simulated on {result.on}. The other settings are {result.profile}'s.")
    if choices["synth"]:
        click.echo("Area and clock are pre-layout, on SG13G2.")


def _figures(row: SweepRow) -> list[str]:
    if row.kge is None:
        return [f"{row.cycles:,}"]
    figures = (f"{figure:,.1f}" for figure in (row.kge, row.mhz, row.microseconds))
    return [f"{row.cycles:,}", *figures, "yes" if row.pareto else "no"]

"""paircore pair"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from paircore.api import pairing
from paircore.cli import options
from paircore.cli.output import print_json
from paircore.curves import curve_named
from paircore.formats import to_hex
from paircore.microcode.pairings import PAIRINGS


@click.command()
@click.argument("file", required=False)
@options.curve
@click.option(
    "--pairing",
    type=click.Choice(PAIRINGS, case_sensitive=False),
    help=f"Default: the input's, or else {PAIRINGS[0]}.",
)
@options.on
@options.profile
@options.validate
@click.option("--waves", metavar="OUT.fst", help="Write waves, and a GTKWave layout as OUT.gtkw.")
@options.as_json
def pair(file: str | None, as_json: bool, **choices: Any) -> None:
    """Compute the product of the pairings in FILE.

    With no FILE, pair the generators; - is standard input.
    """
    result = pairing.pair(file, **choices)
    gt = [to_hex(number, curve_named(result.curve).p) for number in result.gt]
    if as_json:
        print_json(asdict(result) | {"gt": gt})
        return
    pairs = "1 pair" if result.pairs == 1 else f"{result.pairs:,} pairs"
    click.echo(f"{result.pairing} pairing on {result.curve}, {pairs}")
    for index, number in enumerate(gt):
        click.echo(f"{f'gt[{index}]':<8}{number}")
    where = "the RTL, in lock-step with the model" if choices["on"] == "rtl" else "the model"
    click.echo(f"cycles  {result.cycles:,}, simulated on {where}")
    if choices["waves"]:
        click.echo(f"waves   open {Path(choices['waves']).with_suffix('.gtkw')} in GTKWave")

"""paircore pair and paircore precompute"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from paircore.api import lines, pairing
from paircore.cli import options
from paircore.cli.output import print_cycles, print_json
from paircore.formats import to_hex
from paircore.microcode.design import COORDINATES, SQUARINGS
from paircore.microcode.programs.pairings import BETA_WEIL, PAIRINGS


@click.command()
@click.argument("file", required=False)
@click.option(
    "--pairing",
    type=click.Choice((*PAIRINGS, BETA_WEIL), case_sensitive=False),
    help=f"Default: the input's, or else {PAIRINGS[0]}.",
)
@options.gt_power
@click.option(
    "--coordinates",
    type=click.Choice(COORDINATES, case_sensitive=False),
    default=COORDINATES[0],
    show_default=True,
    help="Of the Miller loop. affine shares each inversion among the pairs.",
)
@click.option(
    "--squaring",
    type=click.Choice(SQUARINGS, case_sensitive=False),
    help="In the final exponentiation. Default: the faster on the back end.",
)
@click.option("--each", is_flag=True, help="Compute each pairing, not their product.")
@click.option("--lines", metavar="FILE", help="Use the lines that `precompute` wrote.")
@options.cores
@options.waves
@options.running
def pair(file: str | None, as_json: bool, **choices: Any) -> None:
    """Compute the product of the pairings in FILE.

    With no FILE, pair the generators; - is standard input.
    """
    result = pairing.pair(file, **choices)
    gts = [[to_hex(number, result.p) for number in gt] for gt in result.gts]
    if as_json:
        facts = {k: v for k, v in asdict(result).items() if k not in ("gts", "p")}
        print_json(({"gts": gts} if choices["each"] else {"gt": gts[0]}) | facts)
        return
    pairs = "1 pair" if result.pairs == 1 else f"{result.pairs:,} pairs"
    cores = f", {result.cores} cores" * (result.cores > 1)
    click.echo(f"{result.pairing} pairing on {result.curve}, {pairs}{cores}")
    for number, gt in enumerate(gts):
        if choices["each"]:
            click.echo(f"pair {number}")
        for index, coefficient in enumerate(gt):
            click.echo(f"{f'gt[{index}]':<8}{coefficient}")
    print_cycles(result.cycles, choices["on"])
    if choices["waves"]:
        click.echo(f"waves   open {Path(choices['waves']).with_suffix('.gtkw')} in GTKWave")


@click.command()
@click.argument("file")
@click.argument("out")
@options.running
def precompute(file: str, out: str, as_json: bool, **choices: Any) -> None:
    """Write the lines of each q in FILE to OUT, for `pair --lines`."""
    result = lines.precompute(file, out, **choices)
    if as_json:
        print_json(asdict(result))
        return
    click.echo(f"points  {result.points:,} on {result.curve}, with {result.lines} lines each")
    print_cycles(result.cycles, choices["on"])

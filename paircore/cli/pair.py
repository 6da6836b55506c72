"""paircore pair and paircore precompute"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from paircore.api import lines, pairing
from paircore.cli import options
from paircore.cli.output import print_cycles, print_element, print_json
from paircore.formats.elements import to_json
from paircore.microcode.design import COORDINATES, SQUARINGS
from paircore.microcode.programs.pairings import BETA_WEIL, PAIRINGS


@click.command()
@click.argument("file", required=False)
@options.one_of(
    "--pairing", (*PAIRINGS, BETA_WEIL), f"Default: the input's, or else {PAIRINGS[0]}."
)
@options.gt_power
@options.one_of(
    "--coordinates",
    COORDINATES,
    "Of the Miller loop. affine shares each inversion among the pairs.",
    default=COORDINATES[0],
)
@options.one_of(
    "--squaring", SQUARINGS, "In the final exponentiation. Default: the faster on the back end."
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
    if as_json:
        gts = [to_json(gt, result.p) for gt in result.gts]
        facts = {k: v for k, v in asdict(result).items() if k not in ("gts", "p")}
        print_json(({"gts": gts} if choices["each"] else {"gt": gts[0]}) | facts)
        return
    pairs = "1 pair" if result.pairs == 1 else f"{result.pairs:,} pairs"
    cores = f", {result.cores} cores" * (result.cores > 1)
    click.echo(f"{result.pairing} pairing on {result.curve}, {pairs}{cores}")
    for number, gt in enumerate(result.gts):
        if choices["each"]:
            click.echo(f"pair {number}")
        print_element("gt", gt, result.p)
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

"""Computes pairings on a ULX3S."""

from contextlib import closing

import click
from board import Board
from command import CURVE, board_core, core_options, run
from link import Link

from paircore.api.inputs import agreed_curve, agreed_pairing, take_pairs, with_generators
from paircore.cli import options
from paircore.cli.output import print_json
from paircore.formats import to_hex
from paircore.formats.place import Place
from paircore.jobs.pairings import pair_rows, pairing_layout, power_options
from paircore.jobs.session import Job, Session


@click.command()
@click.argument("port")
@click.argument("file", required=False)
@click.option("--each", is_flag=True, help="Compute each pairing, not their product.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=2,
    show_default=True,
    help="Seconds to wait for a reply, or for the core.",
)
@options.gt_power
@options.validate
@core_options
def host(
    port: str,
    file: str | None,
    each: bool,
    timeout: float,
    gt_power: str,
    validate: bool,
    curve: str | None,
    profile: str,
    multiplier: str | None,
) -> None:
    """Compute the product of the pairings in FILE on the board at the serial PORT.

    With no FILE, pair the generators. The core's options must be those of the bitstream.
    """
    given = take_pairs(file)
    if curve is None and given.curve is None:
        curve = CURVE
    chosen = agreed_curve(curve, [(given.curve, given.source)])
    pairing, machine = agreed_pairing(None, given, chosen), board_core(chosen, profile, multiplier)
    pairs = (with_generators(given, chosen) if file is None else given).pairs
    rows = pair_rows(pairs, Place(given.source)["pairs"])

    with closing(Link(port, timeout)) as link:
        session = Session(Board(link, machine, timeout), validate)
        layout = pairing_layout(session.design, pairing, each)
        results = session.run(Job(layout, rows, options=power_options(gt_power)))

    gts = [[to_hex(number, chosen.p) for number in gt] for gt in results]
    facts = {
        "cycles": session.cycles,
        "curve": chosen.name,
        "pairing": pairing,
        "pairs": len(pairs),
    }
    print_json({"gts": gts, **facts} if each else {"gt": gts[0], **facts})


if __name__ == "__main__":
    run(host)

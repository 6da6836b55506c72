"""Computes pairings on a ULX3S."""

from __future__ import annotations

from contextlib import closing

import click
from board import Board
from command import core_options, run
from link import Link

from paircore.api.inputs import agreed_curve, agreed_pairing, take_pairs, with_generators
from paircore.api.pairing import power_options
from paircore.cli import options
from paircore.cli.output import print_json
from paircore.formats import to_hex
from paircore.formats.place import Place
from paircore.jobs.stream import Stream
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.options import Option
from paircore.microcode.programs.pairings import pairing_program
from paircore.targets.choice import configure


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
    chosen = agreed_curve(curve, [(given.curve, given.source)])
    pairing, machine = agreed_pairing(None, given, chosen), configure(chosen, profile, multiplier)
    pairs = (with_generators(given, chosen) if file is None else given).pairs
    entry = f"{pairing} each" if each else pairing
    bits = power_options(gt_power) + [Option.NO_VALIDATE] * (not validate)

    with closing(Link(port, timeout)) as link:
        stream = Stream(Board(link, machine, timeout))
        stream.pairs(pairs, Place(given.source)["pairs"])
        answer = stream.run(stream.task(pairing_program, entry, len(pairs), bits))

    numbers, size = [to_hex(number, chosen.p) for number in answer.numbers], 2 * GT_WORDS
    gts = [numbers[i : i + size] for i in range(0, len(numbers), size)]
    facts = {"cycles": answer.cycles, "curve": chosen.name, "pairing": pairing, "pairs": len(pairs)}
    print_json({"gts": gts, **facts} if each else {"gt": gts[0], **facts})


if __name__ == "__main__":
    run(host)

"""What `paircore bench` runs."""

from figures.view import View, table
from paircore.benchmarks.peers.libraries import PEERS
from paircore.benchmarks.selection import TOUR


def tour(_: View) -> str:
    rows = ([f"`{c}`", ", ".join(f"`{name}`" for name in names)] for c, names in TOUR.items())
    return table(("curve", "operations"), rows)


def peers(_: View) -> str:
    return table(
        ("system", "version", "curves"),
        (
            [f"`{name}`", peer.version, ", ".join(f"`{curve}`" for curve in peer.curves)]
            for name, peer in PEERS.items()
        ),
    )

"""`make soak`: seeded rounds on several configurations, until every target is met."""

import tempfile
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random

import click

from paircore.errors import MismatchError
from paircore.targets.choice import configure
from verification import rounds

KINDS = {
    "programs": (rounds.programs, {"cycles": 10**8}),
    "products": (rounds.products, {"products": 10**6}),
    "interruptions": (rounds.interruptions, {"aborts": 1000, "resets": 1000}),
}
# Per cent of each kind's target. `compact` simulates the most cycles a second, and the fewest
# products. bn258 divides by shifts, and the others by Barrett's method. bls12-377 has a beta of -5.
SHARES = {
    "bn258/compact/hmm": {"programs": 45, "products": 10, "interruptions": 15},
    "bn258/fast/hmm": {"programs": 7, "products": 15, "interruptions": 10},
    "bn258/turbo/hmm": {"programs": 3, "products": 10, "interruptions": 10},
    "bls12-381/compact/hmm": {"programs": 20, "products": 5, "interruptions": 10},
    "bls12-381/fast/hmm": {"programs": 6, "products": 15, "interruptions": 5},
    "bls12-381/hardened/hmm": {"programs": 2, "products": 5, "interruptions": 5},
    "bls12-377/fast/hmm": {"programs": 2, "products": 10, "interruptions": 10},
    "bn254/turbo/hmm": {"programs": 2, "products": 10, "interruptions": 10},
    "bn254n/wide/hmm": {"programs": 1, "products": 10, "interruptions": 10},
    "bn254/fast/montgomery": {"programs": 12, "products": 10, "interruptions": 15},
}


def run_round(name: str) -> Counter[str]:
    """`name` is curve/profile/multiplier/kind/seed/number, and all that the round depends on."""
    curve, profile, multiplier, kind, *_ = name.split("/")
    run, _ = KINDS[kind]
    with tempfile.TemporaryDirectory() as folder:
        try:
            return run(configure(curve, profile, multiplier), Random(name), Path(folder))
        except MismatchError as error:
            raise click.ClickException(
                f"{error}\nRepeat it: make soak ARGS=--round={name}"
            ) from None


def soak(configuration: str, seed: int, scale: float) -> Counter[str]:
    """One configuration's share of the targets, times `scale`."""
    tally: Counter[str] = Counter()
    for kind, (_, targets) in KINDS.items():
        share = SHARES[configuration][kind] * scale
        names = (f"{configuration}/{kind}/{seed}/{number}" for number in count())
        while any(100 * tally[what] < share * target for what, target in targets.items()):
            tally += run_round(next(names))
    return tally


def _report(title: str, tally: Counter[str]) -> None:
    click.echo(f"{title:24}" + ", ".join(f"{n:,} {what}" for what, n in tally.items()))


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--scale", default=1.0, help="Multiplies every target.")
@click.option("--round", "only", help="Repeats one round, as a mismatch names it.")
def main(seed: int, scale: float, only: str | None) -> None:
    total = run_round(only) if only else Counter()
    for configuration in () if only else SHARES:
        tally = soak(configuration, seed, scale)
        _report(configuration, tally)
        total += tally
    _report("no mismatch in", total)


if __name__ == "__main__":
    main()

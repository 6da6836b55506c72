from pathlib import Path

import click

from verification.campaigns import campaign_options
from verification.leakage.campaign import assess


@click.command()
@campaign_options
@click.option("--plot", default="build/leakage.png", show_default=True, type=Path)
def main(patterns: tuple[str, ...], seed: int, scale: float, threads: int, plot: Path) -> None:
    """Test a fixed key against random ones, on the RTL's simulated switching activity.

    PATTERNS choose experiments, as in 'suite/*'. Without any, all are run.
    """
    assess(plot, patterns, seed, scale, threads).require_success()


if __name__ == "__main__":
    main()

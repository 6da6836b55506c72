import click

from verification.campaigns import campaign_options
from verification.faults.campaign import assess


@click.command()
@campaign_options
def main(patterns: tuple[str, ...], seed: int, scale: float, threads: int) -> None:
    """Flip single bits during jobs on the RTL, and class the outcomes.

    PATTERNS choose scenarios, as in 'hardened/verify/*'. Without any, all are run.
    """
    assess(patterns, seed, scale, threads).require_success()


if __name__ == "__main__":
    main()

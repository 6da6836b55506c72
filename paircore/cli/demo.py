"""paircore demo"""

from dataclasses import asdict

import click

from paircore.api.pairing import pair
from paircore.benchmarks.published import FAN_CURVE
from paircore.benchmarks.table4 import Row, table4
from paircore.cli import options
from paircore.cli.output import print_json, print_table
from paircore.curves import curve_named
from paircore.errors import MismatchError

_LISTED_SHARE = 0.005


@click.command()
@options.on
@options.profile
@options.as_json
def demo(on: str, profile: str, as_json: bool) -> None:
    """Check a pairing against its known answer, and compare cycles with Fan et al."""
    result = pair(curve=FAN_CURVE, on=on, profile=profile)
    if result.gt != curve_named(FAN_CURVE).gt:
        raise MismatchError("the pairing of the generators differs from its known answer")
    if result.cycles is None:
        if as_json:
            print_json({"cycles": None, "kernel": result.kernel})
        else:
            click.echo(f"Optimal ate pairing on {FAN_CURVE}, on {on} ({result.kernel}).")
            click.echo("The result matches the known answer. `paircore bench` times it.")
        return
    rows = table4(on=on, profile=profile)
    if as_json:
        table = [asdict(row) for row in rows]
        print_json({"cycles": result.cycles, "subroutines": result.subroutines, "table4": table})
        return

    where = "RTL in lock-step with the C model" if on == "rtl" else "C model"
    click.echo(f"Optimal ate pairing on {FAN_CURVE}, {profile} profile, {where}.")
    click.echo("The result matches the known answer. Simulated cycles, with validation:\n")
    listed = {k: v for k, v in result.subroutines.items() if v >= _LISTED_SHARE * result.cycles}
    listed |= {"all others": result.cycles - sum(listed.values()), "total": result.cycles}
    print_table(
        ("subroutine", "cycles", "share"),
        ((name, f"{n:,}", f"{n / result.cycles:.1%}") for name, n in listed.items()),
    )
    click.echo("\nBeside Table 4 of Fan et al.: subroutines one at a time, and no validation.\n")
    headers = "", "Fp products", "cycles (simulated)", "paper (published)", "speed-up"
    print_table(headers, map(_cells, rows))


def _cells(row: Row) -> tuple[str, ...]:
    paper = row.published
    beside = (f"{paper:,}", f"{paper / row.cycles:.1f}x") if paper else ("", "")
    return row.name, f"{row.products:,}", f"{row.cycles:,.0f}", *beside

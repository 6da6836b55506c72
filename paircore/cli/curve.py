"""paircore curve list, show and find"""

from dataclasses import asdict
from typing import Any

import click

from paircore.api.curves import CurveFacts, find_curve, list_curves, show_curve
from paircore.cli import options
from paircore.cli.output import print_json, print_table
from paircore.curves.search import FAMILIES
from paircore.formats.elements import to_json
from paircore.formats.numbers import to_hex


@click.group()
def curve() -> None:
    """List the built-in curves, describe one, or find a new one."""


@curve.command("list")
@options.as_json
def list_command(as_json: bool) -> None:
    """List the built-in curves, with today's security estimates."""
    curves = list_curves()
    if as_json:
        print_json({"curves": [_document(facts) for facts in curves]})
        return
    headers = ("curve", "p bits", "r bits", "multiplier", "aliases", "security")
    rows = [
        (c.curve, str(c.p_bits), str(c.r_bits), c.multiplier, " ".join(c.aliases), c.security)
        for c in curves
    ]
    print_table(headers, rows, text_columns=len(headers))
    click.echo("\nThe estimates allow for the exTNFS attack of 2016; older papers claim more.")


@curve.command()
@click.argument("name")
@options.as_json
def show(name: str, as_json: bool) -> None:
    """Describe a built-in curve, or check and describe a curve file."""
    facts = show_curve(name)
    if as_json:
        print_json(_document(facts))
    else:
        _print_lines(_lines(facts))


@curve.command()
@options.one_of("--family", FAMILIES, required=True)
@click.option("--bits", type=int, help="The least size of p. BN sizes are 4 apart, BLS12 sizes 6.")
@click.option("--seed", metavar="SUM", help="Try only this seed, such as -2^74+3128.")
@click.option("--out", metavar="FILE", help="Write a curve file, for --curve.")
@click.option("--force", is_flag=True, help="Replace FILE, unless it is a key or an input.")
@click.option("--name", help="What results will call the curve.")
@options.profile
@options.multiplier
@options.as_json
def find(as_json: bool, out: str | None, **choices: Any) -> None:
    """Search the seeds +-(2^m + s) for a curve, and estimate its cycles."""
    found = find_curve(out=out, **choices)
    if as_json:
        extras = {key: value for key, value in asdict(found).items() if key != "facts"}
        print_json(_document(found.facts) | extras | {"file": out})
        return
    cycles = (
        f"{found.estimated_cycles:,}, estimated for one pairing without validation "
        f"({found.profile}, {found.multiplier})"
    )
    saved = f"{out}; pass it to --curve" if out else "none written; add --out FILE"
    _print_lines(_lines(found.facts) | {"cycles": cycles, "file": saved})


def _document(facts: CurveFacts) -> dict[str, object]:
    return asdict(facts) | {
        "p": to_hex(facts.p, facts.p),
        "r": to_hex(facts.r, facts.r),
        "g1": to_json(facts.g1, facts.p),
        "g2": to_json(facts.g2, facts.p),
    }


def _lines(facts: CurveFacts) -> dict[str, str]:
    labels = ("g1 x", "g1 y", *(f"g2 {c}{i}" for c in "xy" for i in range(len(facts.g2[0]))))
    xi = f"{facts.xi[0]} + {facts.xi[1]}u".replace(" 1u", " u")
    coordinates = (to_hex(number, facts.p) for number in (*facts.g1, *facts.g2[0], *facts.g2[1]))
    return {
        "curve": facts.curve,
        "aliases": ", ".join(facts.aliases) or "none",
        "family": facts.family,
        "seed": facts.seed,
        "size": f"p has {facts.p_bits} bits, and r has {facts.r_bits}",
        "security": facts.security,
        "multiplier": facts.multiplier + (f": {facts.why_not_hmm}" if facts.why_not_hmm else ""),
        "equation": f"y^2 = x^3 + {facts.b}",
        "tower": f"u^2 = {facts.beta}, w^{facts.degree // 2} = {xi}",
        "twist": facts.twist,
        "p": to_hex(facts.p, facts.p),
        "r": to_hex(facts.r, facts.r),
    } | dict(zip(labels, coordinates, strict=True))


def _print_lines(lines: dict[str, str]) -> None:
    for label, text in lines.items():
        click.echo(f"{label:<12}{text}")

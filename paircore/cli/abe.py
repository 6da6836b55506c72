"""paircore abe"""

from dataclasses import asdict
from functools import partial
from typing import Any

import click

from paircore.api import abe as api
from paircore.cli import options
from paircore.cli.output import print_cycles, print_json
from paircore.errors import UnsatisfiedPolicyError
from paircore.formats.place import Place
from paircore.protocols.abe.names import parse_attributes, written
from paircore.targets.choice import BACK_ENDS

_on = click.option(
    "--on",
    type=click.Choice(BACK_ENDS, case_sensitive=False),
    help="The RTL in lock-step with the C model; the model alone; or a CPU. Default: this CPU, "
    "or the model if the profile is hardened.",
)
_force = click.option("--force", is_flag=True, help="Replace OUT, unless it is a key or an input.")
_public = click.argument("public", metavar="PUB")
_source = click.argument("source", metavar="IN")


def _running(command: options.Command, default_curve: str = "PUB's") -> options.Command:
    checked = options.kernel(options.validate(options.as_json(command)))
    return options.curve_option(default_curve)(_on(options.profile(options.multiplier(checked))))


@click.group()
def abe() -> None:
    """Encrypt files for whoever has the right attributes."""


@abe.command()
@_public
@click.argument("master")
@partial(_running, default_curve=api.DEFAULT_ABE_CURVE)
def setup(as_json: bool, **choices: Any) -> None:
    """Write a new public key to PUB, and its secret master key to MASTER."""
    _report(api.abe_setup(**choices), as_json, choices["public"], choices["master"])


@abe.command()
@_public
@click.argument("master")
@click.argument("key")
@click.option(
    "--attributes",
    required=True,
    multiple=True,
    metavar="A,B",
    help='Names with commas between them, such as: doctor, on call, "R and D".',
)
@_running
def keygen(as_json: bool, attributes: tuple[str, ...], **choices: Any) -> None:
    """Write a user's secret key for some attributes to KEY."""
    names = [name for text in attributes for name in parse_attributes(text, Place("--attributes"))]
    _report(api.abe_keygen(attributes=names, **choices), as_json, choices["key"])


@abe.command()
@_public
@_source
@click.argument("out")
@click.option(
    "--policy",
    required=True,
    multiple=True,
    metavar="TEXT",
    help="Who may decrypt, such as: doctor and (cardiology or 2 of (a, b, c)).",
)
@_force
@_running
def encrypt(as_json: bool, policy: tuple[str, ...], **choices: Any) -> None:
    """Encrypt IN to OUT, for every key that satisfies a policy."""
    if len(policy) > 1:  # dropping one could let in more readers than were meant
        raise click.UsageError("give one --policy, and join its parts with and, or")
    _report(api.abe_encrypt(policy=policy[0], **choices), as_json, choices["out"])


@abe.command()
@_public
@click.argument("key")
@_source
@click.argument("out")
@_force
@_running
def decrypt(as_json: bool, **choices: Any) -> None:
    """Decrypt IN to OUT. Exits with 1 if KEY does not satisfy its policy."""
    try:
        result = api.abe_decrypt(**choices)
    except UnsatisfiedPolicyError:
        if as_json:
            print_json({"result": False})
        raise
    _report(result, as_json, choices["out"])


def _report(result: api.AbeResult, as_json: bool, *files: str) -> None:
    if as_json:
        known = {key: value for key, value in asdict(result).items() if value is not None}
        print_json({"result": True} | known | {"cycles": result.cycles})
        return
    click.echo(f"wrote   {', '.join(map(click.format_filename, files))}")
    if result.attributes:
        click.echo(f"for     {', '.join(map(written, result.attributes))}")
    if result.policy:
        click.echo(f"policy  {result.policy}")
    click.echo(f"set-up  {result.fingerprint[:16]}, on {result.curve}")
    print_cycles(result.cycles, result.on)

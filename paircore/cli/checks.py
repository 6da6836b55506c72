"""paircore check, precompile, kzg-verify and groth16"""

from dataclasses import asdict
from functools import partial
from textwrap import shorten
from typing import Any

import click

from paircore.api import ethereum
from paircore.api.checks import CheckResult
from paircore.api.groth16 import groth16 as verify_groth16
from paircore.cli import options
from paircore.cli.output import print_cycles, print_json
from paircore.formats.groth16 import FORMATS
from paircore.formats.place import Place
from paircore.formats.precompile import BY_NAME, PRECOMPILES, parse_hex

_hex = partial(click.option, metavar="HEX", multiple=True, callback=options.once)
_file = partial(_hex, metavar="FILE")

_LONGEST_NAMES = 60  # characters


@click.command()
@click.argument("file")
@options.one_of("--format", PRECOMPILES, required=True)
@options.running_on("the format's")
def check(file: str, as_json: bool, **choices: Any) -> int:
    """Run an Ethereum pairing precompile on the hex text in FILE.

    The exit status is 0 if the check holds, 1 if it is false, and 2 if the input is refused.
    """
    return report(ethereum.check(file, **choices), as_json, choices["on"])


@click.command(epilog=f"NAME is one of {', '.join(BY_NAME)}.")
@click.argument("name", metavar="NAME", type=click.Choice(tuple(BY_NAME), case_sensitive=False))
@click.argument("file")
@options.running_on("the precompile's")
def precompile(name: str, file: str, as_json: bool, **choices: Any) -> None:
    """Run one of Ethereum's precompiles on the hex text in FILE.

    The exit status is 0 if it has an output, and 2 where it fails.
    """
    result = ethereum.precompile(name, file, **choices)
    if as_json:
        print_json(asdict(result) | {"output": result.output.hex()})
        return
    click.echo(f"output  {result.output.hex()}")
    print_cycles(result.cycles, choices["on"])


@click.command("kzg-verify")
@_hex("--commitment", required=True)
@_hex("--proof", required=True)
@_hex("--z", help="Where the polynomial is evaluated: 32 bytes, big-endian.")
@_hex("--y", help="Its value there.")
@_file("--blob", help="A blob, as hex text or raw bytes, in place of --z and --y.")
@_file("--setup", help="A trusted set-up, as c-kzg's text or as JSON. Default: Ethereum's.")
@options.running_on(ethereum.KZG_CURVE)
def kzg_verify(as_json: bool, validate: bool, **choices: Any) -> int:
    """Verify a KZG proof of one value, or of a blob, by EIP-4844.

    The exit status is 0 if the proof holds, 1 if it is false, and 2 if an input is refused.
    """
    if not validate:
        raise click.UsageError("a commitment and a proof are always validated")
    for name in ("commitment", "proof", "z", "y"):
        if choices[name] is not None:
            choices[name] = parse_hex(choices[name], Place(name))
    return report(ethereum.kzg_verify(**choices), as_json, choices["on"])


@click.command()
@click.argument("vk")
@click.argument("proof")
@click.argument("public")
@options.one_of("--format", FORMATS, "Needed for binary files. JSON is known by its keys.")
@click.option(
    "--order-from",
    metavar="FILE",
    help="A JSON witness that gnark wrote for the circuit. PUBLIC's names are put in its order.",
)
@options.running_on("the one that VK or PROOF names, or that VK fits")
def groth16(vk: str, proof: str, public: str, as_json: bool, **choices: Any) -> int:
    """Verify a Groth16 proof from snarkjs, gnark or arkworks.

    Each file is JSON, or binary: raw, or as hex text.

    The exit status is 0 if the proof holds, 1 if it is false, and 2 if an input is refused.
    """
    verdict = verify_groth16(vk, proof, public, **choices)
    status = report(verdict, as_json, choices["on"])
    if verdict.input_order and not as_json:
        names = shorten(", ".join(verdict.input_order), _LONGEST_NAMES, placeholder=" ...")
        click.echo(f"inputs  {names}, in the file's order; --order-from takes them by name")
    return status


def report(verdict: CheckResult, as_json: bool, on: str) -> int:
    if as_json:
        print_json(asdict(verdict))
    else:
        click.echo(f"result  {str(verdict.result).lower()}")
        print_cycles(verdict.cycles, on)
    return 0 if verdict.result else 1

"""paircore check and paircore groth16"""

from dataclasses import asdict
from typing import Any

import click

from paircore.api import checks
from paircore.cli import options
from paircore.cli.output import print_cycles, print_json
from paircore.formats.precompile import PRECOMPILES


@click.command()
@click.argument("file")
@options.one_of("--format", PRECOMPILES, required=True)
@options.running_on("the format's")
def check(file: str, as_json: bool, **choices: Any) -> int:
    """Run an Ethereum pairing precompile on the hex text in FILE.

    The exit status is 0 if the check holds, 1 if it is false, and 2 if the input is refused.
    """
    return report(checks.check(file, **choices), as_json, choices["on"])


@click.command()
@click.argument("vk")
@click.argument("proof")
@click.argument("public")
@options.running_on("the one that VK or PROOF names")
def groth16(vk: str, proof: str, public: str, as_json: bool, **choices: Any) -> int:
    """Verify a Groth16 proof, given as snarkjs's three files.

    The exit status is 0 if the proof holds, 1 if it is false, and 2 if an input is refused.
    """
    return report(checks.groth16(vk, proof, public, **choices), as_json, choices["on"])


def report(verdict: checks.CheckResult, as_json: bool, on: str) -> int:
    if as_json:
        print_json(asdict(verdict))
    else:
        click.echo(f"result  {str(verdict.result).lower()}")
        print_cycles(verdict.cycles, on)
    return 0 if verdict.result else 1

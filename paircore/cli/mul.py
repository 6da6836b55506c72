"""paircore mul"""

from typing import Any

import click

from paircore.api import multiplication
from paircore.cli import options
from paircore.cli.output import print_cycles, print_element, print_json
from paircore.formats.elements import to_json
from paircore.formats.precompile import MULTIPLICATIONS


@click.command()
@click.argument("file")
@click.option("--public", is_flag=True, help="k is no secret, so the time may depend on it.")
@click.option("--comb", is_flag=True, help="Treat each element as a fixed base, with a table.")
@options.one_of(
    "--format",
    MULTIPLICATIONS,
    "FILE is the input of an Ethereum multiplication precompile, as hex text.",
)
@options.running
def mul(file: str, as_json: bool, **choices: Any) -> None:
    """Multiply FILE's g1 and g2 by its k, and raise its gt to that power."""
    result = multiplication.mul(file, **choices)
    output = None if result.output is None else result.output.hex()
    if as_json:
        extras = {"table_cycles": result.table_cycles, "output": output}
        print_json(
            {name: to_json(element, result.p) for name, element in result.elements.items()}
            | {"cycles": result.cycles, "curve": result.curve}
            | {key: value for key, value in extras.items() if value is not None}
        )
        return
    for name, element in result.elements.items():
        print_element(name, element, result.p)
    if output:
        click.echo(f"output  {output}")
    print_cycles(result.cycles, choices["on"])
    if result.table_cycles:
        click.echo(f"tables  {result.table_cycles:,} more, once for each base")

"""paircore listing"""

from typing import Any

import click

from paircore.api.listing import listing as assembly
from paircore.cli import options
from paircore.cli.output import print_json


@click.command()
@options.curve
@options.profile
@options.multiplier
@options.program
@options.image
@options.on
@options.kernel
@options.as_json
def listing(as_json: bool, **choices: Any) -> None:
    """Print the program ROM as annotated assembly, or a CPU's program as C."""
    text = assembly(**options.typed(choices))
    if as_json:
        print_json({"listing": text.splitlines()})
    else:
        click.echo(text)

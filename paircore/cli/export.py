"""paircore export"""

from dataclasses import asdict
from typing import Any

import click

from paircore.api.export import export as write_folder
from paircore.cli import options
from paircore.cli.output import print_json


@click.command()
@click.argument("folder", metavar="DIR")
@options.curve
@options.profile
@options.multiplier
@options.image
@click.option("--job", metavar="FILE", help="With --image: an input of `run`, for the bench.")
@options.on
@options.kernel
@options.cores
@options.as_json
def export(folder: str, as_json: bool, **choices: Any) -> None:
    """Write the RTL, ROM images, constraints, test benches and C driver to DIR.

    With --on and a CPU, write a static library, its header and an example instead.
    The folder needs no Python. DIR is new, empty, or holds an earlier export.
    """
    result = write_folder(folder, **options.typed(choices))
    if as_json:
        print_json(asdict(result) | {"folder": str(result.folder)})
        return
    kind = (choices["on"], result.kernel) if result.kernel else (result.profile, result.multiplier)
    what = f"{result.curve} ({kind[0]}, {kind[1]})"
    click.echo(f"wrote {len(result.files)} files for {what} to {click.format_filename(folder)}")
    if not any(name.endswith("example.c") for name in result.files):
        click.echo("it has no bench or example, as the program accepted no sample job; add --job")
    elif result.kernel:
        click.echo("its README.md says how to build the example")
    else:
        click.echo(f"its README.md says how to run the test bench: {result.cycles:,} cycles")

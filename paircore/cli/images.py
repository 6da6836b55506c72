"""paircore compile and paircore run"""

from dataclasses import asdict
from typing import Any

import click

from paircore.api.compilation import compile_image
from paircore.api.running import run_image
from paircore.cli import options
from paircore.cli.output import print_cycles, print_json
from paircore.formats import to_hex
from paircore.microcode.programs.catalog import PROGRAMS


@click.command("compile")
@click.argument("files", nargs=-1, metavar="[SOURCE.py] IMAGE")
@click.option(
    "--program",
    type=click.Choice(list(PROGRAMS), case_sensitive=False),
    help="A built-in program, in place of SOURCE.py.",
)
@click.option(
    "--upgrade",
    metavar="OLD.img",
    help="An earlier release's image, in place of SOURCE.py, for this release's program RAM.",
)
@options.curve
@options.profile
@options.multiplier
@options.as_json
def compile_(files: tuple[str, ...], as_json: bool, **choices: Any) -> None:
    """Compile the microcode in SOURCE.py to IMAGE, for `run` or a program RAM."""
    has_source = choices["program"] is choices["upgrade"] is None
    if len(files) != 1 + has_source:
        raise click.UsageError("name SOURCE.py and IMAGE, or --program or --upgrade and IMAGE")
    result = compile_image(files[0] if has_source else None, files[-1], **options.typed(choices))
    if as_json:
        print_json(asdict(result))
        return
    click.echo(f"for     {result.curve} ({result.profile}, {result.multiplier})")
    click.echo(f"size    {result.words:,} words, {result.constants} constants")
    click.echo(f"entries {', '.join(result.entries)}")
    click.echo(f"public  {', '.join(result.public) or 'no routine branches on a value'}")


@click.command()
@click.argument("image")
@click.argument("file", required=False)
@click.option("--curve", metavar="NAME|FILE", help="Refuse an image for another curve.")
@click.option("--profile", metavar="NAME|FILE", help="Refuse an image for another profile.")
@click.option("--multiplier", metavar="NAME", help="Refuse an image for another multiplier.")
@options.on
@options.kernel
@options.waves
@options.as_json
def run(image: str, file: str | None, as_json: bool, **choices: Any) -> None:
    """Run IMAGE on the inputs in FILE.

    With no FILE there are no inputs; - is standard input.
    """
    result = run_image(image, () if file is None else file, **choices)
    outputs = [to_hex(number, result.p) for number in result.outputs]
    if as_json:
        print_json({k: v for k, v in asdict(result).items() if k != "p"} | {"outputs": outputs})
        return
    click.echo(f"{result.entry} on {result.curve}")
    for index, output in enumerate(outputs):
        click.echo(f"{f'out[{index}]':<7} {output}")
    print_cycles(result.cycles, choices["on"])

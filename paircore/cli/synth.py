"""paircore synth"""

from typing import Any

import click

from paircore.api import synthesis
from paircore.benchmarks.published import FASTEST_ASICS
from paircore.cli import options
from paircore.cli.output import print_json, print_table
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM
from paircore.toolchain.sources import DEFAULT_TOP, TOPS

_PATH_POINTS = ("Startpoint:", "Endpoint:")


@click.command()
@click.option(
    "--target",
    type=click.Choice(synthesis.TARGETS, case_sensitive=False),
    default=synthesis.TARGETS[0],
    show_default=True,
    help="IHP's 130 nm library, a Lattice ECP5-85k, or Xilinx 7 series.",
)
@click.option("--liberty", metavar="FILE", help="Another cell library; registers are flip-flops.")
@click.option("--mhz", type=float, help="The clock that the ASIC flow aims for.")
@click.option("--out", metavar="DIR", help="Copy the netlist and its companions to a folder.")
@click.option(
    "--top",
    type=click.Choice(list(TOPS), case_sensitive=False),
    default=DEFAULT_TOP,
    show_default=True,
    help="The core alone, behind its AXI wrapper, or that with a program RAM.",
)
@options.curve
@options.profile
@options.multiplier
@options.program
@options.image
@options.as_json
def synth(as_json: bool, **choices: Any) -> None:
    """Synthesise the core, with its real program in the ROM."""
    result = synthesis.synth(**options.typed(choices))
    if as_json:
        facts = {
            key: value for key, value in vars(result).items() if key not in ("figures", "files")
        }
        derived = {"microseconds": result.microseconds, "kge_ms": result.kge_ms}
        files = {key: str(path) for key, path in result.files.items()}
        print_json(facts | derived | result.figures | files)
        return
    click.echo(f"{result.curve}, {result.profile}, {result.multiplier}, on {result.target}\n")
    (_print_asic if result.kge else _print_fpga)(result, result.figures)
    for key, path in result.files.items():
        click.echo(f"{key.replace('_', ' '):<15}{path}")


def _print_asic(result: synthesis.SynthResult, figures: dict[str, Any]) -> None:
    print_table(
        ("block", "kGE"),
        (
            ("  " * name.count("/") + name.split("/")[-1], f"{kge:.1f}")
            for name, kge in figures["blocks"].items()
        ),
    )
    if "wrapper_kge" in figures:
        click.echo(f"\nAXI wrapper    {figures['wrapper_kge']:.1f} kGE of these")
    clocks = {"": "mhz", " with wire load": "mhz_wire_load", " at the slow corner": "mhz_slow"}
    listed = (f"{figures[key]} MHz{label}" for label, key in clocks.items() if figures[key])
    click.echo(f"\nclock          {', '.join(listed)} (pre-layout)")
    path = [
        line.split()[1]
        for line in figures["critical_path"].splitlines()
        if line.startswith(_PATH_POINTS)
    ]
    click.echo(
        f"critical path  from {path[0]}\n               to {path[1]} (--json has every gate)"
    )
    click.echo(
        f"power          {figures['power_mw']} mW, estimated for {figures['power_assumptions']}\n"
    )
    ours = (
        f"paircore, {result.program}",
        "simulated",
        result.cycles,
        result.kge,
        result.mhz,
        (result.microseconds or 0) / 1000,
    )
    papers = [
        (f"{d.system}, {d.pairing}", "published", d.cycles, d.kge, d.mhz, d.milliseconds)
        for d in FASTEST_ASICS
        if result.program == DEFAULT_PROGRAM
    ]
    print_table(
        ("", "source", "cycles", "kGE", "MHz", "ms", "kGE x ms"),
        (
            (
                name,
                source,
                f"{cycles:,}" if cycles else "",
                f"{kge:.1f}",
                f"{mhz:.1f}",
                f"{ms:.3f}",
                f"{(kge or 0) * ms:.1f}",
            )
            for name, source, cycles, kge, mhz, ms in (ours, *papers)
        ),
        text_columns=2,
    )
    if papers:
        click.echo("The papers used another 130 nm library, and their own curves.\n")


def _print_fpga(result: synthesis.SynthResult, figures: dict[str, Any]) -> None:
    click.echo(f"{'device':<15}{figures['device']}")
    for label, key in (
        ("LUTs", "luts"),
        ("flip-flops", "ffs"),
        ("DSPs", "dsps"),
        ("block RAMs", "brams"),
    ):
        click.echo(f"{label:<15}{figures[key]:,}")
    if result.mhz:
        click.echo(f"{'clock':<15}{result.mhz} MHz, placed and routed")
        click.echo(f"{result.program:<14} {result.cycles:,} cycles, {result.microseconds:,} us")
    if figures["misfit"]:
        click.echo(f"{'not routed':<15}{figures['misfit']}")

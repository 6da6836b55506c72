"""paircore synth"""

import re
from typing import Any

import click

from paircore.api import synthesis
from paircore.benchmarks.published import FASTEST_ASICS
from paircore.cli import options
from paircore.cli.output import print_json, print_table
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM
from paircore.toolchain.sources import CLUSTER_SIZES, DEFAULT_TOP, TOPS

_FPGA_CELLS = {"luts": "LUTs", "ffs": "flip-flops", "dsps": "DSPs", "brams": "block RAMs"}
_PLACED = (
    "placed         {mhz_placed} MHz and {kge_placed:.1f} kGE, with estimated wires (not routed)\n"
    "die            {die_mm2:.2f} mm^2, {utilisation:.0%} full, with {wire_mm:,.0f} mm of wire"
)
_CHECKED = (
    "passed a job of {cycles:,} cycles, which caught {caught} of {planted} planted wrong gates"
)
_LINKS = "\nlinks          {links_kge:.1f} kGE of these, or {links_share:.1%}, for {cores} cores"
_RATE = (
    "round-robin    {batch_pairings} pairings without validation in {batch_cycles:,} cycles\n"
    "rate           {pairings_per_second:,.0f} pairings a second (simulated)"
)
_DENSITY = "{pairings_per_second_mm2:,.0f} a second for each of its {cells_mm2:.2f} mm^2 of cells"
_LOGGED = "nextpnr's log says {mhz_in_log} MHz, since it counts the delay of each carry twice"
_NO_JOB = "not simulated: found no short job that the program accepts"


@click.command()
@options.one_of(
    "--target",
    synthesis.TARGETS,
    "IHP's 130 nm library, a Lattice ECP5-85k, or Xilinx 7 series.",
    default=synthesis.TARGETS[0],
)
@click.option("--liberty", metavar="FILE", help="Another cell library; registers are flip-flops.")
@click.option("--mhz", type=float, help="The clock that the ASIC flow aims for.")
@click.option("--placed", is_flag=True, help="Also place it, and give its clock with wires.")
@click.option("--out", metavar="DIR", help="Copy the netlist and its companions to a folder.")
@options.one_of(
    "--top",
    TOPS,
    "The core alone, behind its AXI wrapper, that with a program RAM, or a cluster of cores.",
    default=DEFAULT_TOP,
)
@options.one_of("--cores", CLUSTER_SIZES, f"With --top cluster. Default: {CLUSTER_SIZES[0]}.")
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
        click.echo(f"{key.replace('_', ' '):<14} {path}")


def _print_asic(result: synthesis.SynthResult, figures: dict[str, Any]) -> None:
    blocks = [
        ("  " * name.count("/") + name.split("/")[-1], f"{kge:.1f}")
        for name, kge in figures["blocks"].items()
    ]
    print_table(("block", "kGE"), blocks)
    if "wrapper_kge" in figures:
        click.echo(f"\nAXI wrapper    {figures['wrapper_kge']:.1f} kGE of these")
    if "links_kge" in figures:
        click.echo(_LINKS.format(**figures))
    clocks = {"": "mhz", " at the slow corner": "mhz_slow"}
    listed = (f"{figures[key]} MHz{label}" for label, key in clocks.items() if figures[key])
    click.echo(f"\nclock          {', '.join(listed)} (pre-layout)")
    if "mhz_placed" in figures:
        click.echo(_PLACED.format(**figures))
    _print_checks(figures)
    start, end = re.findall(r"(?m)^(?:Start|End)point: +(\S+)", figures["critical_path"])[:2]
    click.echo(f"critical path  from {start}\n{'':<15}to {end} (--json has every gate)")
    power = f"{figures['power_mw']} mW, estimated for {figures['power_assumptions']}"
    click.echo(f"power          {power}\n")
    if "pairings_per_second" in figures:
        _print_rate(figures)
    else:
        _print_comparison(result)


def _print_rate(figures: dict[str, Any]) -> None:
    click.echo(_RATE.format(**figures))
    if figures["cells_mm2"]:
        click.echo(f"{'':<15}{_DENSITY.format(**figures)}")
    click.echo()


def _print_checks(figures: dict[str, Any]) -> None:
    for label, key in (
        ("netlist check", "netlist_check"),
        ("placed check", "placed_netlist_check"),
    ):
        if key in figures:
            click.echo(f"{label:<15}{_CHECKED.format(**figures[key]) if figures[key] else _NO_JOB}")


def _print_comparison(result: synthesis.SynthResult) -> None:
    def cells(cycles: int | None, kge: float | None, mhz: float | None, ms: float) -> list[str]:
        count = f"{cycles:,}" if cycles else ""
        return [count, f"{kge:.1f}", f"{mhz:.1f}", f"{ms:.3f}", f"{(kge or 0) * ms:.1f}"]

    ours = cells(result.cycles, result.kge, result.mhz, (result.microseconds or 0) / 1000)
    rows = [[f"paircore, {result.program}", "simulated", *ours]] + [
        [f"{d.system}, {d.pairing}", "published", *cells(d.cycles, d.kge, d.mhz, d.milliseconds)]
        for d in FASTEST_ASICS
        if result.program == DEFAULT_PROGRAM
    ]
    print_table(("", "source", "cycles", "kGE", "MHz", "ms", "kGE x ms"), rows, text_columns=2)
    if len(rows) > 1:
        click.echo("The papers used another 130 nm library, and their own curves.\n")


def _print_fpga(result: synthesis.SynthResult, figures: dict[str, Any]) -> None:
    click.echo(f"{'device':<15}{figures['device']}")
    for key, label in _FPGA_CELLS.items():
        click.echo(f"{label:<15}{figures[key]:,}")
    if result.mhz:
        click.echo(f"{'clock':<15}{result.mhz} MHz, placed and routed")
        click.echo(f"{'':<15}{_LOGGED.format(**figures)}")
        click.echo(f"{result.program:<14} {result.cycles:,} cycles, {result.microseconds:,} us")
    if figures["misfit"]:
        click.echo(f"{'not routed':<15}{figures['misfit']}")
    _print_checks(figures)

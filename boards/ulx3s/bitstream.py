"""Builds the bitstream for a ULX3S with an LFE5U-85F."""

import tempfile
from dataclasses import replace
from pathlib import Path

import click
from command import CURVE, board_core, core_options, run
from simulation import checked_board

from paircore.errors import InputError
from paircore.formats.output import Kind, Output, starts_with, writing
from paircore.gate_level.check import Check
from paircore.machine import Machine
from paircore.machine.profile import profile_file
from paircore.synthesis.fpga import FAMILIES, FpgaReport, implement
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.sources import write_axi_rtl

TOP = "pc_ulx3s"
_HERE = Path(__file__).resolve().parent
MHZ = 25
_FPGA = replace(
    FAMILIES["ecp5"],
    device="LFE5U-85F-6BG381",
    route=("--85k", "--speed", "6", "--package", "CABGA381"),
    goal_mhz=MHZ,
)
_BITSTREAM = Kind("a bitstream", starts_with(rb"\xff\x00"))


def write_rtl(machine: Machine, folder: Path) -> list[Path]:
    own = sorted(_HERE.glob("*.sv"), key=lambda path: ("_pkg" not in path.stem, path))
    return [*(folder / name for name in write_axi_rtl(machine, folder)), *own]


def place_and_route(machine: Machine) -> tuple[FpgaReport, Check]:
    """Refuses a core that does not fit, is too slow, or whose netlist fails a pairing."""
    roms = sorted(pairing_rom(machine).folder.glob("*.hex"))
    with tempfile.TemporaryDirectory(prefix="paircore-") as scratch:
        sources = [*write_rtl(machine, Path(scratch)), *roms]
        report = implement(sources, TOP, _FPGA, str(machine), pins=_HERE / "ulx3s.lpf")
    if report.placed is None or report.mhz is None:
        raise InputError(report.misfit)
    if report.mhz < MHZ:
        raise InputError(f"{machine} reaches {report.mhz} MHz, short of the board's {MHZ}")
    return report, checked_board(report.placed, machine, MHZ)


@click.command()
@click.argument("out")
@core_options
def bitstream(out: str, curve: str | None, profile: str, multiplier: str | None) -> None:
    """Write the bitstream to the file OUT. It takes some minutes."""
    machine = board_core(CURVE if curve is None else curve, profile, multiplier)
    with writing(Output(out, _BITSTREAM, inputs=[profile_file(profile)])) as (draft,):
        report, _ = place_and_route(machine)
        assert report.bitstream
        draft.write(report.bitstream.read_bytes())
    click.echo(
        f"{machine} on the {report.device}: {report.luts:,} LUTs, {report.ffs:,} flip-flops, "
        f"{report.dsps} DSPs, {report.brams} block RAMs, {report.mhz} MHz"
    )


if __name__ == "__main__":
    run(bitstream)

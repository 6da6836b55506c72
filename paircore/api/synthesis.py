"""Area and clock on an ASIC library or an FPGA."""

import os
import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from paircore.api.cluster_figures import link_figures, rate_figures
from paircore.api.compilation import built_in_image
from paircore.api.inputs import take_image
from paircore.compiler.estimate import estimate
from paircore.errors import InputError
from paircore.exports.cluster_answer import dealt_pairings, dealt_sample
from paircore.exports.known_answer import image_bench, pairing_bench
from paircore.exports.publish import SYNTHESIS, publish, require_publishable
from paircore.formats.image_file import ImageFile
from paircore.formats.place import Place, require_choice
from paircore.formats.text import source_name
from paircore.gate_level.check import checked, checked_fpga
from paircore.jobs.sample import sample_job
from paircore.microcode.options import Option
from paircore.microcode.programs.catalog import DEFAULT_PROGRAM, SUITE, program_named
from paircore.placement import flow, technology
from paircore.synthesis import asic, library, pdk
from paircore.synthesis.core import mapped_core, target_mhz
from paircore.synthesis.fpga import synthesise_fpga
from paircore.targets.choice import configure
from paircore.targets.testbench import Bench
from paircore.toolchain.roms import Compiled, Rom, compiled
from paircore.toolchain.sources import AXI_TOP, DEFAULT_TOP, Top, require_cluster, top_named

TARGETS = ("sg13g2", "ecp5", "xc7")
_WRAPPER_BLOCKS = ("(top)", "u_wrapper", "g_hardened")
_MHZ_RANGE = (1, 5000)
_LONGEST_SAMPLE = 2_000_000  # cycles, which take some minutes at the level of gates


@dataclass(frozen=True)
class SynthResult:
    """`figures` are the flow's own; docs/synthesis.md lists them."""

    curve: str
    profile: str
    multiplier: str
    program: str
    target: str
    figures: dict[str, object]
    cycles: int  # of the program's first entry point: one item, exact, without validation
    mhz: float | None
    kge: float | None
    files: dict[str, Path]
    top: str = DEFAULT_TOP

    @property
    def microseconds(self) -> float | None:
        return self.mhz and round(self.cycles / self.mhz, 1)

    @property
    def kge_ms(self) -> float | None:
        return self.mhz and self.kge and round(self.kge * self.cycles / self.mhz / 1000, 1)


def synth(
    target: str = TARGETS[0],
    *,
    curve: str | Path | None = None,
    profile: str | Path | None = None,
    multiplier: str | None = None,
    program: str | None = None,
    image: str | Path | None = None,
    liberty: str | Path | None = None,
    mhz: float | None = None,
    out: str | Path | None = None,
    top: str = DEFAULT_TOP,
    placed: bool = False,
    cores: int | None = None,
) -> SynthResult:
    """Synthesises the core with `program` in its ROM, or the core that the file `image` is for.

    `out` is a folder for copies of the files.
    `liberty` replaces the SG13G2 library, and `mhz` the clock that the ASIC flow aims for.
    `placed` goes on to place the netlist, and adds its clock and area with wires.
    `cores` is the size of the "cluster" top, which is 2 by default.
    The netlist runs a job gate by gate, and a wrong answer is a MismatchError.
    """
    require_choice("target", target, TARGETS)
    chosen = top_named(top, cores)
    if chosen.cores > 1 and (placed or target != TARGETS[0]):
        flow_name = "--placed" if placed else f"--target {target}"
        raise InputError(f"a cluster has only the ASIC flow before layout; leave out {flow_name}")
    if target != TARGETS[0] and (liberty, mhz) != (None, None):
        raise InputError(f"--liberty and --mhz are for the ASIC flow, not for {target}")
    if placed and (target != TARGETS[0] or liberty is not None):
        raise InputError(f"--placed is for {TARGETS[0]}, whose cells' outlines and wires we know")
    if mhz is not None and not _MHZ_RANGE[0] <= mhz <= _MHZ_RANGE[1]:
        raise InputError(f"--mhz must be from {_MHZ_RANGE[0]} to {_MHZ_RANGE[1]}")
    if liberty is not None and not os.path.isfile(liberty):  # noqa: PTH113 (never raises)
        raise Place(source_name(liberty)).refusal("no such Liberty file")
    if placed:
        flow.require_tools()
    file = None
    if image is None:
        machine = configure(curve, profile, multiplier)
        name = DEFAULT_PROGRAM if program is None else program
        source, name = program_named(name), SUITE if machine.profile.suite else name
    elif program is None:
        file = take_image(image, curve, profile, multiplier)
        machine, source = file.machine, Compiled(file.program, file.image)
        name = f"{file.program.entries[0]} of {source_name(Path(image).name)}"
    else:
        raise InputError("choose --program or --image, not both")
    if chosen.cores > 1:
        require_cluster(machine)
    if out is not None:
        require_publishable(out, SYNTHESIS, [liberty, image])
    rom = compiled(source, machine)
    machine = rom.machine
    if file is None and name != DEFAULT_PROGRAM and not machine.profile.suite:
        file = built_in_image(machine, name)
    bench = _bench(rom, file, chosen.cores)
    if target == TARGETS[0]:
        figures, files = _asic(rom, bench, chosen, liberty, mhz, placed, is_pairing=file is None)
    else:
        figures, files = _fpga(rom, bench, chosen, target)
    clock, area = (figures.get(key) for key in ("mhz", "kge"))
    result = SynthResult(
        curve=machine.curve.name,
        profile=machine.profile.name,
        multiplier=machine.multiplier,
        program=name,
        target=target if liberty is None else Path(liberty).name,
        figures=figures,
        cycles=estimate(rom.image, machine, entry=0, options=1 << Option.NO_VALIDATE).total(),
        mhz=clock if isinstance(clock, float) else None,
        kge=area if isinstance(area, float) else None,
        files=files,
        top=top,
    )
    return result if out is None else replace(result, files=_copied(files, Path(out)))


_Flow = tuple[dict[str, object], dict[str, Path]]


def _bench(rom: Rom, file: ImageFile | None, cores: int) -> Bench | None:
    """Pairings, unless the program is in a `file`."""
    if file is None:
        return dealt_pairings(rom, cores) if cores > 1 else pairing_bench(rom)
    bench: Bench | None
    if cores > 1:
        bench = dealt_sample(file, rom, cores)
    else:
        job = sample_job(file.program)
        bench = image_bench(file, job) if job else None
    return bench if bench and bench.cycles <= _LONGEST_SAMPLE else None


def _asic(
    rom: Rom,
    bench: Bench | None,
    top: Top,
    liberty: str | Path | None,
    mhz: float | None,
    placed: bool,
    is_pairing: bool,
) -> _Flow:
    def check(netlist: Path) -> dict[str, int] | None:
        return asdict(checked(netlist, cells, rom, bench)) if bench else None

    cells = pdk.sg13g2() if liberty is None else library.Library(Path(liberty))
    outlines = technology.sg13g2_outlines() if placed else None
    folder = mapped_core(rom, cells, mhz or target_mhz(rom.machine), top)
    names = {"netlist": "netlist.v", "sdc": "constraints.sdc", "cell_models": "cells.sv"}
    report = asic.Report.load(folder)
    figures = dict(vars(report))
    if top.name == AXI_TOP:
        figures["wrapper_kge"] = round(sum(report.blocks.get(b, 0) for b in _WRAPPER_BLOCKS), 3)
    if top.cores > 1:
        # Liberty has no unit of area, so only our own library's is known.
        mm2 = None if liberty else round(report.kge * cells.nand.area / 1000, 4)
        figures |= {"cores": top.cores, "cells_mm2": mm2, **link_figures(folder, cells)}
        figures |= rate_figures(rom, top.cores, report.mhz, mm2) if is_pairing else {}
    files = {key: folder / name for key, name in names.items()}
    figures["netlist_check"] = check(files["netlist"])
    if outlines:
        folder = flow.placed(folder, cells, outlines)
        figures |= vars(flow.Placed.load(folder))
        files |= {key: folder / name for key, name in flow.FILES.items()}
        figures["placed_netlist_check"] = check(files["placed_netlist"])
    return figures, files


def _fpga(rom: Rom, bench: Bench | None, top: Top, target: str) -> _Flow:
    figures = dict(vars(synthesise_fpga(rom, target, top)))
    last = figures.pop("placed") or figures["netlist"]
    figures["netlist_check"] = asdict(checked_fpga(last, rom, bench)) if bench else None
    files = {key: figures.pop(key) for key in ("netlist", "bitstream")}
    return figures, {key: path for key, path in files.items() if path}


def _copied(files: dict[str, Path], folder: Path) -> dict[str, Path]:
    def write(draft: Path) -> None:
        for path in files.values():
            shutil.copyfile(path, draft / path.name)

    publish(folder, write, SYNTHESIS)
    return {key: folder / path.name for key, path in files.items()}

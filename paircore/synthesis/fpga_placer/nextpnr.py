"""The runs of nextpnr around our placer. Each fills a folder in the cache."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path

from paircore.synthesis.fpga_placer import delays, express
from paircore.synthesis.fpga_placer.express import Module
from paircore.synthesis.fpga_placer.flow import place
from paircore.toolchain.cache import cached
from paircore.toolchain.progress import activity
from paircore.toolchain.tools import find_tool

_PASSES = 3  # of the router, at most: a later one takes longer than the first
_LATE_SHARE = 0.025  # of the wires: in each pass, those on the longest paths get express routes
_OPTIONS = ("--router", "router2", "--timing-allow-fail", "--quiet", "--log", "nextpnr.log")
_LOGGED_MHZ = re.compile(r"Max frequency for clock .*: ([\d.]+) MHz")


@dataclass(frozen=True)
class Routed:
    """A design with no path between registers has no clock."""

    placed: Path
    bitstream: Path
    mhz: float | None
    mhz_in_log: float | None


def place_and_route(
    netlist: Path, device: Sequence[str], goal_mhz: float, pins: Path | None, title: str
) -> Routed:
    """`device` is nextpnr's options for it. Routing ends at the goal, or gives its best pass."""
    device = (*device, "--freq", str(goal_mhz))
    placed = folder = _placed(netlist, device, pins, title)
    clocks: dict[Path, float] = {}
    while len(clocks) < _PASSES and max(clocks.values(), default=0) < goal_mhz:
        folder = _routed(placed, folder, device, f"{title}, pass {len(clocks) + 1}")
        path = json.loads((folder / "path.json").read_text())
        clocks[folder] = 1e6 / path[-1][1] if path else inf
    best = max(clocks, key=clocks.__getitem__)
    logged = _LOGGED_MHZ.findall((best / "nextpnr.log").read_text())
    mhz = (round(clocks[best], 1), round(float(logged[-1]), 1)) if path else (None, None)
    return Routed(placed / "placed.json", best / "bitstream.bit", *mhz)


def _placed(netlist: Path, device: Sequence[str], pins: Path | None, title: str) -> Path:
    """nextpnr packs the cells, we place them, and it places the pins and estimates the delays."""
    pack = ("--pack-only", "--sdf", "packed.sdf", *(("--lpf", pins.name) if pins else ()))
    finish = ("--no-pack", "--no-route", "--sdf", "wires.sdf")

    def build(folder: Path) -> None:
        with activity(f"Placing {title}"):
            if pins:
                shutil.copyfile(pins, folder / pins.name)
            module = _run(netlist.read_text(), folder, *device, *pack)
            (folder / "nextpnr.log").rename(folder / "pack.log")
            place(module)
            express.keep_open_pins(module)
            for name, cell in _run(_design(module), folder, *device, *finish)["cells"].items():
                if cell["type"] == "TRELLIS_IO":
                    module["cells"][name]["attributes"]["BEL"] = cell["attributes"]["NEXTPNR_BEL"]
            (folder / "placed.json").write_text(_design(module))
            (folder / "routes.json").write_text(json.dumps([[], {}, {}]))

    settings = find_tool("nextpnr-ecp5").identity, *device, *pack
    files = netlist, *([pins] if pins else []), Path(__file__).parent
    return cached("fpga-placed", [*settings, *files], build)


def _routed(placed: Path, previous: Path, device: Sequence[str], title: str) -> Path:
    """One pass. routes.json has the late pins so far, their express routes, and all routes."""
    ecppack, route = find_tool("ecppack"), (*device, "--no-pack")
    outputs = ("--sdf", "wires.sdf", "--textcfg", "routed.config")

    def build(folder: Path) -> None:
        with activity(f"Routing {title}"):
            (module,) = json.loads((placed / "placed.json").read_text())["modules"].values()
            sinks, quick, routes = json.loads((previous / "routes.json").read_text())
            cells = (placed / "packed.sdf").read_text()
            latest = delays.latest_wires(cells, (previous / "wires.sdf").read_text(), _LATE_SHARE)
            sinks = {*map(tuple, sinks), *latest}
            late = _design(express.alone(module, sinks, quick))
            quick = express.routes_of(_run(late, folder, *route))
            whole = _design(express.around(module, quick, routes))
            routes = express.routes_of(_run(whole, folder, *route, *outputs))
            express.require_sound_carries(module, routes)
            (folder / "routes.json").write_text(json.dumps([sorted(sinks), quick, routes]))
            ecppack.run("--compress", "routed.config", "bitstream.bit", cwd=folder)
            longest = delays.longest_path(cells, (folder / "wires.sdf").read_text())
            (folder / "path.json").write_text(json.dumps(longest, indent=0))

    return cached("routed", [ecppack.identity, previous.name], build)  # that name is a digest


def _design(module: Module) -> str:
    return json.dumps({"modules": {"top": module}})


def _run(design: str, folder: Path, *options: str) -> Module:
    """In the folder, since a WebAssembly build cannot reach every other."""
    given, written = folder / "given.json", folder / "written.json"
    given.write_text(design)
    files = ("--json", given.name, "--write", written.name)
    find_tool("nextpnr-ecp5").run(*_OPTIONS, *options, *files, cwd=folder)
    modules: dict[str, Module] = json.loads(written.read_text())["modules"]
    (module,) = modules.values()
    given.unlink()
    written.unlink()
    return module

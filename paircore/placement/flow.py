"""Floorplan, place, buffer and repair a mapped design, and report its clock after wires."""

import json
import shutil
import tempfile
from dataclasses import asdict, dataclass
from importlib.metadata import version
from importlib.util import find_spec
from math import inf
from pathlib import Path

from paircore.errors import ToolError
from paircore.placement import handoff, placer, repair, timing, trees, wires
from paircore.placement.die import Die
from paircore.placement.floorplan import floorplan
from paircore.placement.technology import Outlines
from paircore.synthesis import asic
from paircore.synthesis.library import Library
from paircore.synthesis.models import cell_models
from paircore.synthesis.netlist import ONE, ZERO, Netlist
from paircore.synthesis.timing import Timer
from paircore.toolchain.cache import cached
from paircore.toolchain.progress import activity
from paircore.toolchain.tools import find_tool
from paircore.toolchain.usage import metered

FILES = {
    "placed_netlist": "placed.v",
    "placed_def": "placed.def",
    "placed_sdc": "placed.sdc",
    "placed_spef": timing.SPEF,
    "placed_cell_models": "placed_cells.sv",
    "placed_picture": "placed.png",
}

_AIM = 1.2  # the period to repair towards, against the one before layout
_REPAIRS, _PADDINGS = 7, 4  # rounds
_STALLED_NS = 0.005
_TOLERATED = 0.3  # of the worst lateness: a net that is less late is left alone in that round
_URGENCY, _SPARE = 4, 0.35  # the latest net's weight, against one with this much of a period spare


@dataclass(frozen=True)
class Placed:
    mhz_placed: float  # typical corner, estimated wires, IHP's margins, ideal clock
    kge_placed: float  # with repair buffers, tie cells, hold padding and a clock tree's buffers
    die_mm2: float
    wire_mm: float
    utilisation: float
    placed_critical_path: str

    @staticmethod
    def load(folder: Path) -> "Placed":
        return Placed(**json.loads((folder / "placed.json").read_text()))


def require_tools() -> None:
    """Before the slow steps."""
    placer.coloquinte()
    if not find_spec("matplotlib"):
        raise ToolError("--placed needs Matplotlib: `pip install 'paircore[place]'`")


def placed(mapped: Path, library: Library, outlines: Outlines) -> Path:
    """The cached folder of FILES for a folder from `asic.synthesise`."""

    def build(folder: Path) -> None:
        with activity("Placing the design"), metered(folder):
            place(mapped, library, outlines, folder)

    recipes = (Path(__file__).parent, Path(asic.__file__).parent)
    inputs = (mapped / "netlist.json", mapped / "report.json", library.typical, *library.macros)
    tools = (version("coloquinte"), find_tool("sta").identity)
    return cached("placed", [*tools, *recipes, *inputs, *outlines.files], build)


def place(mapped: Path, library: Library, outlines: Outlines, folder: Path) -> Placed:
    def netlist() -> Netlist:
        return Netlist.load(mapped / "netlist.json", library.cells)

    with tempfile.TemporaryDirectory(prefix="paircore-") as scratch:
        aim = round(_AIM * 1000 / asic.Report.load(mapped).mhz, 3)
        timer = Timer(library, aim, Path(scratch))
        die = _buffered(netlist(), library, outlines, timer)
        die, slacks = _repaired(die, timer)
        # The ports' share of the period grows with it, so the figure is taken at its own period.
        timer = Timer(library, round(aim - slacks.worst, 3), Path(scratch))
        slacks = timing.measure(die, timer)
        _write(die, timer, folder)

    die.require_legal()
    report = Placed(
        mhz_placed=round(1000 / (timer.period_ns - min(slacks.worst, 0)), 1),
        kge_placed=round(die.netlist.area / library.nand.area / 1000, 3),
        die_mm2=round(die.size[0] * die.size[1] / 1e6, 4),
        wire_mm=round(sum(wires.net_length(die, pins) for pins in die.nets().values()) / 1000, 1),
        utilisation=round(die.utilisation, 3),
        placed_critical_path=slacks.critical_path,
    )
    trees.require_same_logic(netlist(), die.netlist, library)
    (folder / "placed.json").write_text(json.dumps(asdict(report), indent=1) + "\n")
    return report


def _weights(netlist: Netlist, timer: Timer) -> dict[int, float]:
    """A net weighs more the later it is without wires, and the more that wire slows its driver."""
    slacks, usual = timer.net_slacks(netlist), timer.library.nand.ns_per_load
    worst, weights = min(slacks.values()), {}
    for net, driver in netlist.drivers().items():
        lateness = max(1 - (slacks.get(net, inf) - worst) / (_SPARE * timer.period_ns), 0)
        weakness = min(driver.cell.ns_per_load / usual / 2, 1)
        weights[net] = 1 + (_URGENCY - 1) * lateness**2 * weakness
    return weights


def _buffered(netlist: Netlist, library: Library, outlines: Outlines, timer: Timer) -> Die:
    weights = _weights(netlist, timer)
    trees.remove_buffers(netlist, library)
    die = floorplan(netlist, library, outlines)
    unplaced = {ZERO, ONE, *trees.clock_nets(netlist, library)}
    nets = {net: pins for net, pins in die.nets().items() if net not in unplaced and len(pins) > 1}
    placer.spread(die, nets, weights)
    trees.build_trees(die)
    placer.legalise(die)
    return die


def _repaired(die: Die, timer: Timer) -> tuple[Die, timing.Slacks]:
    """The quickest die that meets its hold times. A round that only pads may be needed last."""
    best: tuple[Die, timing.Slacks] | None = None
    for done in range(_REPAIRS + _PADDINGS):
        slacks = timing.measure(die, timer)
        if slacks.hold >= 0:
            gain = slacks.worst - best[1].worst if best else inf
            if gain > 0:
                best = die.copy(), slacks
            if done >= _REPAIRS or slacks.worst >= 0 or abs(gain) < _STALLED_NS:
                break
        repair.pad_holds(die, slacks)
        if done < _REPAIRS:
            repair.hurry(die, slacks, late=slacks.worst * _TOLERATED)
        placer.legalise(die)
    if best is None:
        raise ToolError("a macro's input still changes before its hold time, despite padding")
    return best


def _write(die: Die, timer: Timer, folder: Path) -> None:
    """The netlist, the constraints and the wires are the very ones that were timed."""
    sdc = (timer.scratch / "constraints.sdc").read_text() + timing.margins(die)
    (folder / FILES["placed_sdc"]).write_text(sdc)
    (folder / FILES["placed_def"]).write_text(handoff.def_text(die))
    models = cell_models(instance.cell for instance in die.netlist.instances)
    (folder / FILES["placed_cell_models"]).write_text(models)
    shutil.copyfile(timer.scratch / "netlist.v", folder / FILES["placed_netlist"])
    shutil.copyfile(timer.scratch / timing.SPEF, folder / FILES["placed_spef"])
    handoff.draw(die, folder / FILES["placed_picture"])

"""Checks the placer's estimates of wire against qrouter, on one real block of the core."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from statistics import quantiles

from paircore.errors import ToolError
from paircore.placement import flow, technology
from paircore.synthesis import asic, pdk
from paircore.synthesis.core import target_mhz
from paircore.targets.choice import configure
from paircore.toolchain.sources import DEFAULT_TOP, TOPS
from paircore.toolchain.tools import find_tool

BLOCK = "pc_issue"  # the issue logic and its scoreboard
_LONG_UM = 20  # on a shorter net, reaching the pins outweighs the distance between them
_NET = re.compile(r"\*D_NET (\S+) (\S+)\n.*?\*END", re.S)
_ROUTE = """\
read_lef sg13g2_tech.lef
read_lef sg13g2_stdcell.lef
layers 5
vdd VDD
gnd VSS
read_def placed.def
qrouter::standard_route routed.def false
quit
"""


def megahertz(folder: Path, top: str, libraries: Iterable[Path], spef: str) -> float:
    """From the hand-off files alone, as another flow would read them."""
    script = [
        *(f"read_liberty {{{path}}}" for path in libraries),
        f"read_verilog placed.v; link_design {top}; source placed.sdc; set sta_crpr_enabled 0",
        f"read_spef {spef}",
        'puts "period [expr {[[lindex [all_clocks] 0] period] - [sta::worst_slack_cmd max]}]"',
    ]
    (folder / "check.tcl").write_text("\n".join([*script, ""]))
    log = find_tool("sta").run("-no_init", "-no_splash", "-exit", "check.tcl", cwd=folder)
    (seconds,) = re.findall(r"^period (\S+)", log, re.M)
    return round(1e-6 / float(seconds), 1)


def routed_lengths(text: str) -> dict[str, float]:
    """Of each net of a DEF file that has a route, in micrometres."""
    lengths: dict[str, float] = {}
    for name, body in re.findall(r"^- (\S+)(.*?);", text.partition("\nNETS")[2], re.S | re.M):
        for path in re.findall(r"(?:ROUTED|NEW) \w+([^\n]*)", body):
            points: list[tuple[int, int]] = []
            for x, y in re.findall(r"\( (\S+) (\S+) \)", path):  # * repeats the one before
                points.append(
                    (points[-1][0] if x == "*" else int(x), points[-1][1] if y == "*" else int(y))
                )
            steps = (abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(points))
            lengths[name] = lengths.get(name, 0.0) + sum(steps) / 1000
    return lengths


def stretched(spef: str, ratios: Mapping[str, float]) -> str:
    def net(found: re.Match[str]) -> str:
        ratio = ratios[found[1]]
        return re.sub(r"\d+\.\d+$", lambda x: f"{float(x[0]) * ratio:.7f}", found[0], flags=re.M)

    return _NET.sub(net, spef)


def compare(folder: Path) -> dict[str, float]:
    router = find_tool("qrouter", "install Debian's qrouter")
    machine, library, outlines = configure("bn258"), pdk.sg13g2(), technology.sg13g2_outlines()
    sources = [folder / name for name in TOPS[DEFAULT_TOP].write(machine, folder)]
    asic.synthesise(sources, BLOCK, folder / "mapped", library, 1000 / target_mhz(machine))
    placed = flow.place(folder / "mapped", library, outlines, folder)

    (cells,) = (path for path in outlines.files if "stdcell" in path.name)
    for path in (cells, cells.with_name("sg13g2_tech.lef")):
        shutil.copyfile(path, folder / path.name)
    (folder / "route.tcl").write_text(_ROUTE)
    router.run("-nog", "-noc", "-s", "route.tcl", cwd=folder)

    spef = (folder / "placed.spef").read_text()
    estimated = {name: float(load) / technology.PF_PER_UM for name, load in _NET.findall(spef)}
    routed = routed_lengths((folder / "routed.def").read_text())
    if missing := estimated.keys() - routed.keys():
        raise ToolError(f"qrouter left {len(missing)} of {len(estimated)} nets without a route")
    ratios = {name: routed[name] / (length or 1) for name, length in estimated.items()}
    (folder / "routed.spef").write_text(stretched(spef, ratios))
    errors = [abs(ratio - 1) for name, ratio in ratios.items() if estimated[name] > _LONG_UM]
    return {
        "nets": len(estimated),
        "utilisation_percent": round(100 * placed.utilisation),
        "estimated_mm": round(sum(estimated.values()) / 1000, 1),
        "routed_mm": round(sum(routed.values()) / 1000, 1),
        "median_error_percent": round(100 * quantiles(errors, n=10)[4]),
        "ninth_decile_error_percent": round(100 * quantiles(errors, n=10)[8]),
        "estimated_mhz": megahertz(folder, BLOCK, [library.typical], "placed.spef"),
        "routed_mhz": megahertz(folder, BLOCK, [library.typical], "routed.spef"),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="paircore-") as scratch:
        print(json.dumps(compare(Path(scratch)), indent=1))

"""The placement flow on a small design, with a toy library and with the real one."""

import re
import sys
from collections import defaultdict

import pytest

import paircore
from paircore.errors import InputError, MismatchError, ToolError
from paircore.placement import flow, placer, technology, trees, wires
from paircore.placement.floorplan import floorplan
from paircore.placement.technology import ROW, SITE, Outline, Outlines
from paircore.synthesis.asic import Report
from paircore.synthesis.netlist import Netlist
from tests.support.small_design import beside_the_rtl, synthesised
from tests.support.synthesis import RICH, require, sg13g2, toy_library
from verification import routing


def toy_outlines(library):
    def outline(cell):
        width, pins = round(cell.area / ROW / SITE) * SITE, [*cell.inputs, *cell.outputs]
        return Outline(
            width, ROW, {x: (width * i / len(pins), ROW / 3) for i, x in enumerate(pins)}
        )

    return Outlines((), {name: outline(cell) for name, cell in library.cells.items()})


@pytest.fixture(scope="module", params=["toy", "sg13g2"])
def design(request, tmp_path_factory):
    """The arguments of `flow.place`, but for its folder."""
    require("yosys", "sta")
    pytest.importorskip("coloquinte_pybind")
    folder, is_toy = tmp_path_factory.mktemp("design"), request.param == "toy"
    library = toy_library(folder, RICH) if is_toy else sg13g2()
    synthesised(folder, library)
    return (
        folder / "out",
        library,
        toy_outlines(library) if is_toy else technology.sg13g2_outlines(),
    )


@pytest.fixture(scope="module")
def placed(design, tmp_path_factory):
    folder = tmp_path_factory.mktemp("placed")
    return flow.place(*design, folder), folder


def netlist_of(design):
    mapped, library, _ = design
    return Netlist.load(mapped / "netlist.json", library.cells)


def unbuffered_die(design):
    netlist, (_, library, outlines) = netlist_of(design), design
    trees.remove_buffers(netlist, library)
    die = floorplan(netlist, library, outlines)
    placer.spread(die, {net: pins for net, pins in die.nets().items() if len(pins) > 1}, {})
    placer.legalise(die)
    return die


def test_wires_and_margins_cost_time_and_area(design, placed):
    before, (after, _) = Report.load(design[0]), placed
    assert after.mhz_placed < before.mhz
    assert after.kge_placed > before.kge
    assert after.kge_placed * 1000 * design[1].nand.area == pytest.approx(
        after.utilisation * after.die_mm2 * 1e6, rel=0.02
    )


def test_the_hand_off_files_alone_give_the_reported_clock(design, placed):
    (report, folder), library = placed, design[1]
    libraries = [library.typical, *library.macros]
    timed = routing.megahertz(folder, "dut", libraries, "placed.spef")
    assert report.mhz_placed <= timed < 1.1 * report.mhz_placed
    spef = (folder / "placed.spef").read_text()
    (folder / "long.spef").write_text(routing.stretched(spef, defaultdict(lambda: 3)))
    assert routing.megahertz(folder, "dut", libraries, "long.spef") < 0.98 * timed
    assert "set_clock_uncertainty 0.25" in (folder / "placed.sdc").read_text()


def test_the_def_and_the_netlist_hold_the_same_cells(placed):
    folder = placed[1]
    in_def = re.findall(
        r"^- (\S+) (\S+) \+ (?:PLACED|FIXED)", (folder / "placed.def").read_text(), re.M
    )
    in_verilog = re.findall(r"^  (\S+) (\S+) \(\.", (folder / "placed.v").read_text(), re.M)
    assert in_def and in_def == [(name, cell) for cell, name in in_verilog]
    assert (folder / "placed.png").read_bytes().startswith(b"\x89PNG")


def test_the_placed_netlist_behaves_like_the_rtl(placed, tmp_path):
    require("verilator")
    text = "".join((placed[1] / name).read_text() for name in ("placed.v", "placed_cells.sv"))
    assert "agreed" in beside_the_rtl(text, tmp_path)


def test_a_second_run_is_the_same_and_prints_nothing(design, placed, tmp_path, capfd):
    assert flow.place(*design, tmp_path) == placed[0]
    assert (tmp_path / "placed.def").read_text() == (placed[1] / "placed.def").read_text()
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("fault", ["gate", "wire"])
def test_a_planted_change_of_logic_is_caught(design, fault):
    library, changed = design[1], netlist_of(design)
    trees.require_same_logic(netlist_of(design), netlist_of(design), library)
    nand = next(x for x in changed.instances if library.roles.get(x.cell) == "nand")
    if fault == "gate":
        nand.cell = library.gates["nor"][0].cell
    else:
        nand.pins["A"] = nand.pins["B"]
    with pytest.raises(MismatchError, match="changed the logic"):
        trees.require_same_logic(netlist_of(design), changed, library)


def test_an_illegal_placement_is_an_error(design):
    die = unbuffered_die(design)
    die.require_legal()
    first, *_, second = (x for x in die.netlist.instances if not die.is_macro(x))
    x, y = die.corners[first]
    slips = {"overlaps": die.corners[second], "off the grid": (x + 0.1, y), "outside": (-SITE, y)}
    for cause, corner in slips.items():
        die.corners[first] = corner
        with pytest.raises(ToolError, match=cause):
            die.require_legal()


def test_a_design_that_does_not_fit_is_an_error(design):
    die = unbuffered_die(design)
    die.rows = 1
    with pytest.raises(ToolError, match="does not fit"):
        placer.legalise(die)


@pytest.mark.parametrize(
    ("points", "length"),
    [
        ([(0, 0), (3, 4)], 7),
        ([(0, 0), (10, 0), (5, 5)], 15),  # a Steiner point saves 5
        ([(0, 0), (10, 0), (20, 0), (30, 0)], 30),  # never less than the outline
        ([(1, 1), (1, 1), (1, 1)], 0),
    ],
)
def test_a_wire_is_as_long_as_its_steiner_tree(points, length):
    assert sum(span for *_, span in wires.segments(points)) == pytest.approx(length)
    assert wires.length(points) == pytest.approx(length)


def test_a_missing_placer_is_named_before_any_synthesis(monkeypatch):
    monkeypatch.setitem(sys.modules, "coloquinte_pybind", None)
    monkeypatch.setattr("paircore.api.synthesis.compiled", pytest.fail)
    with pytest.raises(ToolError, match=r"pip install 'paircore\[place\]'"):
        paircore.synth(placed=True)


@pytest.mark.parametrize("choices", [{"target": "ecp5"}, {"liberty": __file__}])
def test_only_sg13g2_is_placed(choices):
    with pytest.raises(InputError, match="--placed is for sg13g2"):
        paircore.synth(placed=True, **choices)


@pytest.mark.slow
def test_the_estimates_are_near_what_a_router_gives(tmp_path):
    sg13g2()
    require("yosys", "sta", "qrouter")
    found = routing.compare(tmp_path)
    assert found["routed_mm"] == pytest.approx(found["estimated_mm"], rel=0.15)
    assert found["routed_mhz"] == pytest.approx(found["estimated_mhz"], rel=0.05)

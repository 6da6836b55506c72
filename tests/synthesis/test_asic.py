"""The whole ASIC flow, on a small design whose netlist then runs beside its RTL."""

import pytest

from paircore.errors import InputError
from paircore.synthesis import sram
from paircore.synthesis.asic import Report, synthesise
from paircore.synthesis.library import Library
from paircore.synthesis.models import cell_models
from paircore.synthesis.netlist import ZERO, Instance, Netlist
from paircore.synthesis.timing import Timer
from tests.support.small_design import beside_the_rtl, printed_by, synthesised
from tests.support.synthesis import RICH, require, sg13g2, toy_library


@pytest.mark.parametrize("target", ["toy", "sg13g2"])
def test_the_netlist_meets_its_clock_and_behaves_like_the_rtl(tmp_path, target):
    require("yosys", "sta", "verilator")
    awkward = tmp_path / 'my "work"; [a] $b {c'
    awkward.mkdir()
    library = toy_library(awkward, RICH) if target == "toy" else sg13g2()
    out, report = awkward / "out", synthesised(awkward, library)

    assert report == Report.load(out)
    assert report.mhz >= 1000 / 4.5
    assert report.blocks.keys() >= {"u_mac", "u_single", "u_dual"}
    assert "u_mac/y_o" in report.register_slacks_ns
    if target == "sg13g2":
        assert sum(report.macros.values()) == 3
        assert report.kinds["clock gates"] > 0
        assert max(report.mhz_slow, report.mhz_wire_load) < report.mhz
    else:
        assert not report.macros

    mapped = (out / "netlist.v").read_text() + (out / "cells.sv").read_text()
    assert "agreed" in beside_the_rtl(mapped, tmp_path)


@pytest.mark.parametrize(
    ("shape", "period_ns", "row", "banks"),
    [
        ((138, 256, 1, True), 4.4, ["1P_256x48"] * 3, 1),
        ((57, 2048, 1, True), 10, ["1P_2048x64"], 1),
        ((57, 2048, 1, True), 4.44, ["1P_512x64"], 4),
        ((57, 2048, 1, True), 1, ["1P_256x64"], 8),
        ((32, 2048, 2, False), 10, ["2P_1024x32"], 2),
    ],
)
def test_tiling_finds_the_least_area_that_meets_the_period(shape, period_ns, row, banks):
    tiling = sram.tile(sram.Shape(*shape), sg13g2().macro_files, period_ns)
    assert ["_".join(macro.name.split("_")[2:4]) for macro in tiling.row] == row
    assert tiling.banks == banks


@pytest.mark.parametrize(("area", "model"), [(5000, "1k"), (1e6, "200k"), (1e8, "500k")])
def test_the_wire_load_model_is_the_one_for_the_area(area, model):
    assert sg13g2().standard.wire_load(area) == model


def test_the_slow_corner_has_slow_macros(tmp_path):
    require("sta")
    library = sg13g2()
    macro = next(iter(library.macro_files))
    pins = dict.fromkeys(macro.inputs, ZERO) | {"A_CLK": 2}
    pins |= {pin: net for net, pin in enumerate(macro.outputs, start=3)}
    netlist = Netlist("ram", {"clk_i": [2]}, {"y_o": [3]}, [Instance(macro, pins, "", "u_ram")])
    timing = Timer(library, 10, tmp_path).sign_off(netlist)
    assert timing.slow_slack < timing.slack - 0.5


BANKED_BENCH = """
module bench;
  logic clk = 0, write = 0, read = 0;
  logic [9:0] at = 0;
  logic [11:0] single, dual;
  pc_ram #(12, 1024, 1, 1) u_single(clk, read, at, single, write, at, 12'(7 * at));
  pc_ram #(12, 1024, 1, 0) u_dual(clk, read, at, dual, write, at, 12'(7 * at));
  initial begin
    for (int n = 0; n < 2048; n++) begin
      {read, write, at} = {n >= 1024, n < 1024, 10'(n * 301)};
      #1 clk = 1;
      #1 clk = 0;
      if (read && {single, dual} !== {2{12'(7 * at)}}) $fatal(1, "word %0d", at);
    end
    $display("agreed");
    $finish;
  end
endmodule
"""


def test_every_word_of_a_banked_ram_has_a_place_of_its_own(tmp_path):
    require("verilator")
    shapes = (sram.Shape(12, 1024, 1, shared) for shared in (True, False))
    tilings = {shape: sram.tile(shape, sg13g2().macro_files, 1) for shape in shapes}
    assert all(tiling.banks > 1 for tiling in tilings.values())
    models = cell_models(macro for tiling in tilings.values() for macro in tiling.row)
    assert "agreed" in printed_by(sram.wrapper(tilings) + models + BANKED_BENCH, tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("hello", "no library group"), ("library(x) {", "braces"), ("library(x) {}", "no cell")],
)
def test_a_bad_liberty_file_is_refused(tmp_path, text, cause):
    (tmp_path / "bad.lib").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.lib.*{cause}"):
        synthesise([], "dut", tmp_path, Library(tmp_path / "bad.lib"), 5.0)

"""The FPGA flows, on toys and on the core."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from paircore import synth
from paircore.errors import InputError
from paircore.synthesis import fpga
from paircore.toolchain.tools import find_tool
from tests.support.configurations import SIZES
from tests.support.synthesis import require

TOY = """
module toy (input logic clk_i, input logic [9:0] a_i, b_i, output logic [19:0] y_o);
  logic [9:0] words[1024], word;
  always_ff @(posedge clk_i) begin
    words[a_i] <= b_i;
    word <= words[b_i];
    y_o <= 20'(word) * 20'(a_i) + y_o * 20'd857;
  end
endmodule
"""
PRODUCTS = """
module products (input [5:0] a, b, output [23:0] u, v, w, x, y, dense, output [3:0] z);
  assign u = a * 10'd857;
  assign v = 8'd255 * a;
  assign w = $signed(a) * -11'sd857;
  assign x = 4'sb1000 * $signed(a);
  assign y = a * b;
  assign z = $signed(a) * 11'sd455;
  assign dense = a * 24'h555555;
endmodule
"""
BLINK = """
module blink (input logic clk_i, output logic led_o);
  logic [23:0] count;
  always_ff @(posedge clk_i) count <= count + 1;
  assign led_o = count[23];
endmodule
"""
ECP5_PREAMBLE = b"\xff\xff\xbd\xb3"


@pytest.fixture
def toy(tmp_path):
    require("yosys", "nextpnr-ecp5")
    (tmp_path / "toy.sv").write_text(TOY)
    return lambda target: fpga.implement([tmp_path / "toy.sv"], "toy", target, "the toy")


def test_shifts_and_additions_equal_the_constant_products(tmp_path):
    require("yosys")
    shutil.copy(Path(fpga.__file__).with_name("constant_mul.v"), tmp_path)
    (tmp_path / "products.v").write_text(PRODUCTS)
    script = (
        "read_verilog products.v; wreduce; copy products mapped",
        "techmap -map constant_mul.v mapped; select -assert-count 2 mapped/t:$mul",
        "miter -equiv -flatten -make_assert products mapped miter",
        "sat -verify -prove-asserts miter",
    )
    assert "SUCCESS" in find_tool("yosys").run("-p", "; ".join(script), cwd=tmp_path)


def test_a_design_too_large_is_counted_and_not_routed(toy, monkeypatch):
    small = replace(fpga.FAMILIES["ecp5"], capacity={"dsps": 0, "brams": 1})
    monkeypatch.setitem(fpga.FAMILIES, "ecp5", small)
    report = toy("ecp5")
    assert (report.dsps, report.brams, report.mhz, report.bitstream) == (1, 1, None, None)
    assert report.misfit == "the toy does not fit the LFE5U-85F-8BG381: it needs 1 DSPs of 0"


def test_an_unknown_fpga_is_refused():
    with pytest.raises(InputError, match="choose from ecp5, xc7"):
        fpga.implement([], "toy", "ice40", "the toy")


@pytest.mark.slow
def test_a_toy_is_counted_for_the_xc7(toy):
    report = toy("xc7")
    assert (report.dsps, report.brams, report.bitstream, report.misfit) == (1, 1, None, None)


@pytest.mark.slow
def test_a_toy_becomes_a_bitstream(toy):
    report = toy("ecp5")
    assert report.mhz > 50
    assert ECP5_PREAMBLE in report.bitstream.read_bytes()[:100]


@pytest.mark.slow
def test_a_boards_pins_outlast_the_placer(tmp_path):
    require("yosys", "nextpnr-ecp5")
    source, pins = tmp_path / "blink.sv", tmp_path / "blink.lpf"
    source.write_text(BLINK)
    pins.write_text('LOCATE COMP "clk_i" SITE "G2";\nLOCATE COMP "led_o" SITE "B2";\n')
    report = fpga.implement([source], "blink", "ecp5", "the blinker", pins)
    pack = report.placed.with_name("pack.log").read_text()
    route = report.bitstream.with_name("nextpnr.log").read_text()
    x, y = re.search(r"'led_o\$tr_io' constrained to Bel 'X(\d+)/Y(\d+)/", pack).groups()
    assert re.search(rf"-> \({x},{y}\)\n.*Sink led_o\$tr_io", route)


@pytest.mark.slow
@pytest.mark.parametrize(("profile", "least_mhz"), [("compact", 50), ("fast", 42)])
def test_the_core_is_routed_on_the_ecp5(profile, least_mhz):
    require("yosys", "nextpnr-ecp5")
    result = synth("ecp5", profile=profile)
    assert min(result.figures[key] for key in ("dsps", "brams")) > 0
    assert result.mhz >= least_mhz and result.figures["netlist_check"]["caught"]
    assert ECP5_PREAMBLE in result.files["bitstream"].read_bytes()[:100]


@pytest.mark.slow
def test_the_fpga_profile_is_routed_on_bls12_381():
    require("yosys", "nextpnr-ecp5")
    result = synth(curve="bls12-381", profile="fpga", target="ecp5")
    assert result.mhz >= 75
    assert result.microseconds <= 1500 and result.figures["netlist_check"]["caught"]


@pytest.mark.slow
@pytest.mark.parametrize("profile", [*SIZES, "fpga"])
def test_the_core_is_counted_for_the_xc7(profile):
    require("yosys")
    figures = synth("xc7", profile=profile).figures
    assert min(figures[key] for key in ("luts", "ffs", "dsps", "brams")) > 0
    assert figures["mhz"] is None and figures["netlist_check"]["caught"]

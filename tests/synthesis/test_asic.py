"""The whole ASIC flow, on a small design whose netlist then runs beside its RTL."""

import subprocess

import pytest

from paircore.errors import InputError
from paircore.synthesis import sram
from paircore.synthesis.asic import Report, synthesise
from paircore.synthesis.library import Library
from paircore.toolchain.tools import find_tool
from tests.support.synthesis import RICH, require, sg13g2, toy_library

RAM = """
module pc_ram #(parameter int Width = 1, Depth = 2, ReadPorts = 1, parameter bit SharedPort = 0) (
  input logic clk_i, input logic [ReadPorts-1:0] read_i,
  input logic [ReadPorts-1:0][$clog2(Depth)-1:0] read_addr_i,
  output logic [ReadPorts-1:0][Width-1:0] read_data_o, input logic write_i,
  input logic [$clog2(Depth)-1:0] write_addr_i, input logic [Width-1:0] write_data_i);
  logic [Width-1:0] words[Depth];
  always_ff @(posedge clk_i) begin
    if (write_i) words[write_addr_i] <= write_data_i;
    for (int p = 0; p < ReadPorts; p++) if (read_i[p]) read_data_o[p] <= words[read_addr_i[p]];
  end
endmodule
"""
DESIGN = """
module mac(input logic clk_i, en_i, input logic signed [5:0] a_i, b_i, output logic [11:0] y_o);
  always_ff @(posedge clk_i) if (en_i) y_o <= 12'(a_i * b_i) + (y_o >> 4);
endmodule
module NAME(input logic clk_i, input logic [31:0] x_i, output logic [47:0] y_o);
  logic [5:0] rom[4], constant_q;
  initial $readmemh("rom.hex", rom);
  always_ff @(posedge clk_i) constant_q <= rom[x_i[1:0]];
  mac u_mac(clk_i, x_i[2], constant_q, x_i[8:3], y_o[11:0]);
  pc_ram #(12, 4, 1, 1) u_single(
    clk_i, x_i[9] & !x_i[10], x_i[12:11], y_o[23:12], x_i[10], x_i[14:13], y_o[11:0]);
  pc_ram #(12, 2, 2, 0) u_dual(
    clk_i, x_i[16:15] & (x_i[18:17] ^ {2{x_i[20]}}), x_i[18:17], y_o[47:24],
    x_i[19], x_i[20], y_o[23:12]);
endmodule
"""
BENCH = """
module bench;
  logic clk = 0;
  logic [31:0] x = 0;
  logic [47:0] expected, got;
  reference u_reference(.clk_i(clk), .x_i(x), .y_o(expected));
  dut u_dut(.clk_i(clk), .x_i(x), .y_o(got));
  always @(posedge clk) x <= $urandom;
  initial begin
    for (int cycle = 0; cycle < 2000; cycle++) begin
      #1 clk = 1;
      #1 clk = 0;
      if (cycle > 500 && got !== expected) $fatal(1, "cycle %0d: %h, not %h", cycle, got, expected);
    end
    $display("agreed");
    $finish;
  end
endmodule
"""


@pytest.mark.parametrize("target", ["toy", "sg13g2"])
def test_the_netlist_meets_its_clock_and_behaves_like_the_rtl(tmp_path, target):
    require("yosys", "sta", "verilator")
    awkward = tmp_path / 'my "work"; [a] $b {c'
    awkward.mkdir()
    library = toy_library(awkward, RICH) if target == "toy" else sg13g2()
    files = {"pc_ram.sv": RAM, "my top.sv": DESIGN.replace("NAME", "dut"), "rom.hex": "3 2a 1f 20"}
    for name, text in files.items():
        (awkward / name).write_text(text)
    out = awkward / "out"
    report = synthesise([awkward / name for name in files], "dut", out, library, 4.5)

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
    (tmp_path / "all.sv").write_text(RAM + DESIGN.replace("NAME", "reference") + BENCH + mapped)
    (tmp_path / "rom.hex").write_text(files["rom.hex"])
    options = ("--binary", "-Wno-fatal", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0")
    find_tool("verilator").run(*options, "--top-module", "bench", "all.sv", cwd=tmp_path)
    run = subprocess.run(["obj_dir/Vbench"], cwd=tmp_path, capture_output=True, text=True)
    assert "agreed" in run.stdout, run.stdout


def test_tiling_finds_the_least_area():
    macros = sg13g2().macro_files
    row = sram.tile(sram.Shape(138, 256, 1, True), macros)
    assert [macro.name for macro in row] == ["RM_IHPSG13_1P_256x48_c2_bm_bist"] * 3
    with pytest.raises(InputError, match="no two-port SRAM macro holds 2048 words"):
        sram.tile(sram.Shape(8, 2048, 2, False), macros)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("hello", "no library group"), ("library(x) {", "braces"), ("library(x) {}", "no cell")],
)
def test_a_bad_liberty_file_is_refused(tmp_path, text, cause):
    (tmp_path / "bad.lib").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.lib.*{cause}"):
        synthesise([], "dut", tmp_path, Library(tmp_path / "bad.lib"), 5.0)

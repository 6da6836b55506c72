"""A small design with arithmetic, a ROM and two RAMs, and a bench that runs a netlist beside it."""

import subprocess

from paircore.synthesis.asic import synthesise
from paircore.toolchain.tools import find_tool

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
ROM = "3 2a 1f 20"


def synthesised(folder, library):
    """Into folder/out."""
    files = {"pc_ram.sv": RAM, "my top.sv": DESIGN.replace("NAME", "dut"), "rom.hex": ROM}
    for name, text in files.items():
        (folder / name).write_text(text)
    return synthesise([folder / name for name in files], "dut", folder / "out", library, 4.5)


def beside_the_rtl(netlist, folder):
    """What the bench prints. `netlist` is Verilog, with the models of its cells."""
    (folder / "rom.hex").write_text(ROM)
    return printed_by(RAM + DESIGN.replace("NAME", "reference") + BENCH + netlist, folder)


def printed_by(verilog, folder):
    """Its top module is `bench`."""
    (folder / "all.sv").write_text(verilog)
    options = ("--binary", "-Wno-fatal", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0")
    find_tool("verilator").run(*options, "--top-module", "bench", "all.sv", cwd=folder)
    return subprocess.run(["obj_dir/Vbench"], cwd=folder, capture_output=True, text=True).stdout

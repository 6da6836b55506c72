"""A small design that takes a job as the core does, and that job."""

from paircore.targets.core import Job
from paircore.targets.testbench import Bench

# With the core's ports. It stores the products of 16 pairs of nibbles, and gives their running sum.
TOY_CORE = """
module paircore(
  input logic clk_i, rst_ni, start_i, entry_i, options_i, items_i, in_valid_i, out_ready_i,
  input logic [7:0] in_data_i, output logic [7:0] out_data_o,
  output logic busy_o, done_o, error_o, in_ready_o, out_valid_o);
  logic [5:0] step;
  logic [7:0] stored, sum;
  pc_ram #(8, 16, 1, 1) u_ram(clk_i, step[4], step[3:0], stored,
    in_ready_o && in_valid_i, step[3:0], 8'(in_data_i[7:4]) * in_data_i[3:0]);
  assign {in_ready_o, out_valid_o} = {busy_o && step < 16, busy_o && step > 16};
  assign {out_data_o, error_o} = {sum + stored, 1'b0};
  always_ff @(posedge clk_i) begin
    step <= busy_o ? step + 1 : 0;
    if (start_i || out_valid_o) sum <= start_i ? 0 : out_data_o;
  end
  always_ff @(RESET)
    if (!rst_ni) {busy_o, done_o} <= 0;
    else {busy_o, done_o} <= {start_i || busy_o && step != 32, busy_o && step == 32};
endmodule
"""
WORDS = [(73 * i * i + 41 * i + 255) % 256 for i in range(16)]
SUMS = [sum((word >> 4) * (word & 15) for word in WORDS[: i + 1]) % 256 for i in range(16)]
BENCH = Bench(Job(words=WORDS), SUMS, cycles=33, wipe_cycles=1)

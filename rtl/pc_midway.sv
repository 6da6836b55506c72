// The register between the normaliser's estimates and its subtraction, where words move whole.
//
// It is also the write-back register: what follows it takes no longer than the RAM takes to read.
// With several beats there is none, as the quotient is estimated a cycle ahead. A deep pipeline
// fills it in every cycle, with the next step's result, and has a write-back register besides.
module pc_midway
  import pc_config_pkg::*;
#(
  parameter int Width = 1
) (
  input  logic             clk_i,
  input  logic             write_i,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o,
  output logic             flipped_o
);
  if (Beats == 1) begin : g_register
    wire takes = write_i || DeepPipeline;

    always_ff @(posedge clk_i) if (takes) q_o <= d_i;

    pc_parity #(Width) u_parity (.clk_i, .enable_i(takes), .d_i, .q_i(q_o), .flipped_o);
  end else begin : g_wire
    assign {q_o, flipped_o} = {d_i, 1'b0};
    wire unused_control = ^{clk_i, write_i};
  end
endmodule

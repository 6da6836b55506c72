// A register that only a deep pipeline has: q_o is d_i a cycle later, or otherwise at once.
//
// It has no enable, so it holds nothing of its own, and the wipe clears it with its source.
module pc_stage
  import pc_config_pkg::*;
#(
  parameter int Width = 1
) (
  input  logic             clk_i,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o
);
  if (DeepPipeline) begin : g_register
    always_ff @(posedge clk_i) q_o <= d_i;
  end else begin : g_wire
    assign q_o = d_i;
    wire unused_clock = clk_i;
  end
endmodule

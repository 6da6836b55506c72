// A check bit for a register that steers the datapath. Only a hardened core has it.
//
// One wrong select can make a whole result zero, and a zero can take a pair out of a product.
module pc_parity
  import pc_config_pkg::*;
#(
  parameter int Width = 1
) (
  input  logic             clk_i,
  input  logic [Width-1:0] d_i,       // what the register takes at the next edge
  input  logic [Width-1:0] q_i,
  output logic             flipped_o  // it no longer holds what it took
);
  if (Hardened) begin : g_checked
    logic odd_q;

    always_ff @(posedge clk_i) odd_q <= ^d_i;
    assign flipped_o = odd_q != ^q_i;
  end else begin : g_trusted
    assign flipped_o = 1'b0;
    wire unused_register = ^{clk_i, d_i, q_i};
  end
endmodule

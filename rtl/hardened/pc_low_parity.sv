// A check bit for the lowest bits of each word of a data register. Only a hardened core has it.
//
// A flip adds a small error to a number, which a later check finds or which leaves a verdict false.
// But in polynomial form the number 1 is a single bit. A flip there gives zero, and a point whose z
// is zero passes for infinity. The lowest bits settle first, so their check costs no time.
module pc_low_parity
  import pc_config_pkg::*;
#(
  parameter int Width = 4,
  parameter int Words = 1
) (
  input  logic                        clk_i,
  input  logic                        enable_i,
  input  logic [Words-1:0][Width-1:0] d_i,
  input  logic [Words-1:0][Width-1:0] q_i,
  output logic                        flipped_o
);
  localparam logic [Words-1:0][Width-1:0] Low = {Words{Width'(4'b1111)}};  // for 1, 2, 4 and 8

  if (Hardened) begin : g_checked
    logic odd_q;

    always_ff @(posedge clk_i) if (enable_i) odd_q <= ^(d_i & Low);
    assign flipped_o = odd_q != ^(q_i & Low);
  end else begin : g_trusted
    assign flipped_o = 1'b0;
    wire unused_register = ^{clk_i, enable_i, d_i, q_i, Low};
  end
endmodule

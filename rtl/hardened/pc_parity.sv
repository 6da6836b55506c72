// Check bits for a register, or for several with the same input. Only a hardened core has them.
//
// A check bit covers 16 bits, as a deeper tree would lengthen every path.
// Synthesis merges bits that are always equal, and two of those cancel under one check bit. So
// neighbours go to different check bits, the sign has one more, and no select may be given twice.
module pc_parity
  import pc_config_pkg::*;
#(
  parameter int Width = 1,
  parameter int Count = 1
) (
  input  logic                        clk_i,
  input  logic [Count-1:0]            enable_i,  // which of them take d_i at the next edge
  input  logic            [Width-1:0] d_i,
  input  logic [Count-1:0][Width-1:0] q_i,
  output logic                        flipped_o  // one no longer holds what it took
);
  localparam int Covered = 16, Checks = (Width + Covered - 1) / Covered;

  function automatic logic [Checks:0] checks_of(logic [Width-1:0] word);
    logic [Covered*Checks-1:0] folded = (Covered * Checks)'(word);
    for (int half = Covered / 2; half > 0; half /= 2) folded ^= folded >> half * Checks;
    return {word[Width-1] ^ word[0], Checks'(folded)};
  endfunction

  if (Hardened) begin : g_checked
    logic [Count-1:0] flipped;

    for (genvar n = 0; n < Count; n++) begin : g_register
      logic [Checks:0] checks_q;

      always_ff @(posedge clk_i) if (enable_i[n]) checks_q <= checks_of(d_i);
      assign flipped[n] = checks_q != checks_of(q_i[n]);
    end

    assign flipped_o = flipped != '0;
  end else begin : g_trusted
    assign flipped_o = 1'b0;
    wire unused_register = ^{clk_i, enable_i, d_i, q_i};
  end
endmodule

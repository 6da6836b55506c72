// At most one fault after the reset: a flip of one of the bits, or one of the cores' own alerts.
// strikes.py joins `flips_o` to the flip-flops.
module one_strike #(
  parameter int Bits  = 1,
  parameter int Cores = 1
) (
  input  logic             clk_i,
  input  logic [15:0]      target_i,
  output logic             rst_no,
  output logic [Bits-1:0]  flips_o,
  output logic [Cores-1:0] upsets_o,
  output logic [3:0]       since_o    // bit n: the fault came n + 1 cycles ago
);
  logic awake_q = 1'b0, spent_q = 1'b0;

  assign rst_no = awake_q;
  assign {upsets_o, flips_o} = (Bits + Cores)'(awake_q && !spent_q) << target_i;

  wire strikes = {upsets_o, flips_o} != '0;

  always_ff @(posedge clk_i) begin
    awake_q <= 1'b1;
    spent_q <= spent_q || strikes;
    since_o <= awake_q ? {since_o[2:0], strikes} : '0;
  end
endmodule

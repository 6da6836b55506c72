// Divides by t, to within a few t: dividend = quotient * t + rest, a cycle after enable_i.
//
// The quotient is the dividend times a constant reciprocal, with each row cut short. The rest is
// small, so only its low bits are formed. paircore/machine/barrett.py bounds the error.
module pc_barrett_divider
  import pc_config_pkg::*;
(
  input  logic                            clk_i,
  input  logic                            enable_i,
  input  logic signed [MaxColumnBits-1:0] dividend_i,
  output logic signed [  BarrettBits-1:0] quotient_o,
  output logic signed [     RestBits-1:0] rest_o
);
  typedef logic signed [BarrettBits+GuardBits-1:0] estimate_t;
  typedef logic signed [RestBits-1:0] rest_t;

  estimate_t estimate;
  rest_t low_q;

  always_comb begin
    estimate = '0;
    for (int n = 0; n < BarrettRows; n++) begin
      automatic estimate_t row = estimate_t'(dividend_i >>> BarrettShifts[n]);
      estimate = BarrettSigns[n] < 0 ? estimate - row : estimate + row;
    end
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) {quotient_o, low_q} <= {estimate[GuardBits+:BarrettBits], rest_t'(dividend_i)};
  end

  assign rest_o = low_q - rest_t'(quotient_o) * rest_t'(Radix);
endmodule

// Divides by t, to within a few t: dividend = quotient * t + rest, a cycle after enable_i.
//
// The quotient is the dividend times a constant reciprocal, with each row cut short. The rest is
// small, so only its low bits are formed. paircore/machine/barrett.py bounds the error.
// A deep pipeline takes a cycle more, to hold sums of a few rows each. A wide core takes none.
module pc_barrett_divider
  import pc_config_pkg::*;
(
  input  logic                            clk_i,
  input  logic                            enable_i,
  input  logic signed [MaxColumnBits-1:0] dividend_i,
  output logic signed [  BarrettBits-1:0] quotient_o,
  output logic signed [     RestBits-1:0] rest_o,
  output logic                            flipped_o
);
  localparam int SumRows = DeepPipeline ? 8 : BarrettRows;
  localparam int Sums = (BarrettRows + SumRows - 1) / SumRows;
  typedef logic signed [BarrettBits+GuardBits-1:0] estimate_t;
  typedef logic signed [RestBits-1:0] rest_t;

  logic estimating;
  estimate_t [Sums-1:0] sums;
  estimate_t estimate;
  rest_t low, low_q;

  pc_stage #(1 + RestBits) u_low (
    .clk_i, .d_i({enable_i, rest_t'(dividend_i)}), .q_o({estimating, low})
  );

  for (genvar s = 0; s < Sums; s++) begin : g_sum
    estimate_t sum;

    always_comb begin
      sum = '0;
      for (int n = s * SumRows; n < (s + 1) * SumRows && n < BarrettRows; n++) begin
        automatic estimate_t row = estimate_t'(dividend_i >>> BarrettShifts[n]);
        sum = BarrettSigns[n] < 0 ? sum - row : sum + row;
      end
    end

    pc_stage #($bits(sum)) u_sum (.clk_i, .d_i(sum), .q_o(sums[s]));
  end

  always_comb begin
    estimate = sums[0];
    for (int s = 1; s < Sums; s++) estimate += sums[s];
  end

  wire [BarrettBits+RestBits-1:0] divided = {estimate[GuardBits+:BarrettBits], low};

  if (pc_pkg::Wide) begin : g_at_once
    assign {quotient_o, low_q, flipped_o} = {divided, 1'b0};
    wire unused_enable = estimating;
  end else begin : g_held
    always_ff @(posedge clk_i) if (estimating) {quotient_o, low_q} <= divided;

    pc_parity #($bits(divided)) u_parity (
      .clk_i, .enable_i(estimating), .d_i(divided), .q_i({quotient_o, low_q}), .flipped_o
    );
  end

  assign rest_o = low_q - rest_t'(quotient_o) * rest_t'(Radix);
endmodule

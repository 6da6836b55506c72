// pc_barrett_divider adds up the rows that it is given, and forms the rest modulo 2^RestBits.
//
// The rest is then exact if it is within its bound. On a toy, the solver shows that too. At full
// width it cannot, and tests/machine/test_hmm_bounds.py does so by interval arithmetic on the same rows.
module hmm_divider_proof
  import pc_config_pkg::*;
  import bounds_pkg::*;
#(
  parameter bit Whole = 1'b0
) (
  input logic                            clk_i,
  input logic signed [MaxColumnBits-1:0] dividend_i
);
  typedef logic signed [BarrettBits-1:0] quotient_t;

  quotient_t quotient_o, quotient_q;
  logic signed [RestBits-1:0] rest_o;

  pc_barrett_divider dut (.enable_i(1'b1), .flipped_o(), .*);

  logic first_q = 1'b1;
  exact_t dividend_q, rows[BarrettRows], signs[BarrettRows];

  wire exact_t dividend = exact_t'(dividend_i);

  for (genvar n = 0; n < BarrettRows; n++) begin : g_row
    assign rows[n]  = dividend >>> BarrettShifts[n];
    assign signs[n] = exact_t'(BarrettSigns[n]);
  end

  congruent_sum #(.Bits(BarrettBits + GuardBits), .Terms(BarrettRows)) u_estimate (
    .valid_i(first_q), .actual_i(dut.estimate), .terms_i(rows), .weights_i(signs)
  );

  always_ff @(posedge clk_i) begin
    {first_q, dividend_q} <= {1'b0, dividend};
    quotient_q <= quotient_t'(dut.estimate >>> GuardBits);
  end

  congruent_sum #(.Bits(RestBits), .Terms(2)) u_rest (
    .valid_i(!first_q), .actual_i(rest_o),
    .terms_i('{exact_t'(dut.low_q), exact_t'(quotient_o)}), .weights_i('{1, -Base})
  );

  always_comb begin
    assume (bounded(dividend, DividendBound[0]));
    assert (fits(RestBound[0], RestBits));
    if (!first_q) assert (quotient_o == quotient_q && dut.low_q == RestBits'(dividend_q));
    if (Whole && !first_q) begin
      assert (dividend_q == exact_t'(quotient_o) * Base + exact_t'(rest_o));
      assert (bounded(exact_t'(rest_o), RestBound[0]));
    end
    cover (!first_q && dividend_q == -DividendBound[0]);
  end
endmodule

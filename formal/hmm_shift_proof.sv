// pc_shift_reducer carries once between a part's columns, and takes the last Montgomery step.
// Both are exact, and within the derived bounds.
//
// The accumulator is cut out of the design, and holds any sum of two products within its bounds.
module hmm_shift_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
  import bounds_pkg::*;
(
  input logic              clk_i,
  input beat_t             beat_i,
  input part_t [Parts-1:0] parts_i
);
  localparam exact_t Power = exact_t'(1) << RadixBits;

  loose_t result_o;
  pc_shift_reducer dut (.flipped_o(), .*);

  logic first_q = 1'b1;

  always_ff @(posedge clk_i) first_q <= 1'b0;

  always_comb begin
    assert (Power + RadixOffset == Base);
    assert (dut.u_columns.beat_i == beat_i);
  end

  // Column k is low[k] + 2^m * high[k + 1], and 2^m is t - s.
  for (genvar part = 0; part < 3; part++) begin : g_part
    wire now = first_q && beat_i.phase == Phases'(1) << part / Parts;
    exact_t low[Inputs], high[Inputs+1], high_bound[Inputs+1];
    logic now_q = 1'b0;

    always_ff @(posedge clk_i) now_q <= now;

    assign {low[Inputs-1], high[0], high[Inputs], high_bound[0], high_bound[Inputs]} = '0;

    for (genvar k = 0; k < Coefs - 1; k++) begin : g_column
      localparam exact_t Bound = PartBound[part*(Coefs-1)+k];
      wire exact_t column = exact_t'($signed(parts_i[part%Parts][k]));

      assign low[k] = exact_t'(parts_i[part%Parts][k][RadixBits-1:0]);
      assign high[k+1] = column >>> RadixBits;
      assign high_bound[k+1] = (Bound >> RadixBits) + 1;

      always_comb if (now) assume (bounded(column, Bound));
    end

    for (genvar k = 0; k < Inputs; k++) begin : g_input
      typedef logic signed [InputBits[k]-1:0] input_t;
      input_t expected, expected_q;

      assign expected = input_t'(low[k]) - input_t'(high[k+1]) * input_t'(RadixOffset)
                      + input_t'(high[k]);

      termwise_sum #(.Bits(InputBits[k]), .Terms(3)) u_sum (
        .valid_i(now), .actual_i(expected),
        .terms_i('{low[k], high[k+1], high[k]}), .weights_i('{1, -RadixOffset, 1}),
        .term_bounds_i('{k < Coefs - 1 ? Power : 0, high_bound[k+1], high_bound[k]}),
        .bound_i(InputBound[part*Inputs+k])
      );

      always_ff @(posedge clk_i) expected_q <= expected;
      always_comb if (now_q) assert ($signed(dut.u_columns.inputs_i[part%Parts][k]) == expected_q);
    end
  end

  // The last step takes (low - s * carry) * Polynomial(t) away, which leaves carry * t in column 0.
  function automatic exact_t bound_of(int k);
    return 2 * ColumnBound[(Phases-1)*Columns+k];
  endfunction

  for (genvar k = 0; k < Columns; k++) begin : g_column
    wire exact_t column = exact_t'($signed(dut.columns[k]));
    always_comb assume (bounded(column, bound_of(k)));
  end

  wire exact_t low = exact_t'(dut.columns[0][RadixBits-1:0]);
  wire exact_t carry = g_column[0].column >>> RadixBits;

  for (genvar i = 0; i < Coefs; i++) begin : g_result
    localparam exact_t Factor = exact_t'(Polynomial[i+1]);

    termwise_sum #(.Bits(LooseBits[i]), .Terms(3)) u_sum (
      .valid_i(first_q), .actual_i(result_o[i][LooseBits[i]-1:0]),
      .terms_i('{g_column[i+1].column, low, carry}),
      .weights_i('{1, -Factor, RadixOffset * Factor + exact_t'(i == 0)}),
      .term_bounds_i('{bound_of(i + 1), Power, (bound_of(0) >> RadixBits) + 1}),
      .bound_i(2 * ProductBound[i])
    );
  end

  always_comb cover (g_part[2].now && g_column[0].column == -bound_of(0));
endmodule

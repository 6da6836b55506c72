// Any loose word comes out of pc_normaliser within the stored bounds, and with its value.
//
// Coefficient i gives up carry * t, which the next one gains as carry, and quotient times digit i
// of the modulus. Weighted by t^i, the carries cancel and leave a multiple of the modulus.
module hmm_normaliser_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import bounds_pkg::*;
(
  input logic                      clk_i,
  input writer_t                   unit_i,
  input loose_t [Writers-1:0][1:0] results_i
);
  localparam int Top = Coefs - 1;

  slice_t [Beats-1:0] slices;
  word_t stored;
  loose_t [Writers-1:0][1:0] results_q;
  loose_t [1:0] loose, earlier;

  writer_t unit_q;
  wire write_i = 1'b1;

  logic started_q = 1'b0;

  // The first cycle ends a step. A copy for each value of slice_i then shows the whole word at once.
  for (genvar slice = 0; slice < Beats; slice++) begin : g_slice
    wire slice_index_t slice_i = started_q ? slice_index_t'(slice) : '0;
    pc_normaliser dut (.stored_o(slices[slice]), .flipped_o(), .*);
  end

  always_ff @(posedge clk_i) {started_q, unit_q, results_q} <= {1'b1, unit_i, results_i};

  assign stored = slices;

  always_comb begin
    assume (unit_i < Writers);
    {loose, earlier} = {results_i[0], results_q[0]};
    for (int unit = 1; unit < Writers; unit++) begin
      if (unit_i == writer_t'(unit)) {loose, earlier} = {results_i[unit], results_q[unit]};
    end
    // A whole word follows its write by a cycle.
    for (int unit = 0; Beats == 1 && unit < Writers; unit++) begin
      if (unit == 0 || unit_q == writer_t'(unit)) {loose, earlier} = {2{results_q[unit]}};
    end
  end

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    wire settled = started_q && earlier[lane][Top] == loose[lane][Top];
    wire exact_t quotient = exact_t'(g_slice[0].dut.g_lane[lane].quotient);

    exact_t carries[Coefs+1];  // into each coefficient

    for (genvar i = 0; i <= Coefs; i++) begin : g_carry
      assign carries[i] = exact_t'(g_slice[0].dut.g_lane[lane].carries[i]);
    end

    for (genvar i = 0; i < Coefs; i++) begin : g_coef
      localparam exact_t Digit = exact_t'(ModulusDigits[i]);
      wire exact_t value = exact_t'($signed(loose[lane][i]));

      congruent_sum #(.Bits(CoefBits), .Terms(4)) u_stored (
        .valid_i(settled),
        .actual_i(stored[i][lane]),
        .terms_i('{value, carries[i+1], carries[i], quotient}),
        .weights_i('{1, -Base, 1, -Digit})
      );

      // One of those terms cancels most of the value, and the others are small.
      wire exact_t left = value - (i < Top ? carries[i+1] * Base : quotient * Digit);
      localparam total_t Others = CarryBound[i] + (i < Top ? scaled(FoldBound[0], Digit) : 0);

      always_comb begin
        assume (bounded(value, LooseBound[i]));
        assert (LeftBound[i] + Others <= StoredBound[i] && fits(StoredBound[i], CoefBits));
        if (settled) begin
          assert (bounded(left, LeftBound[i]));
          assert (bounded(carries[i], CarryBound[i]));
          assert (exact_t'(g_slice[i/SliceCoefs].dut.g_lane[lane].quotient) == quotient);
        end
        if (lane == 1) cover (settled && value == -LooseBound[i] && quotient != 0);
      end
    end

    always_comb if (settled) assert (bounded(quotient, FoldBound[0]) && carries[Coefs] == 0);
  end
endmodule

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
  localparam exact_t Power = exact_t'(1) << RadixBits;

  slice_t [Beats-1:0] slices;
  word_t stored;
  loose_t [Writers-1:0][1:0] results_q;
  loose_t [1:0] loose, earlier;

  // A copy for each value of slice_i shows the whole word at once.
  for (genvar slice = 0; slice < Beats; slice++) begin : g_slice
    pc_normaliser dut (.slice_i(slice_index_t'(slice)), .stored_o(slices[slice]), .*);
  end

  logic started_q = 1'b0;

  always_ff @(posedge clk_i) {started_q, results_q} <= {1'b1, results_i};

  assign stored = slices;

  always_comb begin
    assume (unit_i < Writers);
    {loose, earlier} = {results_i[0], results_q[0]};
    for (int unit = 1; unit < Writers; unit++) begin
      if (unit_i == writer_t'(unit)) {loose, earlier} = {results_i[unit], results_q[unit]};
    end
  end

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    wire settled = Beats == 1 || (started_q && earlier[lane][Top] == loose[lane][Top]);
    wire exact_t quotient = exact_t'(g_slice[0].dut.g_lane[lane].quotient);

    // The carry out of coefficient i is high[i + 1] + half[i + 1].
    exact_t high[Coefs+1], half[Coefs+1];

    assign high[0] = '0;
    assign half[0] = '0;

    for (genvar i = 0; i < Coefs; i++) begin : g_coef
      wire exact_t value = exact_t'($signed(loose[lane][i]));

      assign high[i+1] = i < Top ? value >>> RadixBits : 0;
      assign half[i+1] = exact_t'(i < Top && value[RadixBits-1]);

      exact_sum #(.Bits(CoefBits), .Terms(8)) u_stored (
        .valid_i(settled),
        .actual_i(stored[i][lane]),
        .terms_i('{value, high[i+1], half[i+1], high[i+1], half[i+1], high[i], half[i], quotient}),
        .weights_i('{1, -Power, -Power, -RadixOffset, -RadixOffset, 1, 1, -ModulusDigits[i]}),
        .bound_i(StoredBound[i])
      );

      always_comb begin
        assume (bounded(value, LooseBound[i]));
        if (settled) assert (exact_t'(g_slice[i/SliceCoefs].dut.g_lane[lane].quotient) == quotient);
        if (lane == 1) cover (settled && value == -LooseBound[i] && quotient != 0);
      end
    end
  end
endmodule

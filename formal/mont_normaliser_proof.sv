// Any loose integer comes out of pc_normaliser within the stored bound, less a multiple of p.
module mont_normaliser_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import bounds_pkg::*;
(
  input logic                      clk_i,
  input writer_t                   unit_i,
  input loose_t [Writers-1:0][1:0] results_i
);
  slice_t stored_o;
  loose_t [1:0] picked, loose;
  logic started_q = 1'b0;

  always_ff @(posedge clk_i) {started_q, loose} <= {1'b1, picked};

  pc_normaliser dut (.slice_i('0), .write_i(1'b1), .flipped_o(), .*);

  always_comb begin
    assume (unit_i < Writers);
    picked = results_i[0];
    for (int unit = 1; unit < Writers; unit++) begin
      if (unit_i == writer_t'(unit)) picked = results_i[unit];
    end
  end

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    wire exact_t value = exact_t'($signed(loose[lane][0]));
    wire exact_t quotient = exact_t'(dut.g_lane[lane].quotient);

    exact_sum #(.Bits(CoefBits), .Terms(2)) u_stored (
      .valid_i(started_q),
      .actual_i(stored_o[0][lane]),
      .terms_i('{value, quotient}),
      .weights_i('{1, -exact_t'(Prime)}),
      .bound_i(StoredBound[0])
    );

    always_comb begin
      assume (bounded(value, LooseBound[0]));
      if (lane == 1) cover (started_q && value == -LooseBound[0] && quotient != 0);
    end
  end
endmodule

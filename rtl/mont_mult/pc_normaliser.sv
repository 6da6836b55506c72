// Brings a unit's result back within the stored bounds, by subtracting a multiple of p. A word has
// one slice, which follows write_i by a cycle, and holds.
module pc_normaliser
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                      clk_i,
  input  slice_index_t              slice_i,
  input  logic                      write_i,
  input  writer_t                   unit_i,
  input  loose_t [Writers-1:0][1:0] results_i,
  output slice_t                    stored_o,
  output logic                      flipped_o
);
  typedef logic signed [CoefBits-1:0] coef_t;

  loose_t [1:0] picked, loose;
  quotient_t [1:0] quotients;

  pc_fold u_fold (
    .clk_i, .slice_i, .write_i, .unit_i, .results_i,
    .picked_o(picked), .loose_o(loose), .quotients_o(quotients), .flipped_o
  );

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    wire quotient_t quotient = quotients[lane];

    assign stored_o[0][lane] = coef_t'(loose[lane][0]) - coef_t'(quotient) * coef_t'(Prime);
  end

  wire unused_bits = ^{picked, loose};
endmodule

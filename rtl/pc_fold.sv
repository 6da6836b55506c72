// Picks the result that is being written, and estimates how often the modulus goes into each lane.
//
// Both follow in the same cycle. With several beats, the result's top coefficient must have been
// in place for a cycle.
module pc_fold
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                      clk_i,
  input  writer_t                   unit_i,
  input  loose_t [Writers-1:0][1:0] results_i,
  output loose_t [1:0]              loose_o,
  output quotient_t [1:0]           quotients_o
);
  localparam int Top = Coefs - 1;
  localparam int LeadBits = LooseBits[Top] - FoldDrop;
  localparam int EstimateBits = QuotientBits + FoldShift;

  typedef logic signed [EstimateBits-1:0] estimate_t;

  function automatic quotient_t quotient_of(logic signed [LeadBits-1:0] lead);
    estimate_t estimate = estimate_t'(lead) * estimate_t'(FoldReciprocal)
                        + estimate_t'(1 << (FoldShift - 1));
    return quotient_t'(estimate >>> FoldShift);
  endfunction

  always_comb begin
    loose_o = results_i[0];
    for (int unit = 1; unit < Writers; unit++) begin
      if (unit_i == writer_t'(unit)) loose_o = results_i[unit];
    end
  end

  // Every unit has an estimator of its own, which works while the choice of unit fans out.
  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    quotient_t [Writers-1:0] estimates, quotients;

    for (genvar unit = 0; unit < Writers; unit++) begin : g_unit
      assign estimates[unit] = quotient_of(results_i[unit][lane][Top][FoldDrop+:LeadBits]);
    end

    if (Beats == 1) begin : g_now
      assign quotients = estimates;
      wire unused_clock = clk_i;
    end else begin : g_ahead
      // A step has a cycle to spare, which takes the estimate off an FPGA's longest path.
      always_ff @(posedge clk_i) quotients <= estimates;
    end

    assign quotients_o[lane] = quotients[unit_i];
  end
endmodule

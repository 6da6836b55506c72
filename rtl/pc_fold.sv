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

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    if (Beats == 1) begin : g_now
      assign quotients_o[lane] = quotient_of(loose_o[lane][Top][FoldDrop+:LeadBits]);
      wire unused_clock = clk_i;
    end else begin : g_ahead
      // A step has a cycle to spare, which takes the estimate off an FPGA's longest path.
      quotient_t [Writers-1:0] quotients_q;
      quotient_t quotient;

      always_ff @(posedge clk_i) begin
        for (int unit = 0; unit < Writers; unit++) begin
          quotients_q[unit] <= quotient_of(results_i[unit][lane][Top][FoldDrop+:LeadBits]);
        end
      end

      always_comb begin
        quotient = quotients_q[0];
        for (int unit = 1; unit < Writers; unit++) begin
          if (unit_i == writer_t'(unit)) quotient = quotients_q[unit];
        end
      end

      assign quotients_o[lane] = quotient;
    end
  end
endmodule

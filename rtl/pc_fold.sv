// Picks the result that is being written, and estimates how often the modulus goes into each lane.
//
// Both pass pc_midway. With several beats, the result's top coefficient must be in place as the
// step before ends. The estimate then holds, as the adder's next sum replaces that coefficient first.
module pc_fold
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                      clk_i,
  input  slice_index_t              slice_i,
  input  logic                      write_i,
  input  writer_t                   unit_i,
  input  loose_t [Writers-1:0][1:0] results_i,
  output loose_t [1:0]              picked_o,   // before pc_midway
  output loose_t [1:0]              loose_o,
  output quotient_t [1:0]           quotients_o,
  output logic                      flipped_o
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

  quotient_t [1:0] quotients;

  always_comb begin
    picked_o = results_i[0];
    for (int unit = 1; unit < Writers; unit++) begin
      if (unit_i == writer_t'(unit)) picked_o = results_i[unit];
    end
  end

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    if (Beats == 1) begin : g_now
      assign quotients[lane] = quotient_of(picked_o[lane][Top][FoldDrop+:LeadBits]);
    end else begin : g_ahead
      quotient_t [Writers-1:0] quotients_q;

      for (genvar unit = 0; unit < Writers; unit++) begin : g_unit
        wire [LeadBits-1:0] lead = results_i[unit][lane][Top][FoldDrop+:LeadBits];
        always_ff @(posedge clk_i) if (slice_i == '0) quotients_q[unit] <= quotient_of(lead);
      end

      assign quotients[lane] = quotients_q[unit_i];
    end
  end

  pc_midway #($bits(picked_o) + $bits(quotients)) u_midway (
    .clk_i, .write_i, .d_i({picked_o, quotients}), .q_o({loose_o, quotients_o}), .flipped_o
  );

  wire unused_slice = ^slice_i;
endmodule

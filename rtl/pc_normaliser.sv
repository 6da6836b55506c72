// Brings one slice of the sum or of the product back within the stored bounds, in the same cycle.
// With several beats, the word's top coefficient must have been in place for a cycle.
//
// It subtracts the multiple of the modulus that the top coefficient calls for, and carries once
// between neighbours: with t = 2^m + s, h * 2^m in one coefficient is -s * h there and h in the
// next. Digits are balanced, which saves the multiplier a bit.
module pc_normaliser
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic         clk_i,
  input  slice_index_t slice_i,
  input  logic         use_product_i,
  input  loose_t [1:0] sum_i,
  input  loose_t [1:0] product_i,
  output slice_t       stored_o
);
  localparam int Top = Coefs - 1;
  localparam int LeadBits = LooseBits[Top] - FoldDrop;
  localparam int EstimateBits = QuotientBits + FoldShift;

  typedef logic signed [CoefBits-1:0] coef_t;
  typedef logic signed [EstimateBits-1:0] estimate_t;
  typedef logic signed [QuotientBits-1:0] quotient_t;

  function automatic coef_t high_part(logic [MaxLooseBits-1:0] value);
    return coef_t'($signed(value) >>> RadixBits);
  endfunction

  function automatic quotient_t quotient_of(logic signed [LeadBits-1:0] lead);
    estimate_t estimate = estimate_t'(lead) * estimate_t'(FoldReciprocal)
                        + estimate_t'(1 << (FoldShift - 1));
    return quotient_t'(estimate >>> FoldShift);
  endfunction

  loose_t [1:0] loose;

  assign loose = use_product_i ? product_i : sum_i;

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    quotient_t quotient;

    if (Beats == 1) begin : g_now
      assign quotient = quotient_of(loose[lane][Top][FoldDrop+:LeadBits]);
      wire unused_clock = clk_i;
    end else begin : g_ahead
      // A step has a cycle to spare, which takes the estimate off an FPGA's longest path.
      quotient_t of_sum_q, of_product_q;

      always_ff @(posedge clk_i) begin
        of_sum_q     <= quotient_of(sum_i[lane][Top][FoldDrop+:LeadBits]);
        of_product_q <= quotient_of(product_i[lane][Top][FoldDrop+:LeadBits]);
      end

      assign quotient = use_product_i ? of_product_q : of_sum_q;
    end

    for (genvar k = 0; k < SliceCoefs; k++) begin : g_coef
      logic [MaxLooseBits-1:0] split, below;
      coef_t kept, stored;
      quotient_t [Coefs-1:0] folds;

      always_comb begin
        {kept, split, below, folds} = '0;
        for (int slice = 0; slice < Beats; slice++) begin
          automatic int i = slice * SliceCoefs + k;
          if (Beats == 1 || slice_i == slice_index_t'(slice)) begin
            folds[i] = quotient;
            if (i > 0) below = loose[lane][i-1];
            if (i < Top) split = loose[lane][i];
            kept = i < Top ? coef_t'($signed(RadixBits'(split))) : coef_t'(loose[lane][i]);
          end
        end
      end

      always_comb begin
        stored = kept + high_part(below) + coef_t'(below[RadixBits-1])
               - coef_t'(RadixOffset) * high_part(split)
               + (split[RadixBits-1] ? -coef_t'(RadixOffset) : coef_t'(0));
        for (int i = k; i < Coefs; i += SliceCoefs) begin
          stored = stored - coef_t'($signed(folds[i])) * coef_t'(ModulusDigits[i]);
        end
      end

      assign stored_o[k][lane] = stored;
    end
  end
endmodule

// Brings one slice of a loose word back within the stored bounds. Combinational.
//
// It subtracts the multiple of the modulus that the top coefficient calls for, and carries once
// between neighbours: with t = 2^m + s, h * 2^m in one coefficient is -s * h there and h in the
// next. Digits are balanced, which saves the multiplier a bit.
module pc_normaliser
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  slice_index_t slice_i,
  input  loose_t [1:0] loose_i,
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

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    estimate_t estimate;
    quotient_t quotient;

    assign estimate = estimate_t'($signed(loose_i[lane][Top][FoldDrop+:LeadBits]))
                    * estimate_t'(FoldReciprocal) + estimate_t'(1 << (FoldShift - 1));
    assign quotient = quotient_t'(estimate >>> FoldShift);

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
            if (i > 0) below = loose_i[lane][i-1];
            if (i < Top) split = loose_i[lane][i];
            kept = i < Top ? coef_t'($signed(RadixBits'(split))) : coef_t'(loose_i[lane][i]);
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

// Brings one slice of a unit's result back within the stored bounds, in the same cycle.
// With several beats, the word's top coefficient must have been in place for a cycle.
//
// It subtracts the multiple of the modulus that the top coefficient calls for, and carries once
// between neighbours: with t = 2^m + s, h * 2^m in one coefficient is -s * h there and h in the
// next. Digits are balanced, which saves the multiplier a bit.
module pc_normaliser
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                      clk_i,
  input  slice_index_t              slice_i,
  input  writer_t                   unit_i,
  input  loose_t [Writers-1:0][1:0] results_i,
  output slice_t                    stored_o
);
  localparam int Top = Coefs - 1;

  typedef logic signed [CoefBits-1:0] coef_t;

  function automatic coef_t high_part(logic [MaxLooseBits-1:0] value);
    return coef_t'($signed(value) >>> RadixBits);
  endfunction

  loose_t [1:0] loose;
  quotient_t [1:0] quotients;

  pc_fold u_fold (.clk_i, .unit_i, .results_i, .loose_o(loose), .quotients_o(quotients));

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    wire quotient_t quotient = quotients[lane];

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

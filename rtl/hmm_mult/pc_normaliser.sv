// Brings one slice of a unit's result back within the stored bounds. A whole word follows write_i
// by a cycle, and holds. With several beats, a slice follows in the same cycle.
//
// It subtracts the multiple of the modulus that the top coefficient calls for, and carries once
// between neighbours. Each carry is estimated from its coefficient's leading bits. Digits are
// balanced, which saves the multiplier a bit.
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
  localparam int Top = Coefs - 1;

  typedef logic signed [CoefBits-1:0] coef_t;
  typedef logic signed [CarriedBits-1:0] carried_t;
  typedef logic signed [CarriedBits+CarryShift-1:0] estimate_t;

  function automatic carried_t carry_of(logic signed [MaxLooseBits-1:0] value);
    estimate_t estimate = estimate_t'(value >>> CarryDrop) * estimate_t'(CarryReciprocal)
                        + estimate_t'(1 << (CarryShift - 1));
    return carried_t'(estimate >>> CarryShift);
  endfunction

  loose_t [1:0] picked, loose;
  quotient_t [1:0] quotients;
  logic [1:0][Top-1:0] carry_flipped;
  logic fold_flipped;

  assign flipped_o = fold_flipped || carry_flipped != '0;

  pc_fold u_fold (
    .clk_i, .slice_i, .write_i, .unit_i, .results_i,
    .picked_o(picked), .loose_o(loose), .quotients_o(quotients), .flipped_o(fold_flipped)
  );

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    wire quotient_t quotient = quotients[lane];
    carried_t [Coefs:0] carries;  // into each coefficient

    assign {carries[Coefs], carries[0]} = '0;

    for (genvar i = 0; i < Top; i++) begin : g_carry
      wire signed [LooseBits[i]-1:0] value = LooseBits[i]'(picked[lane][i]);

      pc_midway #(CarriedBits) u_midway (
        .clk_i, .write_i, .d_i(carry_of(MaxLooseBits'(value))), .q_o(carries[i+1]),
        .flipped_o(carry_flipped[lane][i])
      );
    end

    for (genvar k = 0; k < SliceCoefs; k++) begin : g_coef
      carried_t carry_in, carry_out;
      coef_t kept, stored;
      quotient_t [Coefs-1:0] folds;

      always_comb begin
        {kept, carry_in, carry_out, folds} = '0;
        for (int slice = 0; slice < Beats; slice++) begin
          automatic int i = slice * SliceCoefs + k;
          if (Beats == 1 || slice_i == slice_index_t'(slice)) begin
            {kept, folds[i]} = {coef_t'(loose[lane][i]), quotient};
            {carry_out, carry_in} = carries[i+:2];
          end
        end
      end

      always_comb begin
        stored = kept + coef_t'(carry_in) - coef_t'(carry_out) * coef_t'(Radix);
        for (int i = k; i < Coefs; i += SliceCoefs) begin
          stored = stored - coef_t'($signed(folds[i])) * coef_t'(ModulusDigits[i]);
        end
      end

      assign stored_o[k][lane] = stored;
    end
  end

  wire unused_bits = ^{picked, loose};
endmodule

// Asserts that a number of Bits bits is a weighted sum of integers, modulo 2^Bits.
module congruent_sum
  import bounds_pkg::*;
#(
  parameter int Bits  = 8,
  parameter int Terms = 2
) (
  input logic            valid_i,
  input logic [Bits-1:0] actual_i,
  input exact_t          terms_i[Terms],
  input exact_t          weights_i[Terms]
);
  typedef logic signed [Bits-1:0] narrow_t;

  narrow_t difference;  // Yices cancels like terms within a sum, but not across an equation

  always_comb begin
    difference = actual_i;
    for (int n = 0; n < Terms; n++) begin
      if (weights_i[n] < 0) difference += narrow_t'(terms_i[n]) * narrow_t'(-weights_i[n]);
      else difference -= narrow_t'(terms_i[n]) * narrow_t'(weights_i[n]);
    end
    if (valid_i) assert (difference == '0);
  end
endmodule

// Asserts that a signed number of Bits bits is a weighted sum of integers, within a bound.
//
// One equation between the narrow number and the wide sum is beyond the solvers. It follows from
// two facts that are not: they agree modulo 2^Bits, and the wide sum fits in Bits bits.
module exact_sum
  import bounds_pkg::*;
#(
  parameter int Bits  = 8,
  parameter int Terms = 2
) (
  input logic            valid_i,
  input logic [Bits-1:0] actual_i,
  input exact_t          terms_i[Terms],
  input exact_t          weights_i[Terms],
  input exact_t          bound_i
);
  congruent_sum #(.Bits(Bits), .Terms(Terms)) u_congruent (.*);

  exact_t sum;

  always_comb begin
    sum = '0;
    for (int n = 0; n < Terms; n++) begin
      if (weights_i[n] < 0) sum -= terms_i[n] * -weights_i[n];
      else sum += terms_i[n] * weights_i[n];
    end
    if (valid_i) assert (bounded(sum, bound_i) && fits(bound_i, Bits));
  end
endmodule

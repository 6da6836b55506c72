// As exact_sum, for terms that do not cancel: it bounds each one, and adds up their bounds.
module termwise_sum
  import bounds_pkg::*;
#(
  parameter int Bits  = 8,
  parameter int Terms = 2
) (
  input logic            valid_i,
  input logic [Bits-1:0] actual_i,
  input exact_t          terms_i[Terms],
  input exact_t          weights_i[Terms],
  input exact_t          term_bounds_i[Terms],
  input exact_t          bound_i
);
  congruent_sum #(.Bits(Bits), .Terms(Terms)) u_congruent (.*);

  total_t most;

  always_comb begin
    most = '0;
    for (int n = 0; n < Terms; n++) begin
      most += scaled(term_bounds_i[n], weights_i[n]);
      if (valid_i) assert (bounded(terms_i[n], term_bounds_i[n]));
    end
    assert (most <= bound_i && fits(bound_i, Bits));
  end
endmodule

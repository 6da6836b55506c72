// A decimal counter, on which the runner is shown to refuse what it should.
module runner_proof #(
  parameter int Most    = 9,
  parameter int Visited = 9
) (
  input logic clk_i,
  input logic count_i
);
  logic [3:0] count_q = '0;

  always_ff @(posedge clk_i) begin
    if (count_i) count_q <= count_q == 4'd9 ? '0 : count_q + 1'b1;
  end

`ifndef NO_ASSERTION
  // Each follows from the other, so neither may be assumed in the cycle that checks the other.
  if (1) begin : g_twins
    always_comb assert (count_q <= 4'(Most));
    always_comb assert (5'(count_q) + 5'd1 <= 5'(Most + 1));
  end
`endif
`ifndef NO_COVER
  always_comb cover (count_q == 4'(Visited));
`endif
endmodule

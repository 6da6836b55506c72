// pc_fp_mult gives x * y / Factor, modulo Modulus and within the derived bounds.
//
// It follows one product from any cleared state. Another may start just before it, and more after
// it, as close as the interval allows. With Adds, it adds the one before it, and each y is at its
// bounds. Only toy machines are small enough for this.
module product_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import bounds_pkg::*;
#(
  parameter int Modulus   = 13,
  parameter int Factor    = 64,
  parameter int ValueBits = 16,
  parameter bit Adds      = 1'b0
) (
  input logic  clk_i,
  input logic  neighbour_i,
  input role_t any_role_i,
  input x_t    x_i,
  input y_t    y_i
);
  localparam int Start = 1 + MultiplierInterval;
  localparam int Done = Start + MultiplierLatency - 1;
  typedef logic signed [ValueBits-1:0] value_t;

  logic [7:0] cycle_q = '0;
  loose_t result_o;

  wire clear_i = cycle_q == 0;
  wire counts = cycle_q == Start || (Adds && cycle_q == 1);
  wire start_i = counts || (neighbour_i && (cycle_q == 1 || cycle_q >= Start + MultiplierInterval));
  wire role_t role_i = !counts ? any_role_i
                     : '{is_common: cycle_q == 1, adds_common: Adds && cycle_q == Start};

  pc_fp_mult dut (.*, .flipped_o());

  value_t x, y, product, remainder, expected_q = '0;

  always_comb begin
    {x, y, product} = '0;
    for (int i = Coefs - 1; i >= 0; i--) begin
      automatic exact_t result = exact_t'($signed(result_o[i]));

      x = x * value_t'(Base) + value_t'($signed(x_i[i]));
      y = y * value_t'(Base) + value_t'($signed(y_i[i]));
      product = product * value_t'(Base) + value_t'(result);

      if (counts) assume (bounded(exact_t'($signed(x_i[i])), XBound[i]));
      if (counts) assume (bounded(exact_t'($signed(y_i[i])), YBound[i]));
      if (counts && Adds) assume (exact_t'($signed(y_i[i])) == -YBound[i]);
      if (cycle_q == Done) assert (bounded(result, ProductBound[i] << Adds));
    end
  end

  always_ff @(posedge clk_i) begin
    cycle_q <= cycle_q + 1'b1;
    if (counts) expected_q <= expected_q + x * y;
  end

  assign remainder = (product * value_t'(Factor) - expected_q) % value_t'(Modulus);

  always_comb begin
    if (cycle_q == Done) assert (remainder == '0);
    cover (cycle_q == Done && expected_q < 0 && product != 0);
  end
endmodule

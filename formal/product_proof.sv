// pc_fp_mult gives x * y / Factor + addend, modulo Modulus and within the derived bounds.
//
// It follows one product from any cleared state. Another may start just before it, and more after
// it, as close as the interval allows. Only toy machines are small enough for this.
module product_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import bounds_pkg::*;
#(
  parameter int Modulus   = 13,
  parameter int Factor    = 64,
  parameter int ValueBits = 16,
  parameter bit Adds      = 1'b1
) (
  input logic   clk_i,
  input logic   neighbour_i,
  input x_t     x_i,
  input y_t     y_i,
  input loose_t any_addend_i
);
  localparam int Start = 1 + MultiplierInterval;
  localparam int Done = Start + MultiplierLatency - 1;
  typedef logic signed [ValueBits-1:0] value_t;
  localparam value_t Radix = value_t'(RadixParts[0] + RadixParts[1]);

  logic [7:0] cycle_q = '0;
  loose_t result_o;

  wire clear_i = cycle_q == 0;
  wire start_i = cycle_q == Start
              || (neighbour_i && (cycle_q == 1 || cycle_q >= Start + MultiplierInterval));
  wire loose_t addend_i = Adds ? any_addend_i : '0;

  pc_fp_mult dut (.*);

  value_t x, y, x_q, y_q, product, remainder;

  always_comb begin
    {x, y, product} = '0;
    for (int i = Coefs - 1; i >= 0; i--) begin
      automatic exact_t addend = exact_t'($signed(addend_i[i]));
      automatic exact_t result = exact_t'($signed(result_o[i]));

      x = x * Radix + value_t'($signed(x_i[i]));
      y = y * Radix + value_t'($signed(y_i[i]));
      product = product * Radix + value_t'(result) - value_t'(addend);

      if (cycle_q == Start) assume (bounded(exact_t'($signed(x_i[i])), XBound[i]));
      if (cycle_q == Start) assume (bounded(exact_t'($signed(y_i[i])), YBound[i]));
      if (cycle_q == Done) assume (bounded(addend, ProductBound[i]));
      if (cycle_q == Done) assert (bounded(result - addend, ProductBound[i]));
    end
  end

  always_ff @(posedge clk_i) begin
    cycle_q <= cycle_q + 1'b1;
    if (cycle_q == Start) {x_q, y_q} <= {x, y};
  end

  assign remainder = (product * value_t'(Factor) - x_q * y_q) % value_t'(Modulus);

  always_comb begin
    if (cycle_q == Done) assert (remainder == '0);
    cover (cycle_q == Done && x_q < 0 && y_q < 0 && product != 0);
  end
endmodule

// Hybrid modular multiplication in polynomial form, for t = 2^RadixBits + RadixOffset.
//
// result_o = x * y / t^Coefs + addend_i, modulo Polynomial(t), with loose coefficients. It is
// valid, and addend_i is read, MultiplierLatency - 1 cycles after start_i. A product can start
// every MultiplierInterval cycles: one row serves every coefficient of y in turn, or each has
// its own.
module pc_fp_mult
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
(
  input  logic   clk_i,
  input  logic   clear_i,
  input  logic   start_i,
  input  x_t     x_i,
  input  y_t     y_i,
  input  loose_t addend_i,
  output loose_t result_o
);
  columns_t columns;

  if (Unrolled) begin : g_rows
    pc_hmm_unrolled u_rows (.clk_i, .clear_i, .start_i, .x_i, .y_i, .columns_o(columns));
  end else begin : g_row
    pc_hmm_iterated u_rows (.clk_i, .clear_i, .start_i, .x_i, .y_i, .columns_o(columns));
  end

  // The last Montgomery step. Unlike the others it reduces its quotient digit first, modulo t,
  // which is what keeps the top coefficient of the result small.
  // That digit is low - s * carry; its parts are scaled apart, to keep an adder off this path.
  wire [RadixBits-1:0] low = columns[0][RadixBits-1:0];
  wire signed [ColumnBits[0]-RadixBits-1:0] carry = columns[0][ColumnBits[0]-1:RadixBits];

  for (genvar i = 0; i < Coefs; i++) begin : g_coef
    typedef logic signed [LooseBits[i]-1:0] result_t;
    localparam result_t CarryFactor =
        result_t'(RadixOffset) * result_t'(Polynomial[i+1]) + result_t'(i == 0);
    result_t result;

    assign result = result_t'($signed(columns[i+1])) + result_t'($signed(addend_i[i]))
                  - result_t'(low) * result_t'(Polynomial[i+1])
                  + result_t'(carry) * CarryFactor;
    assign result_o[i] = MaxLooseBits'(result);
  end

  wire unused_sign_bits = ^{columns, addend_i};
endmodule

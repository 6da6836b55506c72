// One iteration of HMMB: columns_o = previous_i / t + x * y_j, modulo Polynomial(t).
//
// y_j comes as RowPasses signed digits, lowest first, each with multiply_i. accumulate_i follows
// the last of them by a cycle, or by two if Halved. No carry crosses between coefficients.
module pc_hmm_row
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
#(
  parameter int RowDigitBits = DigitBits,
  parameter int RowPasses    = Passes
) (
  input  logic                           clk_i,
  input  logic                           multiply_i,
  input  logic                           first_pass_i,
  input  x_t                             x_i,
  input  logic signed [RowDigitBits-1:0] digit_i,
  input  logic                           accumulate_i,
  input  columns_t                       previous_i,
  output columns_t                       columns_o
);
  localparam int FullYBits = RowPasses > 1 ? MaxYBits : RowDigitBits;

  // Product i is low[i] + 2^m * high[i + 1].
  logic [Coefs:0][RadixBits-1:0] low;
  logic [Coefs+1:0][MaxColumnBits-1:0] high;
  logic [Coefs+1:0][MaxColumnBits-1:0] previous;

  assign {low[Coefs], high[Coefs+1], high[0]} = '0;
  assign previous = {MaxColumnBits'(0), previous_i};

  for (genvar i = 0; i < Coefs; i++) begin : g_product
    logic [XBits[i]+RowPasses*RowDigitBits-1:0] product;
    wire signed [XBits[i]-1:0] x = x_i[i][XBits[i]-1:0];

    if (Halved) begin : g_halved
      pc_halved_mult #(.XWidth(XBits[i]), .YWidth(RowDigitBits)) u_mult (
        .clk_i, .enable_i(multiply_i), .x_i(x), .y_i(digit_i), .product_o(product)
      );
    end else begin : g_digits
      pc_digit_mult #(.XWidth(XBits[i]), .DigitWidth(RowDigitBits), .Digits(RowPasses)) u_mult (
        .clk_i, .enable_i(multiply_i), .first_i(first_pass_i), .x_i(x), .digit_i, .product_o(product)
      );
    end

    assign low[i] = product[RadixBits-1:0];
    assign high[i+1] = MaxColumnBits'($signed(product[XBits[i]+FullYBits-1:RadixBits]));
    wire unused_sign_bits = ^{product, x_i[i]};
  end

  // 2^m = t - s moves each high half up a column. Polynomial(t) = 1 modulo t, so subtracting
  // previous[0] * Polynomial(t) clears column 0, and the rest divides by t.
  for (genvar i = 0; i <= Coefs; i++) begin : g_column
    typedef logic signed [ColumnBits[i]-1:0] column_t;
    localparam int Factor = i < Coefs ? Polynomial[(i+1)%(Coefs+1)] : 0;
    column_t column_d, column_q;

    assign column_d = column_t'(low[i]) + column_t'($signed(high[i]))
                    - column_t'($signed(high[i+1])) * column_t'(RadixOffset)
                    + column_t'($signed(previous[i+1]))
                    - column_t'($signed(previous[0])) * column_t'(Factor);

    always_ff @(posedge clk_i) begin
      if (accumulate_i) column_q <= column_d;
    end

    assign columns_o[i] = MaxColumnBits'(column_q);
  end

  wire unused_bits = ^{high, previous, first_pass_i};
endmodule

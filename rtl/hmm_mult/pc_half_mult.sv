// The product of two half polynomials, by Karatsuba's identity for each pair of coefficients:
//   x_i y_j + x_j y_i = x_i y_i + x_j y_j - (x_i - x_j) (y_i - y_j).
//
// Bit n of turn_i says that x_i and y_i were there n cycles ago. The product is in part_o when n
// is HalfLatency, or a cycle sooner on a wide core. No carry crosses between its columns.
module pc_half_mult
  import pc_config_pkg::*;
  import pc_hmm_pkg::*;
(
  input  logic                   clk_i,
  input  logic [HalfLatency-1:0] turn_i,
  input  half_x_t                x_i,
  input  half_y_t                y_i,
  output part_t                  part_o,
  output logic                   flipped_o
);
  typedef logic signed [MaxPartBits-1:0] product_t;

  product_t [Half-1:0][Half-1:0] products;
  logic [Half-1:0][Half-1:0] word_flipped;
  logic [Coefs-2:0] column_flipped;

  assign flipped_o = {word_flipped, column_flipped} != '0;

  for (genvar i = 0; i < Half; i++) begin : g_i
    for (genvar j = 0; j < Half; j++) begin : g_j
      localparam int XWidth = XWordBits[i*Half+j], YWidth = YWordBits[i*Half+j];

      if (j < i) begin : g_unused
        assign {products[i][j], word_flipped[i][j]} = '0;
      end else begin : g_word
        logic signed [XWidth+YWidth-1:0] product;

        pc_word_mult #(.XWidth(XWidth), .YWidth(YWidth)) u_mult (
          .clk_i,
          .turn_i(turn_i[HalfLatency-2:0]),
          .x_i(i == j ? XWidth'(x_i[i]) : XWidth'(x_i[i]) - XWidth'(x_i[j])),
          .y_i(i == j ? YWidth'(y_i[i]) : YWidth'(y_i[i]) - YWidth'(y_i[j])),
          .product_o(product),
          .flipped_o(word_flipped[i][j])
        );

        assign products[i][j] = product_t'(product);
        wire unused_sign_bits = ^product;
      end
    end
  end

  for (genvar k = 0; k < Coefs - 1; k++) begin : g_column
    typedef logic signed [PartBits[k]-1:0] column_t;
    column_t column_d, column_q;

    always_comb begin
      column_d = '0;
      for (int i = k < Half ? 0 : k + 1 - Half; i < Half && i <= k; i++) begin
        column_d += column_t'(products[i][i]);
        if (i < k - i) column_d -= column_t'(products[i][k-i]);
      end
    end

    always_ff @(posedge clk_i) if (turn_i[HalfLatency-1]) column_q <= column_d;

    pc_parity #(PartBits[k]) u_parity (
      .clk_i, .enable_i(turn_i[HalfLatency-1]), .d_i(column_d), .q_i(column_q),
      .flipped_o(column_flipped[k])
    );

    assign part_o[k] = MaxPartBits'(pc_pkg::Wide ? column_d : column_q);
  end

  wire unused_bits = ^{x_i, y_i, products};
endmodule

// A signed multiplier in two stages: a product for each half of y, then their sum.
// The product is in product_o two cycles after enable_i.
module pc_halved_mult #(
  parameter int XWidth = 65,
  parameter int YWidth = 70
) (
  input  logic                     clk_i,
  input  logic                     enable_i,
  input  logic signed [XWidth-1:0] x_i,
  input  logic signed [YWidth-1:0] y_i,
  output logic [XWidth+YWidth-1:0] product_o
);
  localparam int LowBits = YWidth / 4 * 2;  // even, to fill radix-4 Booth rows
  typedef logic signed [XWidth+LowBits-1:0] low_t;
  typedef logic signed [XWidth+YWidth-LowBits-1:0] high_t;

  low_t low_q;
  high_t high_q;
  logic enable_q;

  // Reading the low half as signed borrows from the high half.
  wire signed [XWidth-1:0] borrowed = y_i[LowBits-1] ? x_i : '0;

  always_ff @(posedge clk_i) begin
    enable_q <= enable_i;
    if (enable_i) begin
      low_q  <= low_t'(x_i) * low_t'($signed(y_i[LowBits-1:0]));
      high_q <= high_t'(x_i) * high_t'($signed(y_i[YWidth-1:LowBits])) + high_t'(borrowed);
    end
    if (enable_q) product_o <= {high_q + high_t'($signed(low_q[LowBits+:XWidth])), low_q[LowBits-1:0]};
  end
endmodule

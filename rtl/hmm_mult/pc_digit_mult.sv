// A signed multiplier that takes its second operand as signed digits, lowest first.
// The product is in product_o one cycle after the last digit.
module pc_digit_mult #(
  parameter int XWidth     = 65,
  parameter int DigitWidth = 18,
  parameter int Digits     = 4
) (
  input  logic                                clk_i,
  input  logic                                enable_i,
  input  logic                                first_i,
  input  logic signed [XWidth-1:0]            x_i,
  input  logic signed [DigitWidth-1:0]        digit_i,
  output logic [XWidth+Digits*DigitWidth-1:0] product_o
);
  localparam int LowBits = Digits * DigitWidth;
  typedef logic signed [XWidth+DigitWidth-1:0] sum_t;

  logic signed [XWidth-1:0] so_far;
  sum_t sum;

  assign so_far = Digits == 1 || first_i ? '0 : product_o[LowBits+:XWidth];
  assign sum = sum_t'(so_far) + sum_t'(x_i) * sum_t'(digit_i);

  always_ff @(posedge clk_i) begin
    if (enable_i) product_o <= (XWidth + LowBits)'({sum, product_o[LowBits-1:0]} >> DigitWidth);
  end
endmodule

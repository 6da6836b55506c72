// pc_word_mult gives x * y, with a real machine's passes and tiles but on words of a few bits.
//
// Products start at any distance that the passes allow.
module hmm_word_proof
  import pc_config_pkg::*;
#(
  parameter int XWidth = 3,
  parameter int YWidth = 7
) (
  input logic                     clk_i,
  input logic                     start_i,
  input logic signed [XWidth-1:0] x_i,
  input logic signed [YWidth-1:0] y_i
);
  typedef logic signed [XWidth+YWidth-1:0] product_t;
  localparam int Done = HalfLatency - 1;

  logic [Done:1] turn_q = '0;
  product_t [Done:1] expected_q;
  product_t product_o;

  wire [Done:0] turn = {turn_q, start_i};

  pc_word_mult #(.XWidth(XWidth), .YWidth(YWidth)) dut (
    .turn_i(turn[Done-1:0]), .flipped_o(), .*
  );

  always_ff @(posedge clk_i) begin
    turn_q     <= turn[Done-1:0];
    expected_q <= {expected_q[Done-1:1], product_t'(x_i) * product_t'(y_i)};
  end

  always_comb begin
    for (int n = 1; n < Passes; n++) assume (!(start_i && turn[n]));
    if (turn[Done]) assert (product_o == expected_q[Done]);
    cover (turn[Done] && turn[Done-Passes] && product_o < 0);
  end
endmodule

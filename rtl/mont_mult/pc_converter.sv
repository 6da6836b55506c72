// One IO word of a stored number, in the same cycle.
//
// The number is an integer already. It enters as the carry into the lowest word.
module pc_converter
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic       [IoWordBits-1:0] word_i,
  input  logic signed [CarryBits-1:0] carry_i,
  output horner_t                     horner_o
);
  assign horner_o = horner_t'(carry_i);

  wire unused_word = ^word_i;
endmodule

// One IO word of integer * t + coefficient, in the same cycle.
//
// The coefficient enters as the carry into the lowest word.
module pc_converter
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic       [IoWordBits-1:0] word_i,
  input  logic signed [CarryBits-1:0] carry_i,
  output horner_t                     horner_o
);
  assign horner_o = horner_t'(carry_i) + horner_t'(word_i) * horner_t'(Radix);
endmodule

// Montgomery multiplication of signed integers, for any odd modulus, one digit of y a cycle.
//
// result_o = (x * y + q * Prime) / R, where R = 2^(Digits * DigitBits) and q in [0, R) makes the
// division exact. It is valid Digits + 2 cycles after start_i.
// A product can start every Digits cycles: every cycle, if one digit holds all of y.
module pc_fp_mult
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic   clk_i,
  input  logic   clear_i,
  input  logic   start_i,
  input  role_t  role_i,
  input  x_t     x_i,
  input  y_t     y_i,
  output loose_t result_o,
  output logic   flipped_o
);
  typedef logic signed [MaxXBits+DigitBits-1:0] row_t;
  typedef logic signed [MaxXBits+DigitBits:0] sum_t;
  typedef logic signed [MaxXBits+2*DigitBits:0] total_t;
  typedef logic [2*DigitBits-1:0] window_t;

  logic [Digits+1:0] age_d, age_q;  // bit n: a product started n + 1 cycles ago
  logic multiplying, last_digit, adding, first_row, finishing;
  logic own_flipped, common_flipped, x_flipped, y_flipped, row_flipped, sum_flipped;

  assign flipped_o = |{own_flipped, common_flipped, x_flipped, y_flipped, row_flipped, sum_flipped};

  assign multiplying = age_q[Digits-1:0] != '0;
  assign last_digit  = Digits == 1 || age_q[Digits-1];
  assign adding      = age_q[Digits:1] != '0;
  assign first_row   = Digits == 1 || age_q[1];
  assign finishing   = Digits == 1 || age_q[Digits+1];

  role_t [Digits+1:0] roles_d, roles_q;
  loose_t common_q, addend;

  assign addend = !Wide && roles_q[Digits+1].adds_common ? common_q : '0;

  assign age_d   = clear_i ? '0 : {age_q[Digits:0], start_i};
  assign roles_d = clear_i ? '0 : {roles_q[Digits:0], start_i ? role_i : role_t'(0)};

  always_ff @(posedge clk_i) begin
    {age_q, roles_q} <= {age_d, roles_d};
    if (roles_q[Digits+1].is_common) common_q <= result_o;
  end

  pc_parity #($bits({age_q, roles_q})) u_parity (
    .clk_i, .enable_i(1'b1), .d_i({age_d, roles_d}), .q_i({age_q, roles_q}), .flipped_o(own_flipped)
  );

  pc_parity #($bits(common_q)) u_common_parity (
    .clk_i, .enable_i(roles_q[Digits+1].is_common), .d_i(result_o), .q_i(common_q),
    .flipped_o(common_flipped)
  );

  // The product row. Only the last digit of y is signed.
  logic signed [MaxXBits-1:0] x_q;
  logic [Digits*DigitBits-1:0] y_d, y_q;
  logic signed [DigitBits:0] digit;
  row_t row_d, row_q;

  wire y_moves = start_i || (Digits > 1 && multiplying);

  assign digit = {last_digit && y_q[DigitBits-1], y_q[DigitBits-1:0]};
  assign y_d   = Digits == 1 || start_i ? (Digits * DigitBits)'($signed(y_i)) : y_q >> DigitBits;
  assign row_d = row_t'(x_q) * row_t'(digit);

  always_ff @(posedge clk_i) begin
    if (start_i) x_q <= x_i;
    if (y_moves) y_q <= y_d;
    if (multiplying) row_q <= row_d;
  end

  pc_parity #($bits(x_q)) u_x_parity (
    .clk_i, .enable_i(start_i), .d_i(x_i), .q_i(x_q), .flipped_o(x_flipped)
  );

  pc_parity #($bits(y_q)) u_y_parity (
    .clk_i, .enable_i(y_moves), .d_i(y_d), .q_i(y_q), .flipped_o(y_flipped)
  );

  pc_parity #($bits(row_q)) u_row_parity (
    .clk_i, .enable_i(multiplying), .d_i(row_d), .q_i(row_q), .flipped_o(row_flipped)
  );

  // The reduction row. A product's first row has nothing before it to reduce, which leaves that
  // cycle free for the last reduction of the product ahead.
  logic [DigitBits-1:0] quotient_d, quotient_q;
  sum_t sum_d, sum_q, incoming;
  total_t total;

  assign incoming = finishing ? sum_t'($signed(addend)) : sum_t'(row_q);
  assign total = total_t'(sum_q) + total_t'(quotient_q) * total_t'(Prime)
               + (total_t'(incoming) << DigitBits);
  assign result_o = total[DigitBits+:MaxLooseBits];

  // The next quotient is the second digit of total * NegatedInverse, but taking it from there
  // would put two multipliers in one loop. Leaving quotient_q * Prime out of the total changes
  // only the first digit of that product, from 0 to quotient_q.
  window_t window, quotients;

  assign window = (first_row ? '0 : window_t'(sum_q)) + (window_t'(row_q) << DigitBits);
  assign quotients = window * window_t'(NegatedInverse);

  assign sum_d      = first_row ? sum_t'(row_q) : sum_t'(total >>> DigitBits);
  assign quotient_d = quotients[DigitBits+:DigitBits];

  always_ff @(posedge clk_i) if (adding) {sum_q, quotient_q} <= {sum_d, quotient_d};

  pc_parity #($bits({sum_q, quotient_q})) u_sum_parity (
    .clk_i, .enable_i(adding), .d_i({sum_d, quotient_d}), .q_i({sum_q, quotient_q}),
    .flipped_o(sum_flipped)
  );

  wire unused_digit = ^quotients[DigitBits-1:0];
endmodule

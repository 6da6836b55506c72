// Feeds one row every digit of y in turn, and its own sum back.
module pc_hmm_iterated
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
(
  input  logic     clk_i,
  input  logic     clear_i,
  input  logic     start_i,
  input  x_t       x_i,
  input  y_t       y_i,
  output columns_t columns_o
);
  localparam int Digits = Coefs * Passes;
  typedef logic [Coefs-1:0][Passes-1:0][DigitBits-1:0] digits_t;

  function automatic digits_t digits_of(y_t y);
    digits_t digits;
    for (int j = 0; j < Coefs; j++) digits[j] = (Passes * DigitBits)'($signed(y[j]));
    return digits;
  endfunction

  x_t x_q;
  logic [Digits-1:0][DigitBits-1:0] y_d;
  logic [Digits-1:1][DigitBits-1:0] y_q;
  logic [Digits-1:0] turn_q;  // one-hot: the digit in digit_q
  logic [DigitBits-1:0] digit_q, next_chunk;
  logic [DigitBits:0] next_digit;
  logic first_pass, last_pass, borrowed_q;
  logic [int'(Halved):0] accumulate_q, first_row_q;  // wait for the products

  assign y_d = digits_of(y_i);

  always_comb begin
    {next_chunk, first_pass, last_pass} = '0;
    for (int n = 0; n < Digits; n++) begin
      if (n > 0) next_chunk |= y_q[n] & {DigitBits{turn_q[n-1]}};
      if (n % Passes == 0) first_pass |= turn_q[n];
      if (n % Passes == Passes - 1) last_pass |= turn_q[n];
    end
  end

  // Reading a chunk as signed borrows from the next, and spares the multiplier a sign row.
  assign next_digit = {1'b0, next_chunk} + (DigitBits + 1)'(Passes > 1 && !last_pass && borrowed_q);

  always_ff @(posedge clk_i) begin
    turn_q       <= clear_i ? '0 : {turn_q[Digits-2:0], start_i};
    accumulate_q <= $bits(accumulate_q)'({accumulate_q, last_pass});
    first_row_q  <= $bits(first_row_q)'({first_row_q, turn_q[Passes-1]});
    digit_q      <= start_i ? y_d[0] : next_digit[DigitBits-1:0];
    borrowed_q   <= start_i ? y_d[0][DigitBits-1] : |next_digit[DigitBits-:2];
    if (start_i) begin
      x_q <= x_i;
      y_q <= y_d[Digits-1:1];
    end
  end

  pc_hmm_row u_row (
    .clk_i,
    .multiply_i(turn_q != '0),
    .first_pass_i(first_pass),
    .x_i(x_q),
    .digit_i(digit_q),
    .accumulate_i(accumulate_q[int'(Halved)]),
    .previous_i(first_row_q[int'(Halved)] ? '0 : columns_o),
    .columns_o
  );
endmodule

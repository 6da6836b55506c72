// Each kind of check in rtl/hardened fails just when a bit of what it guards has flipped.
module detection_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input logic        clk_i,
  input logic [ 1:0] enable_i,
  input logic [36:0] word_i,
  input ram_row_t    data_i,
  input bundle_t     bundle_i,
  input pc_t         address_i,
  input logic [ 9:0] victim_i   // the bit that flips. Past the last, none does
);
  logic [1:0] age_q = '0;
  logic [1:0][9:0] victims_q;
  logic [1:0][$bits(word_i)-1:0] words_q;
  logic register, row, fetched;

  always_ff @(posedge clk_i) begin
    if (age_q != '1) age_q <= age_q + 1'b1;
    victims_q <= {victims_q[0], victim_i};
    for (int n = 0; n < 2; n++) if (enable_i[n]) words_q[n] <= word_i;
  end

  pc_parity #($bits(word_i), 2) u_register (
    .clk_i, .enable_i, .d_i(word_i), .q_i(words_q ^ $bits(words_q)'(1) << victim_i),
    .flipped_o(register)
  );

  pc_row_check u_row (
    .clk_i, .valid_i(1'b1), .row_i(checked(data_i) ^ checked_row_t'(1) << victim_i), .flipped_o(row)
  );

  // A flip in a row of the program, or in the address that reads it.
  program_row_t row_q;
  pc_t address;
  logic [$bits({address, row_q})-1:0] wrong;

  assign wrong   = $bits(wrong)'(1) << victim_i;
  assign address = address_i ^ pc_t'(wrong >> $bits(row_q));

  always_ff @(posedge clk_i) row_q <= rows_pkg::row_of(bundle_i, address) ^ program_row_t'(wrong);

  pc_program_check u_fetched (
    .clk_i, .rst_ni(1'b1), .running_i(1'b1), .address_i, .row_i(row_q), .flipped_o(fetched)
  );

  always_comb begin
    if (age_q == '0) assume (enable_i == '1);
    if (age_q == '1) begin
      assert (register == (victim_i < $bits(words_q)));
      assert (row == (victims_q[0] < $bits(checked_row_t)));
      assert (fetched == (victims_q[1] < $bits(wrong)));
      cover ({register, row, fetched} == '1);
      cover ({register, row, fetched} == '0);
    end
  end
endmodule

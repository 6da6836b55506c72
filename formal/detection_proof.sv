// Each kind of check in rtl/hardened fails just when a bit of what it guards has flipped.
module detection_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input logic        clk_i,
  input logic        enable_i,
  input logic [15:0] word_i,
  input ram_row_t    data_i,
  input bundle_t     bundle_i,
  input pc_t         address_i,
  input logic [ 9:0] victim_i   // the bit that flips. Past the last, none does
);
  localparam logic [15:0] Low = 16'h0f0f;

  logic [1:0] age_q = '0;
  logic [1:0][9:0] victims_q;
  logic [15:0] steering_q, number_q;
  logic steering, number, row, held, fetched;

  always_ff @(posedge clk_i) begin
    if (age_q != '1) age_q <= age_q + 1'b1;
    victims_q  <= {victims_q[0], victim_i};
    steering_q <= word_i;
    if (enable_i) number_q <= word_i;
  end

  wire [15:0] flips = 16'(1) << victim_i;

  pc_parity #(16) u_steering (.clk_i, .d_i(word_i), .q_i(steering_q ^ flips), .flipped_o(steering));

  pc_low_parity #(8, 2) u_number (
    .clk_i, .enable_i, .d_i(word_i), .q_i(number_q ^ flips), .flipped_o(number)
  );

  pc_row_check u_row (
    .clk_i, .valid_i(1'b1), .row_i(checked(data_i) ^ checked_row_t'(1) << victim_i), .flipped_o(row)
  );

  // The write-back register, in which a flip lasts until the next write.
  ram_row_t held_q;
  logic [1:0] spoilt_q;

  always_ff @(posedge clk_i) begin
    held_q   <= enable_i ? data_i : held_q ^ ram_row_t'(1) << victim_i;
    spoilt_q <= {spoilt_q[0], !enable_i && victim_i < RamRowBits};
  end

  pc_held_check u_held (.clk_i, .write_i(enable_i), .held_i(checked(held_q)), .flipped_o(held));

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
    if (age_q == '0) assume (enable_i);
    if (age_q == '1) begin
      assert (steering == (flips != '0));
      assert (number == ((flips & Low) != '0));
      assert (row == (victims_q[0] < $bits(checked_row_t)));
      assert (held == spoilt_q[1]);
      assert (fetched == (victims_q[1] < $bits(wrong)));
      cover ({steering, number, row, held, fetched} == '1);
      cover ({steering, number, row, held, fetched} == '0);
    end
  end
endmodule

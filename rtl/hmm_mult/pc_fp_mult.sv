// Hybrid modular multiplication: Montgomery's method on polynomials in the seed t.
//
// result_o = x * y / t^(LowestPower + 1), modulo Polynomial(t), with loose coefficients. It is
// valid MultiplierLatency - 1 cycles after start_i. A product can start every MultiplierInterval
// cycles. By Karatsuba it has three parts: the products of the low halves, of the halves'
// differences, and of the high halves. One pc_half_mult forms them in turn, or each has its own.
module pc_fp_mult
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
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
  // The beat leads the accumulator's inputs by a cycle. Shifts take that cycle to divide the parts.
  localparam int FirstBeat = HalfLatency - 2 * int'(Wide) + int'(DividesByShifts);
  localparam int LastBeat = FirstBeat + (Phases - 1) * Passes;

  x_t x_q;
  y_t y_q;
  logic [LastBeat:1] age_d, age_q;  // bit n: a product started n cycles ago
  role_t [LastBeat:1] roles_d, roles_q;
  logic [Phases-1:0] begins;
  logic [HalfLatency-1:1] turn_d, turn_q;  // bit n: a phase began n cycles ago
  beat_t beat;
  part_t [Parts-1:0] parts;

  logic [HalfLatency-1:0] turn;
  logic [Parts-1:0][Half-1:0] halves_flipped;
  logic [Parts-1:0] part_flipped;
  logic own_flipped, turn_flipped, factor_flipped, reducer_flipped;

  always_comb begin
    turn = {turn_q, begins != '0};
    if (Wide) turn[1] = turn[0];  // no register holds the words
  end

  assign age_d     = clear_i ? '0 : LastBeat'({age_q, start_i});
  assign turn_d    = clear_i ? '0 : turn[HalfLatency-2:0];
  assign roles_d   = clear_i ? '0 : $bits(roles_q)'({roles_q, start_i ? role_i : role_t'(0)});
  assign flipped_o = own_flipped || turn_flipped || factor_flipped || reducer_flipped
                  || {halves_flipped, part_flipped} != '0;

  always_ff @(posedge clk_i) begin
    {age_q, turn_q, roles_q} <= {age_d, turn_d, roles_d};
    if (start_i) {x_q, y_q} <= {x_i, y_i};
  end

  pc_parity #($bits({age_q, roles_q})) u_parity (
    .clk_i, .enable_i(1'b1), .d_i({age_d, roles_d}), .q_i({age_q, roles_q}), .flipped_o(own_flipped)
  );

  pc_parity #($bits(turn_q)) u_turn_parity (
    .clk_i, .enable_i(1'b1), .d_i(turn_d), .q_i(turn_q), .flipped_o(turn_flipped)
  );

  pc_parity #($bits({x_q, y_q})) u_factor_parity (
    .clk_i, .enable_i(start_i), .d_i({x_i, y_i}), .q_i({x_q, y_q}), .flipped_o(factor_flipped)
  );

  for (genvar phase = 0; phase < Phases; phase++) begin : g_phase
    assign begins[phase] = age_q[1+phase*Passes];
    assign beat.phase[phase] = age_q[FirstBeat+phase*Passes];
  end

  assign beat.role = roles_q[LastBeat];

  // The high halves are both negated, which leaves their product as it is and spares a multiplexer.
  for (genvar n = 0; n < Parts; n++) begin : g_part
    half_x_t x;
    half_y_t y;

    for (genvar i = 0; i < Half; i++) begin : g_coef
      typedef logic signed [XWordBits[i*Half+i]-1:0] x_word_t;
      typedef logic signed [YWordBits[i*Half+i]-1:0] y_word_t;
      logic [1:0] x_halves, y_halves;  // whether this phase takes the high half, and the low

      if (Phases == 1) begin : g_fixed
        assign {x_halves, y_halves} = {2{n != 0, n != 2}};
        assign halves_flipped[n][i] = 1'b0;
      end else begin : g_in_turn
        wire [1:0] next_halves = {!start_i, !age_q[2*Passes]};

        pc_local_copy #(2) u_x_halves (.clk_i, .d_i(next_halves), .q_o(x_halves));
        pc_local_copy #(2) u_y_halves (.clk_i, .d_i(next_halves), .q_o(y_halves));

        pc_parity #(2, 2) u_parity (
          .clk_i, .enable_i(2'b11), .d_i(next_halves), .q_i({x_halves, y_halves}),
          .flipped_o(halves_flipped[n][i])
        );
      end

      wire x_word_t x_word = (x_halves[0] ? x_word_t'($signed(x_q[i])) : x_word_t'(0))
                           - (x_halves[1] ? x_word_t'($signed(x_q[Half+i])) : x_word_t'(0));
      wire y_word_t y_word = (y_halves[0] ? y_word_t'($signed(y_q[i])) : y_word_t'(0))
                           - (y_halves[1] ? y_word_t'($signed(y_q[Half+i])) : y_word_t'(0));

      assign x[i] = MaxXWordBits'(x_word);
      assign y[i] = MaxYWordBits'(y_word);
    end

    pc_half_mult u_half (
      .clk_i, .turn_i(turn), .x_i(x), .y_i(y), .part_o(parts[n]), .flipped_o(part_flipped[n])
    );
  end

  if (DividesByShifts) begin : g_shifts
    pc_shift_reducer u_reducer (
      .clk_i, .beat_i(beat), .parts_i(parts), .result_o, .flipped_o(reducer_flipped)
    );
  end else begin : g_barrett
    pc_barrett_reducer u_reducer (
      .clk_i, .beat_i(beat), .parts_i(parts), .result_o, .flipped_o(reducer_flipped)
    );
  end

  wire unused_sign_bits = ^{x_q, y_q, turn_q};
endmodule

// Holds one plain integer, and works on it a word a cycle, lowest word first.
//
// RECEIVE fills it and checks it against p; the multiplier then reads it as limbs. HORNER turns
// coefficients back into an integer, ADJUST brings that into [0, p), and SEND streams it out.
// INVERT lends it to the inverter, collects the inverse in its place, and adjusts that.
// RANDOM fills it from the entropy port, with a number that is a bit shorter than p.
// With WholeIntegers, HORNER and ADJUST work on all the words at once.
module pc_io_buffer
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                           clk_i,
  input  logic                           clear_i,
  input  logic                           step_ends_i,
  input  logic                           start_i,
  input  instruction_t                   instruction_i,
  input  tag_t                           tag_i,
  input  slice_t                         operand_i,
  output logic                           free_o,          // changes only between steps
  output logic                           flag_o,
  output logic                           zero_o,          // the integer is 0
  output logic                           out_of_range_o,
  output logic [Limbs-1:0][LimbBits-1:0] limbs_o,

  input  logic                           in_valid_i,
  output logic                           in_ready_o,
  input  logic [IoWordBits-1:0]          in_data_i,
  output logic                           out_valid_o,
  input  logic                           out_ready_i,
  output logic [IoWordBits-1:0]          out_data_o,

  output logic                           wants_entropy_o,
  input  logic                           entropy_valid_i,
  input  logic [IoWordBits-1:0]          entropy_i
);
  localparam int IntegerBits = IntegerWords * IoWordBits;
  localparam int IndexBits = $clog2(IntegerWords);
  localparam integer_t PrimeWords = IntegerBits'(Prime);
  localparam integer_t RandomMask = ~(~IntegerBits'(0) << PrimeBits - 1);

  typedef logic [IoWordBits-1:0] io_word_t;
  typedef enum logic [2:0] {Idle, Flag, Receive, Fetch, Horner, Adjust, Send, Invert} state_e;

  state_e state_d, state_q;
  integer_t integer_q, lent, inverse;
  logic [IntegerWords-1:0] lent_valid;
  logic [IndexBits-1:0] index_q;
  logic signed [CarryBits-1:0] carry_q;
  logic [CountBits-1:0] coef_q, coef;
  logic draws_q, subtract_q, add_q, p_carry_q, p_carry_d, collects, moves, last;
  io_word_t word, incoming, p_operand, p_sum, word_d;
  piece_t kept;
  integer_t whole_d;
  horner_t horner;

  wire at_once = WholeIntegers && state_q inside {Horner, Adjust};

  wire draws = Hardened && state_q == Receive && draws_q;
  wire receives = state_q == Receive && !draws;

  assign word  = integer_q[0];
  assign last  = at_once || index_q == IndexBits'(IntegerWords - 1);
  assign moves = (receives && in_valid_i) || (draws && entropy_valid_i)
              || (state_q == Send && out_ready_i) || state_q == Horner || state_q == Adjust
              || collects;

  assign in_ready_o  = !clear_i && (state_q == Flag || receives);
  assign out_valid_o = !clear_i && state_q == Send;
  assign out_data_o  = out_valid_o ? word : '0;  // the host sees nothing but results
  assign limbs_o     = (Limbs * LimbBits)'(integer_q);
  assign wants_entropy_o = !clear_i && draws;

  // The top coefficient starts a new integer. A deep pipeline takes each word a cycle early.
  wire piece_t taken = DeepPipeline && state_q == Horner ? piece_t'(integer_q[1%IntegerWords])
                                                         : piece_t'(integer_q);

  pc_stage #(PieceBits) u_kept (
    .clk_i, .d_i(coef_q == CountBits'(Coefs - 1) ? '0 : taken), .q_o(kept)
  );

  pc_converter u_converter (.piece_i(kept), .carry_i(carry_q), .horner_o(horner));

  if (Divsteps > 0) begin : g_inverter
    logic busy;

    pc_inverter u_inverter (
      .clk_i, .clear_i,
      .start_i(start_i && instruction_i.opcode == OpInvert),
      .zero_i(zero_o),
      .g_i(integer_q),
      .g_o(lent),
      .g_valid_o(lent_valid),
      .busy_o(busy),
      .inverse_o(inverse)
    );

    assign collects = state_q == Invert && !busy;
  end else begin : g_no_inverter
    assign {lent, lent_valid, inverse, collects} = '0;
  end

  // Words that come in are compared with p. Those of an inverse may also be negative.
  assign incoming  = draws ? entropy_i & RandomMask[index_q]
                   : receives ? in_data_i : collects ? inverse[index_q] : word;
  assign p_operand = subtract_q ? ~PrimeWords[index_q] : add_q ? PrimeWords[index_q] : '0;
  assign {p_carry_d, p_sum} = {1'b0, incoming} + {1'b0, p_operand} + (IoWordBits + 1)'(p_carry_q);
  assign out_of_range_o = (receives && in_valid_i && last && p_carry_d)
                       || (state_q == Flag && in_valid_i && in_data_i[IoWordBits-1:1] != '0);

  wire integer_t multiple_of_p = subtract_q ? -PrimeWords : add_q ? PrimeWords : '0;

  assign whole_d = state_q == Horner ? integer_t'(horner) : integer_q + multiple_of_p;

  always_comb begin
    word_d = incoming;
    if (!WholeIntegers && state_q == Horner) word_d = io_word_t'(horner);
    if (!WholeIntegers && state_q == Adjust) word_d = p_sum;

    state_d = state_q;
    if (state_q == Fetch) state_d = Horner;
    if ((moves && last) || (state_q == Flag && in_valid_i)) state_d = Idle;
    if (collects && last) state_d = Adjust;
    if (start_i) begin
      case (instruction_i.opcode)
        OpGetflag: state_d = Flag;
        OpReceive: state_d = Receive;
        OpRandom:  state_d = Hardened ? Receive : Idle;
        OpHorner:  state_d = Fetch;
        OpAdjust:  state_d = Adjust;
        OpSend:    state_d = Send;
        OpInvert:  state_d = Divsteps > 0 ? Invert : Idle;
        default:   state_d = Idle;
      endcase
    end
    if (clear_i) state_d = Idle;
  end

  // All but the last slice of HORNER's operand pass while the instruction is still issuing.
  assign coef = state_q == Fetch ? coef_q : instruction_i.immediate[CountBits-1:0];

  wire negative = integer_q[IntegerWords-1][IoWordBits-1];
  wire subtracts = instruction_i.opcode inside {OpReceive, OpInvert}
                || (mode_has(instruction_i.mode, ModeBothWays) && !negative);

  // An inverse is above -p / 2 and below 3 p / 2, so only a negative one starts with two 1s.
  wire inverse_negative = &incoming[IoWordBits-1-:2];
  wire inverse_too_large = p_carry_d && !inverse_negative;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    if (step_ends_i || clear_i) free_o <= state_d == Idle;

    if (start_i) begin
      index_q    <= '0;
      draws_q    <= instruction_i.opcode == OpRandom;
      coef_q     <= coef;
      add_q      <= negative;
      subtract_q <= subtracts;
      p_carry_q  <= subtracts;
    end else if (moves) begin
      index_q   <= last ? '0 : index_q + 1'b1;
      p_carry_q <= p_carry_d;
      zero_o    <= at_once ? whole_d == '0 : word_d == '0 && (zero_o || index_q == '0);
    end
    if (collects && last) begin
      {add_q, subtract_q, p_carry_q} <= {inverse_negative, {2{inverse_too_large}}};
    end

    for (int w = 0; w < IntegerWords; w++) begin
      if (at_once) integer_q[w] <= whole_d[w];
      else if (moves) integer_q[w] <= w == IntegerWords - 1 ? word_d : integer_q[(w+1)%IntegerWords];
      else if (state_q == Invert && lent_valid[w]) integer_q[w] <= lent[w];
    end

    if (!WholeIntegers && state_q == Horner) carry_q <= CarryBits'(horner >>> PieceBits);
    for (int k = 0; k < SliceCoefs; k++) begin
      if (tag_i.to[UnitIo] && int'(coef) == int'(tag_i.slice) * SliceCoefs + k) begin
        carry_q <= CarryBits'($signed(operand_i[k][0]));
      end
    end

    if (state_q == Flag && in_valid_i) flag_o <= in_data_i[0];
    if (start_i && instruction_i.opcode == OpTest) begin
      flag_o <= mode_has(instruction_i.mode, ModeOdd) ? word[0] : zero_o;
    end
  end

  wire unused_bits = ^{instruction_i, tag_i, operand_i};
endmodule

// What each instruction does to the integer in pc_io_buffer, under any stalls and aborts.
module io_buffer_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import bounds_pkg::*;
(
  input logic                  clk_i,
  input logic                  clear_i,
  input logic                  step_ends_i,
  input logic                  start_i,
  input instruction_t          instruction_i,
  input tag_t                  tag_i,
  input slice_t                operand_i,
  input logic                  in_valid_i,
  input logic [IoWordBits-1:0] in_data_i,
  input logic                  out_ready_i,
  input logic                  entropy_valid_i,
  input logic [IoWordBits-1:0] entropy_i
);
  localparam int Bits = IntegerWords * IoWordBits;
  localparam int HornerBits = CoefBits + 1 + IoWordBits;
  typedef enum logic [2:0] {Idle, Flag, Receive, Fetch, Horner, Adjust, Send} state_e;
  localparam integer_t P = Bits'(Prime);

  logic free_o, flag_o, zero_o, out_of_range_o, in_ready_o, out_valid_o, wants_entropy_o;
  logic [Limbs-1:0][LimbBits-1:0] limbs_o;
  logic [IoWordBits-1:0] out_data_o;
  pc_io_buffer dut (.*);

  // The instruction in hand, and the words that it has moved. `whole_q`: it has moved them all.
  logic started_q = 1'b0, busy_q = 1'b0, whole_q = 1'b0, fetching_q = 1'b0, adds_q, subtracts_q;
  logic [OpcodeBits-1:0] opcode_q;
  logic [CountBits-1:0] coef_q, count_q;

  wire integer_t value = dut.integer_q;
  wire negative = value[IntegerWords-1][IoWordBits-1];
  wire state_e state = state_e'(dut.state_q);
  wire [OpcodeBits-1:0] opcode = instruction_i.opcode;
  wire receiving = busy_q && opcode_q == OpReceive;
  wire drawing = busy_q && opcode_q == OpRandom;
  wire sending = busy_q && opcode_q == OpSend;
  wire adjusting = busy_q && opcode_q == OpAdjust;
  wire evaluating = busy_q && opcode_q == OpHorner && !fetching_q;
  wire moves = (receiving && in_valid_i) || (drawing && entropy_valid_i) || (sending && out_ready_i)
            || adjusting || evaluating;
  wire at_once = WholeIntegers && (adjusting || evaluating);
  wire ends = moves && (at_once || count_q == IntegerWords - 1);

  function automatic logic moves_words(logic [OpcodeBits-1:0] code);
    return code inside {OpReceive, OpHorner, OpAdjust, OpSend} || (Hardened && code == OpRandom);
  endfunction

  always_ff @(posedge clk_i) begin
    started_q  <= 1'b1;
    fetching_q <= start_i && opcode == OpHorner;
    if (moves) count_q <= count_q + 1'b1;
    if (ends) {busy_q, whole_q} <= 2'b01;
    if (start_i && moves_words(opcode)) begin
      {busy_q, whole_q, count_q} <= {2'b10, CountBits'(0)};
      {opcode_q, coef_q} <= {opcode, instruction_i.immediate[CountBits-1:0]};
      {adds_q, subtracts_q} <= {negative, !negative && mode_has(instruction_i.mode, ModeBothWays)};
    end
    if (clear_i) {busy_q, whole_q, fetching_q} <= '0;
  end

  // What the controller promises.
  always_comb begin
    if (!started_q) assume (clear_i);
    if (start_i) assume (free_o && step_ends_i && !clear_i);
    if (start_i && opcode == OpHorner) assume (instruction_i.immediate[CountBits-1:0] < Coefs);
    if (evaluating) assume (!tag_i.to[UnitIo]);
    if (start_i) assume (opcode != OpInvert);  // which inverter_proof has
  end

  // The design's control follows the instruction.
  always_comb begin
    assert (!(busy_q && whole_q) && (started_q || !(busy_q || whole_q)));
    if (fetching_q) assert (busy_q && opcode_q == OpHorner && count_q == 0);
    if (started_q && !busy_q) assert (state inside {Idle, Flag});
    if (started_q && free_o) assert (state == Idle);
    if (started_q) assert (out_valid_o == (sending && !clear_i));
    if (receiving) assert (state == Receive && in_ready_o == !clear_i && dut.subtract_q);
    if (started_q) assert (wants_entropy_o == (drawing && !clear_i));
    if (drawing) assert (state == Receive && !in_ready_o);
    if (sending) assert (state == Send);
    if (adjusting) assert (state == Adjust && {dut.add_q, dut.subtract_q} == {adds_q, subtracts_q});
    if (evaluating || fetching_q) assert (state == (fetching_q ? Fetch : Horner));
    if (busy_q) begin
      assert (moves_words(opcode_q) && (!Hardened || dut.draws_q == drawing));
      assert (opcode_q != OpHorner || coef_q < Coefs);
      assert (count_q < IntegerWords && dut.index_q == count_q && dut.coef_q == coef_q);
    end
  end

  // The integer rotates: each move takes the lowest old word out, and puts a new one in on top.
  // With WholeIntegers, HORNER and ADJUST replace all of it in one move.
  piece_t adjusted, made;
  integer_t next, expected_q;
  logic expecting_q = 1'b0;

  // RANDOM keeps every bit of the entropy that is below the top bit of p.
  localparam integer_t Kept = (Bits'(1) << PrimeBits - 1) - 1'b1;

  assign made = receiving ? piece_t'(in_data_i) : sending ? piece_t'(value[0])
              : drawing ? piece_t'(entropy_i & Kept[count_q])
              : adjusting ? adjusted : piece_t'(dut.horner);
  assign next = at_once ? integer_t'(made)
              : moves ? {made[IoWordBits-1:0], value[IntegerWords-1:1]} : value;

  always_ff @(posedge clk_i) {expecting_q, expected_q} <= {started_q, next};

  always_comb begin
    if (expecting_q) assert (value == expected_q);
    if (out_valid_o) assert (out_data_o == value[0]);
  end

  // The zero test and the range check, on the words so far and then on the whole integer.
  for (genvar n = 1; n < IntegerWords; n++) begin : g_count
    wire [n*IoWordBits-1:0] so_far = value[IntegerWords-1-:n];

    always_comb begin
      if (busy_q && count_q == n) assert (zero_o == (so_far == '0));
      if (receiving && count_q == n) assert (dut.p_carry_q == (so_far >= P[n-1:0]));
    end
  end

  logic tested_q = 1'b0, asked_odd_q;
  wire bad_flag = state == Flag && in_valid_i && in_data_i > 1;

  always_ff @(posedge clk_i) tested_q <= whole_q && start_i && opcode == OpTest;
  always_ff @(posedge clk_i) asked_odd_q <= mode_has(instruction_i.mode, ModeOdd);

  always_comb begin
    if (whole_q) assert (zero_o == (value == '0));
    if (tested_q) assert (flag_o == (asked_odd_q ? value[0][0] : value == '0));
    if (receiving && count_q == 0) assert (dut.p_carry_q);
    if (started_q) assert (out_of_range_o == (bad_flag || (receiving && ends && next >= P)));
    if (value < P) assert (Bits'(limbs_o) == value && limbs_o >> Bits == '0);
  end

  wire exact_t carry = exact_t'(dut.carry_q);

  always_comb begin
    if (adjusting) assert (!(adds_q && subtracts_q));
    // The top coefficient starts anew.
    if (evaluating) assert (dut.kept == (coef_q == Coefs - 1 ? '0 : piece_t'(value)));
  end

  if (WholeIntegers) begin : g_whole
    // HORNER gives carry + t * integer, and ADJUST adds or subtracts p, each modulo 2^Bits.
    wire horner_t excess = dut.horner - horner_t'(carry) - horner_t'(dut.kept) * horner_t'(Base);

    assign adjusted = value + dut.multiple_of_p;

    always_comb begin
      if (at_once) assert (count_q == 0);
      if (adjusting) assert (dut.multiple_of_p == (adds_q ? P : subtracts_q ? -P : '0));
      assert (excess == '0);
    end
  end else begin : g_words
    // ADJUST is long addition or subtraction of p, modulo 2^Bits. A borrow is a carry of -1.
    typedef logic signed [IoWordBits+1:0] column_t;
    logic signed [1:0] adjust_carry_q, adjust_carry;
    wire column_t p_word = column_t'(P[count_q]);

    assign {adjust_carry, adjusted} = column_t'(value[0]) + column_t'(adjust_carry_q)
                                    + (adds_q ? p_word : subtracts_q ? -p_word : column_t'(0));

    always_ff @(posedge clk_i) adjust_carry_q <= adjusting ? adjust_carry : '0;

    always_comb if (adjusting) assert (adjust_carry_q == 2'(dut.p_carry_q) - 2'(subtracts_q));

    // HORNER: new word + 2^32 * next carry = carry + t * old word. Weighted by 2^(32 n), the
    // carries cancel and leave first carry + t * old integer, modulo 2^Bits.
    exact_t next_carry_q;

    exact_sum #(.Bits(HornerBits), .Terms(2)) u_horner (
      .valid_i(evaluating),
      .actual_i(dut.horner),
      .terms_i('{carry, exact_t'(dut.kept)}),
      .weights_i('{1, Base}),
      .bound_i((exact_t'(1) << (HornerBits - 1)) - 1)
    );

    always_ff @(posedge clk_i) next_carry_q <= exact_t'(dut.horner) >>> IoWordBits;

    always_comb if (evaluating && count_q != 0) assert (carry == next_carry_q);
  end

  // HORNER's operand passes top slice first, the last one while fetching. The first carry is the
  // coefficient that the instruction names.
  logic [Beats-1:0] passed_q = '0;  // bit n: the slices down to n have just passed
  logic [CountBits-1:0] named_q;
  slice_t [Beats-1:0] slices_q;
  wire word_t operand = slices_q;
  wire [CountBits-1:0] named = fetching_q ? coef_q : instruction_i.immediate[CountBits-1:0];

  always_ff @(posedge clk_i) begin
    named_q <= named;
    for (int n = 0; n < Beats; n++) begin
      passed_q[n] <= started_q && tag_i.to[UnitIo] && tag_i.slice == slice_index_t'(n) && named < Coefs
                  && (n == Beats - 1 || (passed_q[(n+1)%Beats] && named == named_q));
      if (tag_i.slice == slice_index_t'(n)) slices_q[n] <= operand_i;
    end
  end

  always_comb begin
    if (evaluating && count_q == 0) assume (passed_q[0]);
    if (evaluating && count_q == 0) assert (named_q == coef_q);
    for (int n = 0; n < Beats; n++) begin
      if (passed_q[n] && named_q >= n * SliceCoefs) begin
        assert (named_q < Coefs && carry == exact_t'($signed(operand[named_q][0])));
      end
    end
  end

  always_comb begin
    cover (out_of_range_o && receiving && next == P);
    cover (tested_q && flag_o && opcode_q == OpAdjust && subtracts_q);
    cover (whole_q && opcode_q == OpSend && !zero_o);
    if (Hardened) cover (whole_q && opcode_q == OpRandom && value == Kept);
    cover (whole_q && opcode_q == OpHorner && coef_q == 0 && value[IntegerWords-1] != '0);
  end
endmodule

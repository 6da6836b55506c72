// Call stack and pointers. Every loop is a call that repeats.
//
// It runs CALL, RETURN and TAKE itself, in a cycle each, while an earlier instruction is still
// issuing. It offers all others for issue, with their pointers added in. A CALL or RETURN that
// cannot run is offered too, so that it faults in its turn. In a bundle those three take the last
// slot, and run as the sums in the other slots are offered.
//
// Only a call on the flag depends on an operand's value. The rest follows from the program, the
// options and the items.
module pc_sequencer
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                  clk_i,
  input  logic                  start_i,
  input  logic [OptionBits-1:0] options_i,
  input  logic [  ItemBits-1:0] items_i,
  input  logic                  flag_i,
  input  logic                  flag_settled_i,

  input  logic                  valid_i,
  input  bundle_t               bundle_i,
  input  pc_t                   following_i,
  output logic                  done_o,
  output logic                  jumps_o,
  output pc_t                   target_o,

  output logic                  offers_o,
  output bundle_t               offer_o,
  input  logic                  ready_i,

  output logic                  stack_flipped_o  // the top of the stack fails its check bit
);
  typedef struct packed {
    logic                    each;
    logic                    until_empty;
    logic [CountBits-1:0]    runs;
    address_t [Pointers-1:0] pointers;
  } frame_t;

  localparam int DepthBits = $clog2(CallDepth + 1);
  localparam int FrameBits = PcBits + $bits(frame_t);
  localparam int StackBits = FrameBits + int'(Hardened);  // with a check bit

  pc_t return_pc;
  frame_t frame_q, caller;
  logic [DepthBits-1:0] depth_q;
  logic [OptionBits-1:0] options_q;
  logic [ItemBits-1:0] remaining_q;
  logic [CountBits-1:0] chunk_q, count, runs, taken;
  logic [StackBits-1:0] stack_q[CallDepth], top;
  logic enters, repeats, leaves, option, on_flag, can_run, has_sums, may_run, executes;
  address_t [Slots-1:0][Pointers-1:0] addresses;
  logic [Slots-1:0][Pointers-1:0][BankBits+AddressBits-1:0] operands, resolved;

  wire instruction_t instruction = bundle_i[Last];
  wire address_t [Pointers:0] bases = {frame_q.pointers, address_t'(0)};

  for (genvar slot = 0; slot < Slots; slot++) begin : g_slot
    assign operands[slot] = {bundle_i[slot].b, bundle_i[slot].a, bundle_i[slot].dst};

    for (genvar i = 0; i < Pointers; i++) begin : g_operand
      wire [BankBits+AddressBits-1:0] operand = operands[slot][i];
      wire outside = i > 0 && operand[AddressBits+:BankBits] >= BankConstant;

      assign addresses[slot][i] = bases[operand[AddressBits+:2]] + operand[AddressBits-1:0];
      assign resolved[slot][i]  = outside ? operand : {BankAbsolute, addresses[slot][i]};
    end
  end

  always_comb begin
    {offer_o, has_sums} = {bundle_i, 1'b0};
    for (int slot = 0; slot < Slots; slot++) begin
      {offer_o[slot].b, offer_o[slot].a, offer_o[slot].dst} = resolved[slot];
      has_sums |= slot != Last && bundle_i[slot].opcode != OpNop;
    end
    if (Wide && can_run) offer_o[Last].opcode = OpNop;
  end

  assign count  = instruction.immediate[CountBits-1:0];
  assign option = options_q[count[$clog2(OptionBits)-1:0]];
  assign taken  = remaining_q < ItemBits'(count) ? CountBits'(remaining_q) : count;

  always_comb begin
    case (instruction.mode)
      RepeatEach:   {enters, runs} = {chunk_q > count, chunk_q - count};
      RepeatWhile:  {enters, runs} = {remaining_q != '0, CountBits'(1)};
      RepeatIf:     {enters, runs} = {option, CountBits'(1)};
      RepeatUnless: {enters, runs} = {!option, CountBits'(1)};
      RepeatFlag:   {enters, runs} = {flag_i == count[0], CountBits'(1)};
      default:      {enters, runs} = {count != '0, count};
    endcase
    enters &= instruction.opcode == OpCall;
    repeats = frame_q.until_empty ? remaining_q != '0 : frame_q.runs != CountBits'(1);
    leaves  = instruction.opcode == OpReturn && !repeats;
    repeats &= instruction.opcode == OpReturn;

    top = '0;
    for (int level = 0; level < CallDepth; level++) begin
      if (depth_q == DepthBits'(level + 1)) top = stack_q[level];
    end
    {return_pc, caller} = FrameBits'(top);

    case (instruction.opcode)
      // The flag may not have arrived yet, so a call on it needs room either way.
      OpCall:   can_run = instruction.mode <= RepeatFlag
                       && (depth_q != DepthBits'(CallDepth) || !(on_flag || enters));
      OpReturn: can_run = depth_q != '0;
      default:  can_run = instruction.opcode == OpTake;
    endcase
  end

  assign on_flag  = instruction.opcode == OpCall && instruction.mode == RepeatFlag;
  assign may_run  = valid_i && can_run && (!on_flag || flag_settled_i);
  assign executes = may_run && (!has_sums || ready_i);
  assign offers_o = (valid_i && !can_run) || (may_run && has_sums);
  assign done_o   = executes || (offers_o && ready_i);
  assign jumps_o  = executes && (enters || repeats || leaves);
  assign target_o = leaves ? return_pc : instruction.immediate[CountBits+:PcBits];

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {frame_q, depth_q, chunk_q} <= '0;
      options_q   <= options_i;
      remaining_q <= items_i;
      // A job that asks for validation cannot also skip it.
      if (options_i[ValidateBit]) options_q[NoValidateBit] <= 1'b0;
    end else if (executes) begin
      if (instruction.opcode == OpTake && mode_has(instruction.mode, ModeFixed)) begin
        chunk_q <= count;
      end else if (instruction.opcode == OpTake) begin
        chunk_q     <= taken;
        remaining_q <= remaining_q - ItemBits'(taken);
      end
      if (enters) begin
        depth_q <= depth_q + 1'b1;
        frame_q <= '{
          each: instruction.mode == RepeatEach,
          until_empty: instruction.mode == RepeatWhile,
          runs: runs,
          pointers: addresses[Last]
        };
      end
      if (repeats) begin
        frame_q.runs <= frame_q.runs - 1'b1;
        if (frame_q.each) frame_q.pointers[0] <= frame_q.pointers[0] + address_t'(count);
      end
      if (leaves) begin
        depth_q <= depth_q - 1'b1;
        frame_q <= caller;
      end
    end
  end

  // The level above the top is free, so a call may fill it before knowing that it enters.
  for (genvar level = 0; level < CallDepth; level++) begin : g_stack
    wire frame_t saved = level == 0 ? '0 : frame_q;  // an entry's is zero, and takes no flip-flops

    always_ff @(posedge clk_i) begin
      if (instruction.opcode == OpCall && depth_q == DepthBits'(level)) begin
        stack_q[level] <= StackBits'({^{following_i, saved}, following_i, saved});
      end
    end
  end

  assign stack_flipped_o = Hardened && ^top;

  wire unused_operands = ^instruction;
endmodule

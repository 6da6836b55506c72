// Program counter, call stack and pointers. Every loop is a call that repeats.
//
// Only a call on the flag depends on an operand's value. The rest follows from the program, the
// options and the items.
module pc_sequencer
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                    clk_i,
  input  logic                    start_i,
  input  logic [ EntryBits-1:0]   entry_i,
  input  logic [OptionBits-1:0]   options_i,
  input  logic [  ItemBits-1:0]   items_i,
  input  instruction_t            instruction_i,
  input  logic                    flag_i,
  input  logic                    advance_i,      // the instruction has issued
  output pc_t                     next_pc_o,
  output address_t [Pointers-1:0] addresses_o,    // of dst, a and b
  output logic                    stack_fault_o
);
  typedef struct packed {
    logic                    each;
    logic                    until_empty;
    logic [CountBits-1:0]    runs;
    address_t [Pointers-1:0] pointers;
  } frame_t;

  localparam int DepthBits = $clog2(CallDepth + 1);

  pc_t pc_q, entry_pc, return_pc;
  frame_t frame_q, caller;
  logic [DepthBits-1:0] depth_q;
  logic [OptionBits-1:0] options_q;
  logic [ItemBits-1:0] remaining_q;
  logic [CountBits-1:0] chunk_q, count, runs, taken;
  logic [PcBits+$bits(frame_t)-1:0] stack_q[CallDepth];
  logic enters, repeats, leaves, option;

  wire [Pointers-1:0][BankBits+AddressBits-1:0] operands =
      {instruction_i.b, instruction_i.a, instruction_i.dst};
  wire address_t [Pointers:0] bases = {frame_q.pointers, address_t'(0)};

  for (genvar i = 0; i < Pointers; i++) begin : g_operand
    assign addresses_o[i] = bases[operands[i][AddressBits+:2]] + operands[i][AddressBits-1:0];
  end

  // An entry past a small memory must not wrap round to a real one. The last word always faults.
  wire past_memory = int'(entry_i) * EntryStride >= ProgramWords;

  assign entry_pc = past_memory ? '1 : pc_t'(entry_i) * pc_t'(EntryStride);

  assign count  = instruction_i.immediate[CountBits-1:0];
  assign option = options_q[count[$clog2(OptionBits)-1:0]];
  assign taken  = remaining_q < ItemBits'(count) ? CountBits'(remaining_q) : count;

  always_comb begin
    case (instruction_i.mode)
      RepeatEach:   {enters, runs} = {chunk_q > count, chunk_q - count};
      RepeatWhile:  {enters, runs} = {remaining_q != '0, CountBits'(1)};
      RepeatIf:     {enters, runs} = {option, CountBits'(1)};
      RepeatUnless: {enters, runs} = {!option, CountBits'(1)};
      RepeatFlag:   {enters, runs} = {flag_i == count[0], CountBits'(1)};
      default:      {enters, runs} = {count != '0, count};
    endcase
    enters &= instruction_i.opcode == OpCall;
    repeats = frame_q.until_empty ? remaining_q != '0 : frame_q.runs != CountBits'(1);
    leaves  = instruction_i.opcode == OpReturn && !repeats;
    repeats &= instruction_i.opcode == OpReturn;

    {return_pc, caller} = '0;
    for (int level = 0; level < CallDepth; level++) begin
      if (depth_q == DepthBits'(level + 1)) {return_pc, caller} = stack_q[level];
    end

    if (start_i) next_pc_o = entry_pc;
    else if (enters || repeats) next_pc_o = instruction_i.immediate[CountBits+:PcBits];
    else if (leaves) next_pc_o = return_pc;
    else next_pc_o = pc_q + 1'b1;
  end

  // The flag may not have arrived yet, so a call on it needs room either way.
  wire needs_room = enters || calls_on_flag(instruction_i.opcode, instruction_i.mode);

  assign stack_fault_o = (needs_room && depth_q == DepthBits'(CallDepth))
                      || (instruction_i.opcode == OpReturn && depth_q == '0);

  always_ff @(posedge clk_i) begin
    if (start_i || advance_i) pc_q <= next_pc_o;
    if (start_i) begin
      {frame_q, depth_q, chunk_q} <= '0;
      options_q   <= options_i;
      remaining_q <= items_i;
      // A job that asks for validation cannot also skip it.
      if (options_i[ValidateBit]) options_q[NoValidateBit] <= 1'b0;
    end else if (advance_i) begin
      if (instruction_i.opcode == OpTake && mode_has(instruction_i.mode, ModeFixed)) begin
        chunk_q <= count;
      end else if (instruction_i.opcode == OpTake) begin
        chunk_q     <= taken;
        remaining_q <= remaining_q - ItemBits'(taken);
      end
      if (enters) begin
        depth_q <= depth_q + 1'b1;
        frame_q <= '{
          each: instruction_i.mode == RepeatEach,
          until_empty: instruction_i.mode == RepeatWhile,
          runs: runs,
          pointers: addresses_o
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
    always_ff @(posedge clk_i) begin
      if (instruction_i.opcode == OpCall && depth_q == DepthBits'(level)) begin
        stack_q[level] <= {pc_q + 1'b1, frame_q};
      end
    end
  end

  wire unused_fields = ^{instruction_i, operands};
endmodule

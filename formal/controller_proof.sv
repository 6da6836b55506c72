// The real controller, IO buffer and multiplier pacing, under any program, operands and host.
//
// It starts from a reset, or idle with any contents, which brings the covers within reach.
// `Part` chooses the properties. `register` and `level` stand for every register and stack level.
// A wide core has the parts "stack" and "handshakes", and bundle_proof in place of the others.
module controller_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter Part = "stack"
) (
  input logic                  clk_i,
  input logic                  rst_ni,
  input logic                  start_i,
  input logic [ EntryBits-1:0] entry_i,
  input logic [OptionBits-1:0] options_i,
  input logic [  ItemBits-1:0] items_i,
  input logic                  abort_i,
  input logic                  in_valid_i,
  input logic [IoWordBits-1:0] in_data_i,
  input logic                  out_ready_i,
  input logic                  entropy_valid_i,
  input logic [IoWordBits-1:0] entropy_i,
  input program_row_t          row_i
);
  logic busy_o, done_o, wiping_o, in_ready_o, out_valid_o, wants_entropy_o;
  logic [ErrorBits-1:0] error_o;
  logic [IoWordBits-1:0] out_data_o;

  pc_core u_core (.*, .load_i('0), .entropy_ready_o(), .alert_o(), .instructions_o());
  assign u_core.u_program.any = row_i;

  `define ISSUE u_core.u_controller.g_width.u_issue
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  wire clear = u_core.clear;
  wire idle = u_core.u_controller.phase_q == 3'b001;
  wire running = u_core.u_controller.running;
  wire advances = u_core.u_controller.advances;
  wire step_ends = u_core.step_ends;
  wire instruction_t instruction = u_core.instruction;
  wire write_t write = u_core.writes[Last];
  wire store_t store = u_core.stores[Last];
  wire valid = u_core.u_controller.valid;
  wire lands = write.valid && step_ends;

  wire outputs_t own = u_core.own;  // before a hardened core's guard

  always_comb if (first_q) assume (!rst_ni || (idle && {own.busy, own.done, own.error} == '0));

  always_comb begin
    assert (u_core.u_controller.phase_q inside {3'b000, 3'b001, 3'b101, 3'b110});
    // No check bit fails by itself. The other parts prove that, which spares the search here.
    if (Part == "handshakes") assume (!u_core.u_controller.flipped);
    else assert (!u_core.u_controller.flipped);
    if (running) assert (busy_o);
    if (!clear) assert (u_core.slice < Beats);
    if (!clear) assert (!u_core.io_free || u_core.u_io_buffer.state_q == '0);
  end

  delay_t own_delay;  // of the instruction that is issuing

  if (!Wide) begin : g_one_slot
    assign own_delay = `ISSUE.delay;

    always_comb for (int unit = 0; unit < Writers; unit++) begin
      if (!clear) assert (`ISSUE.backlogs[unit] <= UnitBacklog[unit]);
    end
  end

  address_t register;
  logic [$clog2(CallDepth)-1:0] level;
  always_ff @(posedge clk_i) {register, level} <= {register, level};

  if (Part == "stack") begin : g_stack
    `define SEQUENCER u_core.u_controller.u_sequencer
    localparam int FrameBits = PcBits + 2 + CountBits + Pointers * AddressBits;
    localparam int StackBits = FrameBits + int'(Hardened);
    wire [$clog2(CallDepth+1)-1:0] depth = `SEQUENCER.depth_q;
    wire calls = `SEQUENCER.executes && `SEQUENCER.enters;
    wire returns = `SEQUENCER.executes && `SEQUENCER.leaves;
    wire pc_t pc = u_core.u_controller.following;
    logic [FrameBits-1:0] saved_q;
    logic returned_q = 1'b0, broke_q = 1'b0;

    always_ff @(posedge clk_i) begin
      if (calls && depth == level) saved_q <= {pc, `SEQUENCER.frame_q};
      returned_q <= returns && depth == level + 1;
      broke_q <= running && valid && instruction.opcode inside {OpCall, OpReturn};
    end

    always_comb begin
      assume (level < CallDepth);
      if (busy_o) assert (depth <= CallDepth);
      if (busy_o && !running) assert (depth == 0);
      // An entry's frame is zero, so the stack does not store it.
      if (busy_o && depth == 0) assert (`SEQUENCER.frame_q == '0);
      if (busy_o && depth != 0) assert (`SEQUENCER.stack_q[0][FrameBits-PcBits-1:0] == '0);
      if (running && depth > level) assert (`SEQUENCER.stack_q[level] == StackBits'({^saved_q, saved_q}));
      // A return restores what its call left: the next address, the pointers and the loop.
      if (running && returned_q) assert ({pc, `SEQUENCER.frame_q} == saved_q);
      // A call or return with no room is left to the issue logic, where it ends the job.
      if (`SEQUENCER.valid_i && `SEQUENCER.instruction.opcode == OpReturn && depth == 0) assert (`SEQUENCER.offers_o);
      if (`SEQUENCER.valid_i && `SEQUENCER.enters && depth == CallDepth) assert (`SEQUENCER.offers_o);
      if (rst_ni && broke_q) assert (done_o && error_o != FaultNone);
      cover (running && returned_q && level == 1);
      cover (done_o && error_o == FaultCallStack && broke_q);
    end

    // A bundle is offered once: in the cycle in which its call or return runs, if it has sums.
    wire bundle_t fetched = `SEQUENCER.bundle_i, offer = `SEQUENCER.offer_o;
    wire offered = `SEQUENCER.offers_o && `SEQUENCER.ready_i;
    logic has_sums;

    always_comb begin
      has_sums = 1'b0;
      for (int slot = 0; slot < Last; slot++) has_sums |= fetched[slot].opcode != OpNop;
      assert (offered == (`SEQUENCER.done_o && (has_sums || !`SEQUENCER.executes)));
      if (`SEQUENCER.executes) assert (`SEQUENCER.done_o);
      if (offered) assert (offer[Last].opcode == (`SEQUENCER.executes ? OpNop : fetched[Last].opcode));
    end

    // Its sums have the pointers from before that call or return.
    function automatic logic [BankBits+AddressBits-1:0] placed(logic [BankBits+AddressBits-1:0] operand);
      for (int n = 0; n < Pointers; n++) begin
        if (operand[AddressBits+:BankBits] == BankPointer0 + n) begin
          return {BankAbsolute, address_t'(`SEQUENCER.frame_q.pointers[n] + operand)};
        end
      end
      return operand;
    endfunction

    for (genvar slot = 0; slot < Last; slot++) begin : g_sum
      wire instruction_t sum = fetched[slot];
      wire instruction_t expected =
          '{sum.opcode, sum.mode, placed(sum.dst), placed(sum.a), placed(sum.b), sum.immediate};

      always_comb if (offered && sum.dst[AddressBits+:BankBits] < BankConstant) begin
        assert (offer[slot] == expected);
        if (slot == 0) cover (calls && sum.opcode == OpAdd);
        if (slot == 0) cover (returns && sum.opcode == OpAdd && expected.a != sum.a);
      end
    end
  end

  typedef logic [$bits(delay_t)+1:0] steps_t;  // no sum of delays wraps
  wire dispatch_t dispatch = dispatch_of(instruction.opcode);
  wire writes = dispatch.writes && !(dispatch.has_terms && mode_has(instruction.mode, ModeHold));
  wire books = advances && writes && address_t'(instruction.dst) == register;
  wire ours_lands = lands && write.address == register;
  wire ours_stored = store.valid && store.address == register && step_ends;
  logic owed_q;  // a write to `register` has issued and not landed
  logic stale_q;  // one has landed, and the RAM does not have it
  writer_t unit_q;
  steps_t steps_q;

  always_ff @(posedge clk_i) begin
    if (step_ends) steps_q <= steps_q - 1'b1;
    if (clear || ours_lands) owed_q <= 1'b0;
    stale_q <= !clear && (ours_lands || (stale_q && !ours_stored));
    if (books) {owed_q, steps_q} <= {1'b1, steps_t'(own_delay - 1'b1)};
    for (int unit = 0; unit < Writers; unit++) begin
      if (books && dispatch.units[unit]) unit_q <= writer_t'(unit);
    end
  end

  // Proved with the hazards, and then used for the wipe.
  wire halts_settled = !(advances && instruction.opcode == OpHalt && (owed_q || (stale_q && !ours_stored)));

  if (Part == "hazards") begin : g_hazards
    `define SCOREBOARD `ISSUE.u_scoreboard
    wire store_t unstored = `SCOREBOARD.unstored_q;
    wire ours_is_written = write.valid && write.address == register;
    wire [255:0] decisions = 256'({u_core.reads, write, store});
    logic [255:0] decisions_q;
    logic ours_booked, newest_q, mid_step_q = 1'b0;
    logic blank_q;  // nothing has landed since the wipe, which left zeros everywhere

    always_ff @(posedge clk_i) begin
      {decisions_q, mid_step_q} <= {decisions, !clear && !step_ends};
      if (lands) {blank_q, newest_q} <= {1'b0, ours_lands};
      if (clear) blank_q <= 1'b1;
    end

    // What makes the rest inductive: how the slots are spaced, and that they match our record.
    always_comb begin
      ours_booked = ours_is_written;
      for (int i = 0; i < PendingWrites; i++) begin
        automatic write_t slot = `SCOREBOARD.writes_q[i];
        automatic steps_t delay = steps_t'(`SCOREBOARD.delays_q[i]);
        automatic steps_t latency = '0, interval = '0, backlog = '0;
        for (int unit = 0; unit < Writers; unit++) begin
          if (slot.unit == writer_t'(unit)) begin
            {latency, interval} = {steps_t'(UnitLatency[unit]), steps_t'(UnitInterval[unit])};
            backlog = steps_t'(`ISSUE.backlogs[unit]);
          end
        end
        if (slot.valid && !clear) begin
          ours_booked |= slot.address == register;
          assert (slot.unit < Writers && delay != '0 && delay <= backlog + latency - interval);
          if (slot.address == register) assert (delay == steps_q && slot.unit == unit_q);
          for (int j = 0; j < PendingWrites; j++) begin
            automatic write_t other = `SCOREBOARD.writes_q[j];
            automatic steps_t later = steps_t'(`SCOREBOARD.delays_q[j]);
            if (j != i && other.valid) assert (later != delay);
            if (other.valid && other.unit == slot.unit && later > delay) begin
              assert (later >= delay + interval && delay < latency - 1'b1);
            end
          end
        end
      end
      if (!clear && `ISSUE.second_q) assert (valid && `ISSUE.reads_b && ReadPorts == 1);
      if (!clear) assert (ours_booked == owed_q);
      if (!clear && !blank_q && !write.valid) assert (newest_q == (write.address == register));
      if (!clear && unstored.valid) assert (!blank_q && newest_q == (unstored.address == register));
      if (!clear) assert (stale_q == (unstored.valid && newest_q));
    end

    always_comb if (!clear) begin
      for (int port = 0; port < ReadPorts; port++) begin
        automatic read_t read = u_core.reads[0][port];
        if (reads_ram(read) && SharedPort) assert (!store.valid);
        if (reads_ram(read) && read.address == register) assert (!owed_q && !stale_q);
        if (read.valid && read.forwarded && read.address == register) begin
          assert (write.valid ? ours_is_written : !owed_q && (newest_q || blank_q));
        end
        if (read.valid && read.limb) assert (u_core.u_io_buffer.state_q == '0);
      end
      if (books) assert (!owed_q || ours_lands);
      // Each write lands once, in the step that was booked, from the unit that was booked.
      assert (ours_is_written == (owed_q && steps_q == '0));
      if (owed_q && steps_q == steps_t'(DeepPipeline)) assert (write.unit == unit_q);
      // The RAM stores only that register's own result, and before the next one pushes it out.
      if (ours_stored) assert (newest_q && !blank_q);
      if (stale_q && lands) assert (ours_stored);
      if (mid_step_q) assert (decisions == decisions_q);
      assert (halts_settled);
      if (advances && writes && !`SCOREBOARD.at_once) assert (`SCOREBOARD.chosen != '0);
      cover (running && ours_stored && u_core.reads[0][0].valid && u_core.reads[0][0].forwarded);
      cover (running && ours_lands && unit_q == UnitAdder);
      cover (running && owed_q && unit_q == UnitMultiplier && `ISSUE.blocked);
    end
  end

  if (Part == "pacing") begin : g_pacing
    `define MULTIPLIER u_core.u_multiplier.g_width
    wire [1:0] products = 2'(rounds_on(UnitMultiplier, `MULTIPLIER.opcode_q));
    wire [1:0] waiting = `MULTIPLIER.pending_q ? products - `MULTIPLIER.next_q + 1'b1 : '0;
    wire [9:0] cycles_of_work = 10'(`MULTIPLIER.pace_q) + 10'(waiting) * 10'(MultiplierInterval);
    logic [9:0] booked_q;

    always_ff @(posedge clk_i) begin
      booked_q <= 10'(`ISSUE.backlogs[UnitMultiplier]) * 10'(Beats) + 10'(u_core.slice) + 1'b1;
    end

    // Operands reach the multiplier no sooner than the last product ahead of them starts.
    always_comb if (!clear) begin
      if (u_core.tags[Last].to[UnitMultiplier] && `MULTIPLIER.pending_q) assert (`MULTIPLIER.start && waiting == 1);
      assert (cycles_of_work <= booked_q && `MULTIPLIER.pace_q < MultiplierInterval);
      if (`MULTIPLIER.pending_q) assert (waiting != '0 && waiting <= products);
      cover (running && `MULTIPLIER.start && `MULTIPLIER.next_q == 2'd2);
    end
  end

  if (Part == "handshakes") begin : g_handshakes
    localparam logic [2:0] Fetch = 3, Horner = 4;
    wire [2:0] io_state = u_core.u_io_buffer.state_q;
    logic holds, offered_q = 1'b0;
    core_contract u_contract (.*);

    always_ff @(posedge clk_i) offered_q <= out_valid_o && !out_ready_i;

    always_comb begin
      assert (holds);
      // What the IO buffer's proof assumes.
      if (u_core.io_start) assert (io_state == '0 && u_core.io_free && step_ends && !clear);
      if (!clear && io_state == Fetch) assert (u_core.tags[Last].to[UnitIo] && u_core.u_io_buffer.coef_q < Coefs);
      if (!clear && io_state == Horner) assert (!u_core.tags[Last].to[UnitIo]);
      cover (offered_q && out_ready_i && out_valid_o);
      cover (offered_q && done_o);
      cover (in_ready_o && in_valid_i);
      cover (done_o && error_o == FaultNone);
    end
  end

  if (Part == "wipe") begin : g_wipe
    always_comb assume (halts_settled);

    wipe_rule u_wipe (
      .*, .wiping_o(own.wiping), .running_i(running), .spoilt_i(u_core.alarm), .clear_i(clear),
      .scrambles_i(u_core.scrambles),
      .stage_i(u_core.u_controller.u_wiper.stage_q),
      .following_i(u_core.u_controller.u_wiper.register_q),
      .bundle_i(instruction), .waiting_i(valid), .goes_i(advances), .register_i(register),
      .under_way_i(owed_q || stale_q), .stored_i(ours_stored)
    );
  end
endmodule

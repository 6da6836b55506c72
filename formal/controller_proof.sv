// The real controller, IO buffer and multiplier pacing, under any program, operands and host.
//
// It starts from a reset, or idle with any contents, which brings the covers within reach.
// `Part` chooses the properties. `register` and `level` stand for every register and stack level.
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
  input instruction_t          instruction_i,
  input slice_t [ReadPorts-1:0] operands_i
);
  logic busy_o, done_o, wiping_o, in_ready_o, out_valid_o;
  logic [ErrorBits-1:0] error_o;
  logic [IoWordBits-1:0] out_data_o;

  pc_core u_core (.*, .load_i('0));
  assign u_core.u_controller.u_rom.any = instruction_i;
  assign u_core.u_regfile.any = operands_i;

  `define ISSUE u_core.u_controller.u_issue
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  wire clear = u_core.clear;
  wire idle = u_core.u_controller.phase_q == 3'b001;
  wire running = u_core.u_controller.running;
  wire advances = u_core.u_controller.advances;
  wire step_ends = u_core.step_ends;
  wire instruction_t instruction = u_core.instruction;
  wire write_t write = u_core.write;
  wire lands = write.valid && step_ends;

  always_comb if (first_q) assume (!rst_ni || (idle && {busy_o, done_o, error_o} == '0));

  always_comb begin
    assert (u_core.u_controller.phase_q inside {3'b000, 3'b001, 3'b101, 3'b110});
    if (running) assert (busy_o);
    if (!clear) assert (u_core.slice < Beats);
    for (int unit = 0; unit < Writers; unit++) begin
      if (!clear) assert (`ISSUE.backlogs[unit] <= UnitBacklog[unit]);
    end
    if (!clear) assert (!u_core.io_free || u_core.u_io_buffer.state_q == '0);
  end

  address_t register;
  logic [$clog2(CallDepth)-1:0] level;
  always_ff @(posedge clk_i) {register, level} <= {register, level};

  if (Part == "stack") begin : g_stack
    `define SEQUENCER u_core.u_controller.u_sequencer
    wire [$clog2(CallDepth+1)-1:0] depth = `SEQUENCER.depth_q;
    wire calls = running && advances && `SEQUENCER.enters;
    wire returns = running && advances && `SEQUENCER.leaves;
    logic [63:0] saved_q;  // wider than a level
    logic returned_q = 1'b0, broke_q = 1'b0;

    always_ff @(posedge clk_i) begin
      if (calls && depth == level) saved_q <= 64'({pc_t'(`SEQUENCER.pc_q + 1'b1), `SEQUENCER.frame_q});
      returned_q <= returns && depth == level + 1;
      broke_q <= running && (calls ? depth == CallDepth : instruction.opcode == OpReturn && depth == 0);
    end

    always_comb begin
      assume (level < CallDepth);
      if (busy_o) assert (depth <= CallDepth);
      if (busy_o && !running) assert (depth == 0);
      if (running && depth > level) assert (`SEQUENCER.stack_q[level] == saved_q);
      // A return restores what its call left: the next address, the pointers and the loop.
      if (running && returned_q) assert ({`SEQUENCER.pc_q, `SEQUENCER.frame_q} == saved_q);
      if (rst_ni && broke_q) assert (done_o && error_o != FaultNone);
      cover (running && returned_q && level == 1);
      cover (done_o && error_o == FaultCallStack && broke_q);
    end
  end

  typedef logic [$bits(delay_t)+1:0] steps_t;  // no sum of delays wraps
  wire dispatch_t dispatch = dispatch_of(instruction.opcode);
  wire writes = dispatch.writes && !(dispatch.has_terms && mode_has(instruction.mode, ModeHold));
  wire books = advances && writes && u_core.u_controller.addresses[0] == register;
  wire ours_lands = lands && write.address == register;
  logic owed_q;  // a write to `register` has issued and not landed
  writer_t unit_q;
  steps_t steps_q;

  always_ff @(posedge clk_i) begin
    if (step_ends) steps_q <= steps_q - 1'b1;
    if (clear || ours_lands) owed_q <= 1'b0;
    if (books) {owed_q, steps_q} <= {1'b1, steps_t'(`ISSUE.delay - 1'b1)};
    for (int unit = 0; unit < Writers; unit++) begin
      if (books && dispatch.units[unit]) unit_q <= writer_t'(unit);
    end
  end

  // Proved with the hazards, and then used for the wipe.
  wire halts_settled = !(advances && instruction.opcode == OpHalt && owed_q);

  if (Part == "hazards") begin : g_hazards
    `define SCOREBOARD `ISSUE.u_scoreboard
    logic ours_booked, one_is_due;

    // What makes the rest inductive: how the slots are spaced, and that they match our record.
    always_comb begin
      {ours_booked, one_is_due} = '0;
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
          one_is_due |= delay == '0;
          assert (slot.unit < Writers && delay <= backlog + latency - interval);
          if (delay == '0) assert (write == slot);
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
      if (!clear && `ISSUE.second_q) assert (`ISSUE.reads_b && ReadPorts == 1);
      if (!clear) assert (ours_booked == owed_q && one_is_due == write.valid);
    end

    always_comb if (!clear) begin
      for (int port = 0; port < ReadPorts; port++) begin
        automatic read_t read = u_core.reads[port];
        if (read.valid && !read.constant && !read.limb) begin
          if (read.address == register) assert (!owed_q);
          if (SharedPort) assert (!write.valid);
        end
        if (read.valid && read.limb) assert (u_core.u_io_buffer.state_q == '0);
      end
      if (books) assert (!owed_q);
      // Each write lands once, in the step that was booked, from the unit that was booked.
      assert ((write.valid && write.address == register) == (owed_q && steps_q == '0));
      if (ours_lands) assert (write.unit == unit_q);
      assert (halts_settled);
      if (advances && writes) assert (`ISSUE.u_scoreboard.chosen != '0);
      cover (running && ours_lands && unit_q == UnitAdder);
      cover (running && owed_q && unit_q == UnitMultiplier && `ISSUE.blocked);
    end
  end

  if (Part == "pacing") begin : g_pacing
    `define MULTIPLIER u_core.u_multiplier
    wire [1:0] products = 2'(rounds_on(UnitMultiplier, `MULTIPLIER.opcode_q));
    wire [1:0] waiting = `MULTIPLIER.pending_q ? products - `MULTIPLIER.next_q + 1'b1 : '0;
    wire [9:0] cycles_of_work = 10'(`MULTIPLIER.pace_q) + 10'(waiting) * 10'(MultiplierInterval);
    logic [9:0] booked_q;

    always_ff @(posedge clk_i) begin
      booked_q <= 10'(`ISSUE.backlogs[UnitMultiplier]) * 10'(Beats) + 10'(u_core.slice) + 1'b1;
    end

    // Operands reach the multiplier no sooner than the last product ahead of them starts.
    always_comb if (!clear) begin
      if (u_core.tag.to[UnitMultiplier] && `MULTIPLIER.pending_q) assert (`MULTIPLIER.start && waiting == 1);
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
      if (!clear && io_state == Fetch) assert (u_core.tag.to[UnitIo] && u_core.u_io_buffer.coef_q < Coefs);
      if (!clear && io_state == Horner) assert (!u_core.tag.to[UnitIo]);
      cover (offered_q && out_ready_i && out_valid_o);
      cover (offered_q && done_o);
      cover (in_ready_o && in_valid_i);
      cover (done_o && error_o == FaultNone);
    end
  end

  if (Part == "wipe") begin : g_wipe
    // What the wipe has done since the last cycle of a job or of a reset, in the order needed.
    logic [3:0] done_q = '1;
    wire [2:0] stage = u_core.u_controller.u_wiper.stage_q;
    wire address_t next_register = u_core.u_controller.u_wiper.register_q;
    wire wipes = wiping_o && advances;
    wire reads_r0 = instruction.a == '0 && instruction.b == '0 && instruction.mode == '0;
    wire is_zero = instruction.opcode == OpAdd && instruction.mode == '0 && instruction.immediate == '0;

    always_ff @(posedge clk_i) begin
      if (wiping_o && ours_lands) done_q[0] <= 1'b1;
      if (wipes && instruction.opcode == OpMul) done_q[1] <= 1'b1;
      if (wipes && instruction.opcode == OpHorner) done_q[2] <= done_q[1];
      if (wipes && instruction.opcode == OpTest) done_q[3] <= done_q[2];
      if (running || !rst_ni) done_q <= '0;
    end

    always_comb begin
      // So no job starts, and no wipe ends, before that is complete.
      if (!running && !wiping_o) assert (done_q == '1);
      if (wipes) assert (is_zero || reads_r0);

      assume (halts_settled);
      if (wiping_o && !clear) begin
        assert (stage <= 4 && (stage == 0 || next_register == '0));
        if (stage > 0 || register < next_register) assert (done_q[0] || owed_q);
        for (int n = 1; n < 4; n++) if (stage > n) assert (done_q[n]);
      end
      cover (wiping_o && busy_o && done_q == 4'b0001);
      cover (done_o && done_q == '0);
    end
  end
endmodule

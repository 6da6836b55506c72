// With no flip, a hardened core raises the alert only when a `require` asks for it.
//
// The two controllers and the two IO buffers each power up with anything in their flip-flops. The
// program, the operands, the host, the entropy and the resets are arbitrary. checks_proof has the
// datapath's check bits.
module quiet_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import rows_pkg::*;
(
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
  input bundle_t               bundle_i
);
  localparam logic [2:0] Idle = 3'b001, Run = 3'b000, Flush = 3'b101, Wipe = 3'b110;
  localparam logic [2:0] Resting = 0, Fetch = 3, Horner = 4;

  logic busy_o, done_o, wiping_o, out_valid_o, alert_o;
  logic [ErrorBits-1:0] error_o;

  pc_core u_core (
    .*, .load_i('0), .in_ready_o(), .out_data_o(),
    .entropy_ready_o(), .wants_entropy_o(), .instructions_o()
  );

  assign u_core.u_program.any = row_of(bundle_i, u_core.address);

  `define SAME(path) (u_core.path == u_core.g_hardened.u_shadow.path)
  `define GUARD u_core.g_hardened.u_guard
  `define SEQUENCER u_controller.u_sequencer
  `define ISSUE u_controller.g_width.u_issue
  `define SCOREBOARD `ISSUE.u_scoreboard
  `define IO u_io_buffer

  wire [2:0] phase = u_core.u_controller.phase_q, stage = u_core.u_controller.u_wiper.stage_q;
  wire address_t following = u_core.u_controller.u_wiper.register_q;
  wire instruction_t instruction = u_core.instruction;
  wire valid = u_core.u_controller.valid, advances = u_core.u_controller.advances;
  wire [2:0] io_state = u_core.`IO.state_q;
  wire settled = phase != Flush;

  logic first_q = 1'b1, asked_q = 1'b0;
  address_t register;

  wire asks = phase == Run && advances && instruction.opcode == OpRequire
           && u_core.io_zero == mode_has(instruction.mode, ModeNonzero)
           && instruction.immediate[ErrorBits-1:0] == FaultAlert;

  always_ff @(posedge clk_i) {first_q, register, asked_q} <= {1'b0, register, rst_ni && (asked_q || asks)};

  // What makes the claim inductive: when each flip-flop of the two copies has become the same.
  logic status, flow, issue, scoreboard, io, r0_is_due, is_empty;

  always_comb begin
    status = `SAME(u_controller.phase_q) && `SAME(u_controller.error_q) && `SAME(u_controller.odd_q)
          && `SAME(u_controller.busy_o) && `SAME(u_controller.done_o)
          && phase inside {Idle, Run, Flush, Wipe} && (phase != Run || busy_o)
          && !u_core.u_controller.flipped && !`GUARD.detects && !u_core.alarm
          && (asked_q || (!alert_o && error_o != FaultAlert));
    if (phase == Wipe) begin
      status &= `SAME(u_controller.u_wiper.stage_q) && `SAME(u_controller.u_wiper.register_q)
             && `SAME(u_controller.u_wiper.zeroes_q) && `SAME(u_controller.u_wiper.odd_q);
    end

    flow = !busy_o || (
      `SAME(u_controller.u_fetch.pc_q) && `SAME(`SEQUENCER.frame_q) && `SAME(`SEQUENCER.depth_q)
      && `SAME(`SEQUENCER.chunk_q) && `SAME(`SEQUENCER.options_q) && `SAME(`SEQUENCER.remaining_q)
      && u_core.row == row_of(bundle_t'(u_core.row), `GUARD.u_program_check.addresses_q[0]));
    for (int level = 0; level < CallDepth; level++) begin
      if (busy_o && level < u_core.`SEQUENCER.depth_q) begin
        flow &= `SAME(`SEQUENCER.stack_q[level]) && !(^u_core.`SEQUENCER.stack_q[level]);
      end
    end
    if (phase == Run) flow &= `SAME(u_controller.u_fetch.full_q);
    if (u_core.u_controller.fetched) flow &= `SAME(u_controller.u_fetch.bundle_o);

    issue = `SAME(`ISSUE.valid_o) && `SAME(`ISSUE.second_q) && `SAME(`ISSUE.backlogs) && `SAME(`ISSUE.tag_o.to);
    if (valid || u_core.tags[0].to != '0) issue &= `SAME(`ISSUE.instruction_o);
    if (u_core.tags[0].to != '0) issue &= `SAME(`ISSUE.tag_o);
    if (phase == Wipe && valid && instruction.opcode == OpAdd) issue &= instruction.a[AddressBits+:BankBits] == BankLimb;
    if (phase == Wipe && valid && instruction.opcode == OpHorner) issue &= instruction.immediate == Coefs - 1;
    if (phase == Wipe && u_core.`ISSUE.second_q) issue &= valid && instruction.opcode == OpMul;

    scoreboard = `SAME(`SCOREBOARD.write_o.valid) && `SAME(`SCOREBOARD.unstored_q.valid);
    {r0_is_due, is_empty} = 2'b01;
    for (int i = 0; i < PendingWrites; i++) begin
      scoreboard &= `SAME(`SCOREBOARD.writes_q[i].valid);
      if (u_core.`SCOREBOARD.writes_q[i].valid) begin
        scoreboard &= `SAME(`SCOREBOARD.writes_q[i]) && `SAME(`SCOREBOARD.delays_q[i]);
        r0_is_due |= u_core.`SCOREBOARD.writes_q[i].address == '0;
        is_empty = 1'b0;
      end
    end
    if (u_core.`SCOREBOARD.unstored_q.valid) scoreboard &= `SAME(`SCOREBOARD.unstored_q);
    if (phase == Idle) scoreboard &= is_empty || `SAME(`SCOREBOARD.write_o);
    // The last write's address decides what is forwarded, and nothing reads r0 before the first.
    if (!`SAME(`SCOREBOARD.write_o)) begin
      scoreboard &= u_core.scrambles && stage <= 2 && !u_core.`SCOREBOARD.write_o.valid
                 && (r0_is_due || (stage == 0 && following <= 1 && is_empty));
    end
  end

  // The wipe's first HORNER replaces the integer a word at a time, and its TEST does the rest.
  always_comb begin
    io = `SAME(`IO.state_q) && `SAME(`IO.free_o) && (!u_core.io_free || io_state == Resting);
    if (u_core.scrambles) begin
      io &= io_state == Resting;
    end else if (phase == Wipe && u_wipe.turns) begin
      io &= io_state inside {Resting, Fetch, Horner} && `SAME(`IO.index_q) && `SAME(`IO.coef_q)
         && u_core.`IO.coef_q == Coefs - 1 && u_core.`IO.index_q < IntegerWords;
      if (io_state == Fetch) io &= u_core.tags[0].to[UnitIo] && u_core.tags[0].slice == '0 && u_core.`IO.index_q == '0;
      else io &= `SAME(`IO.carry_q);
      for (int w = 1; w <= IntegerWords; w++) begin
        if (io_state == Resting || w <= u_core.`IO.index_q) begin
          io &= `SAME(`IO.integer_q[IntegerWords-w]) && `SAME(`IO.zero_o);
        end
      end
    end else begin
      io &= `SAME(`IO.integer_q) && `SAME(`IO.index_q) && `SAME(`IO.carry_q) && `SAME(`IO.coef_q)
         && `SAME(`IO.draws_q) && `SAME(`IO.add_q) && `SAME(`IO.subtract_q) && `SAME(`IO.p_carry_q)
         && `SAME(`IO.zero_o) && `SAME(`IO.flag_o);
    end
  end

  always_comb begin
    if (first_q) assume (!rst_ni || (phase == Idle && {status, flow, issue, scoreboard, io} == '1));
    if (phase == Run) assume (!u_core.flipped);

    if (alert_o || error_o == FaultAlert) assert (asked_q);
    assert (!`GUARD.detects);

`ifndef CLAIMS_ONLY
    assert (status);
    assert (flow);
    if (settled) assert (issue);
    if (settled) assert (scoreboard);
    if (settled) assert (io);
`endif

    cover (alert_o);
    cover (out_valid_o && out_ready_i);
    cover (u_core.drawn);
    cover (phase == Run && u_core.`SEQUENCER.executes && u_core.`SEQUENCER.leaves);
  end

  // It says which of the wipe's instructions is next.
  wipe_rule u_wipe (
    .*, .running_i(phase == Run), .spoilt_i(1'b0), .clear_i(u_core.clear), .scrambles_i(u_core.scrambles),
    .stage_i(stage), .following_i(following),
    .bundle_i(instruction), .waiting_i(valid), .goes_i(advances), .register_i(register),
    .under_way_i(1'b0),
    .stored_i(advances && instruction.opcode == OpAdd && address_t'(instruction.dst) == register)
  );
endmodule

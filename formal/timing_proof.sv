// Two cores run one program for one host, on different operands, and stay in step.
//
// The register files are cut out, so each core's operands are anything at all.
// They may differ in nothing that a job reveals anyway: whether a number is in range, the verdict
// of a `require`, and the flag at a call on it. The compiler confines those two to public routines.
//
// Hardened cores also get different entropy, at the same times. They may not differ in whether a
// word repeats the one before it. Nor does either detect a fault, as quiet_proof shows.
module timing_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input logic                        clk_i,
  input logic                        rst_ni,
  input logic                        start_i,
  input logic [ EntryBits-1:0]       entry_i,
  input logic [OptionBits-1:0]       options_i,
  input logic [  ItemBits-1:0]       items_i,
  input logic                        abort_i,
  input logic                        in_valid_i,
  input logic                        out_ready_i,
  input logic                        entropy_valid_i,
  input program_row_t                row_i,
  input logic [1:0][IoWordBits-1:0]  secret_words_i,
  input logic [1:0][IoWordBits-1:0]  random_words_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  for (genvar n = 0; n < 2; n++) begin : g_copy
    logic busy_o, done_o, wiping_o, in_ready_o, out_valid_o, entropy_ready_o, wants_entropy_o, alert_o;
    logic [ErrorBits-1:0] error_o;
    logic [31:0] instructions_o;

    pc_core u_core (
      .*, .load_i('0), .in_data_i(secret_words_i[n]), .entropy_i(random_words_i[n]), .out_data_o()
    );
    assign u_core.u_program.any = row_i;

    `define CONTROLLER u_core.u_controller
    `define FETCH `CONTROLLER.u_fetch
    `define SEQUENCER `CONTROLLER.u_sequencer
    `define ISSUE `CONTROLLER.g_width.u_issue
    `define SCOREBOARD `ISSUE.u_scoreboard
    logic [CallDepth-1:0][63:0] stack;
    always_comb for (int i = 0; i < CallDepth; i++) stack[i] = 64'(`SEQUENCER.stack_q[i]);

    logic [15:0] countdown;
    if (Divsteps > 0) assign countdown = 16'(u_core.u_io_buffer.g_inverter.u_inverter.countdown_q);
    else assign countdown = '0;

    logic [1023:0] issue;
    if (Wide) assign issue = 1024'({`ISSUE.bundle_q, `ISSUE.waiting_q, `ISSUE.flights});
    else assign issue = 1024'({
      `CONTROLLER.valid, u_core.instruction, `ISSUE.second_q, `ISSUE.backlogs,
      `SCOREBOARD.writes_q, `SCOREBOARD.delays_q, `SCOREBOARD.write_o, `SCOREBOARD.unstored_q
    });

    tag_t [Slots-1:0] tags;
    always_comb begin
      tags = u_core.tags;
      for (int slot = 0; slot < Slots; slot++) tags[slot].terms = '0;
    end

    logic [63:0] hardening;
    logic repeats;

    if (Hardened) begin : g_hardened
      `define ENTROPY u_core.g_hardened.u_entropy
      `define GUARD u_core.g_hardened.u_guard
      assign repeats = entropy_valid_i && entropy_ready_o && random_words_i[n] == `ENTROPY.last_q;
      assign hardening = 64'({
        `ENTROPY.owed_q, u_core.u_io_buffer.draws_q, u_core.alarm, alert_o, `GUARD.retired_q, instructions_o
      });

      always_comb assume (!`GUARD.detects);
    end else begin : g_plain
      assign {hardening, repeats} = '0;
    end

    // Every flip-flop of the controller but the terms, which SELECT masks with the flag.
    wire [4095:0] state = 4096'({
      `CONTROLLER.busy_o, `CONTROLLER.done_o, `CONTROLLER.error_q, `CONTROLLER.odd_q,
      `CONTROLLER.phase_q, u_core.slice, hardening,
      `FETCH.pc_q, u_core.row, `FETCH.full_q, `FETCH.bundle_o,
      `CONTROLLER.u_wiper.stage_q, `CONTROLLER.u_wiper.register_q,
      `CONTROLLER.u_wiper.zeroes_q, `CONTROLLER.u_wiper.odd_q,
      `SEQUENCER.frame_q, `SEQUENCER.depth_q, `SEQUENCER.options_q,
      `SEQUENCER.remaining_q, `SEQUENCER.chunk_q, stack, issue, tags,
      u_core.u_io_buffer.state_q, u_core.u_io_buffer.index_q, u_core.io_free, countdown
    });

    // The handshakes, and every address that reaches a memory.
    wire [511:0] seen = 512'({
      busy_o, done_o, error_o, wiping_o, in_ready_o, out_valid_o, entropy_ready_o, wants_entropy_o,
      u_core.reads, u_core.writes, u_core.stores, `FETCH.pc_d
    });

    wire instruction_t instruction = u_core.instruction;
    wire [3:0] revealed = {
      repeats,
      u_core.io_out_of_range,
      `CONTROLLER.advances && instruction.opcode == OpRequire && u_core.io_zero,
      `SEQUENCER.executes && `SEQUENCER.on_flag && u_core.io_flag
    };
  end

  always_comb begin
    if (first_q) assume (g_copy[0].state == g_copy[1].state);
    assume (g_copy[0].revealed == g_copy[1].revealed);
    assert (g_copy[0].state == g_copy[1].state);
    assert (g_copy[0].seen == g_copy[1].seen);

    cover (!first_q && g_copy[0].u_core.tags[0].to[UnitAdder] && g_copy[0].u_core.tags[0] != g_copy[1].u_core.tags[0]);
    cover (!first_q && g_copy[0].out_valid_o && g_copy[0].u_core.out_data_o != g_copy[1].u_core.out_data_o);
    cover (!first_q && g_copy[0].revealed[0]);
    if (Hardened) cover (!first_q && g_copy[0].u_core.drawn && random_words_i[0] != random_words_i[1]);
  end
endmodule

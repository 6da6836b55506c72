// The real controller, with one bit of its phase, its status or its wiper flipped in any cycles.
//
// Yosys cuts those flip-flops from what reads them: they drive `stored`, and the logic reads `seen`.
// The program, the IO buffer and the host may do anything.
module flip_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input logic                  clk_i,
  input logic                  rst_ni,
  input logic                  start_i,
  input logic [ EntryBits-1:0] entry_i,
  input logic [OptionBits-1:0] options_i,
  input logic [  ItemBits-1:0] items_i,
  input logic                  abort_i,
  input logic                  alarm_i,
  input bundle_t               word_i,
  input logic                  io_free_i,
  input logic                  io_flag_i,
  input logic                  io_zero_i,
  input logic                  io_out_of_range_i,
  input logic [4:0]            victim_i  // the bit that flips. Past the last, none does
);
  localparam logic [2:0] Idle = 3'b001, Run = 3'b000, Flush = 3'b101, Wipe = 3'b110;

  // In the order of control.py's list.
  typedef struct packed {
    struct packed {logic [2:0] phase; logic busy, done, odd;} status;
    logic [ErrorBits:0] error;
    logic [AddressBits+4:0] wiper;
  } state_t;

  logic busy_o, done_o, wiping_o, clear_o, scrambles_o;
  logic [ErrorBits-1:0] error_o;
  instruction_t instruction_o;

  pc_controller dut (
    .*, .retires_o(), .stack_flipped_o(), .address_o(), .step_ends_o(), .slice_o(),
    .reads_o(), .tag_o(), .write_o(), .store_o(), .io_start_o()
  );

  (* keep *) state_t stored, seen;
  wire state_t flips = state_t'(1) << victim_i;
  assign seen = stored ^ flips;

  // Outside the wipe, the wiper's counters are cleared before any use.
  wire [2:0] phase = stored.status.phase;
  wire is_hit = {flips.status, flips.error} != '0 || (phase == Wipe && flips.wiper != '0);
  wire spoilt = is_hit || alarm_i;
  wire issues = phase == Run && dut.advances;
  wire halts = issues && instruction_o.opcode == OpHalt && !spoilt && !abort_i;
  wire unmet = instruction_o.opcode == OpRequire && io_zero_i == mode_has(instruction_o.mode, ModeNonzero);

  logic first_q = 1'b1, halted_q = 1'b0, refused_q = 1'b0;
  logic clean_q = 1'b1;  // HALT ended the last job that the host started since a reset
  address_t register;

  always_ff @(posedge clk_i) begin
    {first_q, register, halted_q, refused_q} <= {1'b0, register, halts, issues && unmet && rst_ni};
    if (start_i && !busy_o) clean_q <= 1'b0;
    if (halts || !rst_ni) clean_q <= 1'b1;
  end

  wire is_spent = !dut.valid || instruction_o.opcode == OpHalt;  // the wiper offers HALT twice

  always_comb if (first_q && rst_ni) assume ({stored.status, stored.error} == {Idle, 3'b001, 5'd0} && is_spent);

  always_comb if (rst_ni) begin
    if (!busy_o && error_o == FaultNone) assert (clean_q);
    if (done_o && error_o == FaultNone) assert (halted_q);
    if (refused_q) assert (error_o != FaultNone && !stored.status.busy && !clean_q);
    if (dut.retires_o) assert (phase == Run);
    if (is_hit) assert (wiping_o);

    cover (done_o && error_o == FaultNone);
    cover (refused_q && error_o == FaultRefused && instruction_o.immediate[ErrorBits-1:0] == '0);
    cover (phase == Run && !busy_o);
    cover (phase == Wipe && flips.wiper != '0 && error_o == FaultAlert && stored.error == '0);
  end

`ifndef CLAIMS_ONLY
  // What makes that inductive: a flip never outlasts its cycle.
  always_comb if (rst_ni) begin
    assert (phase inside {Idle, Run, Flush, Wipe} && !(^stored.status) && !(^stored.error));
    if (phase == Wipe) assert (!(^stored.wiper));
    if (phase == Idle) assert (is_spent);
    if (phase == Run) assert (stored.status.busy);
    if (stored.status.busy) assert (!clean_q && !stored.status.done);
    else if (stored.error == '0) assert (clean_q);
  end
`endif

  bundle_t bundle;
  logic [Slots-1:0] waiting, goes, zeroes;

  if (Wide) begin : g_bundles
    `define ISSUE dut.g_width.u_issue
    assign {bundle, waiting, goes} = {`ISSUE.bundle_q, `ISSUE.waiting_q, `ISSUE.goes};
  end else begin : g_one_slot
    assign {bundle, waiting, goes} = {instruction_o, dut.valid, dut.advances};
  end

  for (genvar slot = 0; slot < Slots; slot++) begin : g_slot
    assign zeroes[slot] = goes[slot] && bundle[slot].opcode == OpAdd && address_t'(bundle[slot].dst) == register;
  end

  // A sum counts as it issues. That HALT waits for its result is proved with the hazards.
  wipe_rule u_wipe (
    .*, .running_i(dut.running), .spoilt_i(spoilt), .clear_i(clear_o || is_hit), .scrambles_i(scrambles_o),
    .stage_i(dut.u_wiper.stage_q), .following_i(dut.u_wiper.register_q),
    .bundle_i(bundle), .waiting_i(waiting), .goes_i(goes), .register_i(register),
    .under_way_i(1'b0), .stored_i(zeroes != '0)
  );
endmodule

// The micro-controller: runs a job from its entry point to a HALT or a fault, and then the wipe.
//
// A bundle passes from the fetch register through the sequencer to the issue register.
// Only the phase and the job's status are reset. All other control state is cleared between phases.
//
// The phase, the status and the wiper have check bits. If one fails, the error reads `alert` at once,
// any job ends, and the wipe starts again. So no single flip gives a success or skips the wipe.
module pc_controller
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                  clk_i,
  input  logic                  rst_ni,

  input  logic                  start_i,
  input  logic [ EntryBits-1:0] entry_i,
  input  logic [OptionBits-1:0] options_i,
  input  logic [  ItemBits-1:0] items_i,
  input  logic                  abort_i,
  input  logic                  alarm_i,        // as if a check bit had failed
  output logic                  busy_o,
  output logic                  done_o,
  output logic [ ErrorBits-1:0] error_o,
  output logic                  wiping_o,
  output logic                  retires_o,      // an instruction of the job issues, and is no HALT
  output logic                  stack_flipped_o,

  output pc_t                   address_o,
  input  bundle_t               word_i,

  output logic                  clear_o,
  output logic                  scrambles_o,
  output instruction_t          instruction_o,  // of the last slot
  output logic                  step_ends_o,
  output slice_index_t          slice_o,
  output reads_t [Slots-1:0]    reads_o,
  output tag_t   [Slots-1:0]    tag_o,
  output write_t [Slots-1:0]    write_o,
  output store_t [Slots-1:0]    store_o,

  output logic                  io_start_o,
  input  logic                  io_free_i,
  input  logic                  io_flag_i,
  input  logic                  io_zero_i,
  input  logic                  io_out_of_range_i
);
  // Run, then Flush for a cycle, then Wipe, then Idle for at least a cycle. Each bit is used alone.
  typedef enum logic [2:0] {Idle = 3'b001, Run = 3'b000, Flush = 3'b101, Wipe = 3'b110} phase_e;

  typedef logic [ErrorBits:0] code_t;

  function automatic code_t code_of(logic [ErrorBits-1:0] fault);
    return {^fault, fault};
  endfunction

  phase_e phase_d, phase_q;
  code_t code, error_q;
  logic odd_q, wiper_flipped, flipped, must_wipe, from_wiper, running, starts, unmet, halts, ends;
  logic fetched, sequenced, jumps, offers, ready, valid, issues, advances, is_io, illegal;
  pc_t following, target;
  bundle_t of_memory, of_program, of_wiper;

  wire [ErrorBits-1:0] refusal = instruction_o.immediate[ErrorBits-1:0];

  assign {must_wipe, from_wiper, clear_o} = phase_q;
  assign flipped     = ^{odd_q, phase_q, busy_o, done_o} || ^error_q || (from_wiper && wiper_flipped);
  assign error_o     = flipped ? FaultAlert : error_q[ErrorBits-1:0];
  assign wiping_o    = must_wipe || flipped;
  assign running     = phase_q == Run;
  assign starts      = start_i && !busy_o;
  assign step_ends_o = slice_o == '0;
  assign advances    = issues && step_ends_o;
  assign io_start_o  = advances && is_io;
  assign halts       = advances && instruction_o.opcode == OpHalt;
  assign retires_o   = running && advances && !halts;
  assign unmet       = instruction_o.opcode == OpRequire
                    && io_zero_i == mode_has(instruction_o.mode, ModeNonzero);

  if (Beats > 1) begin : g_beats
    always_ff @(posedge clk_i) begin
      slice_o <= clear_o || step_ends_o ? slice_index_t'(Beats - 1) : slice_o - 1'b1;
    end
  end else begin : g_one_beat
    assign slice_o = '0;
  end

  always_comb begin
    {ends, code} = {1'b1, code_of(FaultNone)};
    if (abort_i) code = code_of(FaultAborted);
    else if (!running) ends = 1'b0;
    else if (io_out_of_range_i) code = code_of(FaultOutOfRange);
    else if (valid && illegal) code = code_of(FaultIllegalInstruction);
    else if (valid && instruction_o.opcode inside {OpCall, OpReturn}) code = code_of(FaultCallStack);
    else if (advances && unmet) code = code_of(refusal == FaultNone ? FaultRefused : refusal);
    else ends = halts;

    case (phase_q)
      Idle:    phase_d = (busy_o ? !abort_i : start_i) ? Run : Idle;
      Run:     phase_d = ends ? Flush : Run;
      Wipe:    phase_d = halts ? Idle : Wipe;
      default: phase_d = Wipe;
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      phase_q <= Flush;
      {busy_o, done_o, odd_q, error_q} <= '0;
    end else if (flipped || alarm_i) begin
      phase_q <= Flush;
      {busy_o, done_o, odd_q, error_q} <= {3'b011, code_of(FaultAlert)};
    end else begin
      phase_q <= phase_d;
      busy_o  <= busy_o ? !ends : start_i;
      done_o  <= busy_o && ends;
      odd_q   <= (phase_d == Idle) ^ (busy_o || start_i);  // the other phases are even
      if (busy_o) error_q <= code;
      else if (start_i) error_q <= code_of(FaultNone);
    end
  end

  pc_fetch u_fetch (
    .clk_i, .address_o, .word_i, .start_i(starts), .entry_i, .running_i(running),
    .valid_o(fetched), .bundle_o(of_memory), .following_o(following),
    .done_i(sequenced), .jumps_i(jumps), .target_i(target)
  );

  pc_sequencer u_sequencer (
    .clk_i, .start_i(starts), .options_i, .items_i,
    .flag_i(io_flag_i), .flag_settled_i(!valid && io_free_i),
    .valid_i(fetched), .bundle_i(of_memory), .following_i(following),
    .done_o(sequenced), .jumps_o(jumps), .target_o(target),
    .offers_o(offers), .offer_o(of_program), .ready_i(ready), .stack_flipped_o
  );

  pc_wiper u_wiper (
    .clk_i, .clear_i(!from_wiper), .advance_i(ready), .bundle_o(of_wiper), .scrambles_o,
    .flipped_o(wiper_flipped)
  );

  wire offers_any = from_wiper || offers;
  wire bundle_t offer = from_wiper ? of_wiper : of_program;

  if (Wide) begin : g_width
    pc_bundle_issue u_issue (
      .clk_i, .clear_i(clear_o), .io_free_i, .flag_i(io_flag_i),
      .offers_i(offers_any), .offer_i(offer), .ready_o(ready),
      .valid_o(valid), .instruction_o, .issues_o(issues), .is_io_o(is_io), .illegal_o(illegal),
      .reads_o, .tag_o, .write_o, .store_o
    );
  end else begin : g_width
    pc_issue u_issue (
      .clk_i, .clear_i(clear_o), .io_free_i, .flag_i(io_flag_i),
      .step_ends_i(step_ends_o), .slice_i(slice_o),
      .offers_i(offers_any), .offer_i(offer), .ready_o(ready),
      .valid_o(valid), .instruction_o, .issues_o(issues), .is_io_o(is_io), .illegal_o(illegal),
      .reads_o, .tag_o, .write_o, .store_o
    );
  end
endmodule

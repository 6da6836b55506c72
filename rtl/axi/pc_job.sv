// Sees a job through: starts its unit, which is the core or the loader, and frames its streams.
//
// However it ends, a job uses exactly one packet of each stream that it names, so the next job
// starts in step. The output packet ends with the error word.
//
// The state and the error have check bits. If one fails, the error reads `alert` at once, and the
// job closes as after an abort, even if there was none. So no single flip gives a success, or ends
// a job before its wipe.
module pc_job
  import pc_config_pkg::*;
  import pc_registers_pkg::*;
  import pc_axi_pkg::*;
(
  input  logic                  clk_i,
  input  logic                  rst_ni,

  input  logic                  begin_i,      // only while not busy
  input  cause_e                obstacle_i,   // with begin_i: why the job cannot run
  input  logic                  load_i,       // with begin_i: its unit is the loader
  input  logic                  abort_i,
  input  logic                  detach_i,
  input  logic                  refused_i,
  input  logic                  alert_i,      // fails this job, or the last
  input  logic                  withdraw_i,   // drops the word that is on offer
  input  logic                  stream_in_i,  // these two hold while busy
  input  logic                  stream_out_i,
  output logic                  busy_o,
  output logic                  done_o,
  output logic                  draining_o,
  output error_t                error_o,
  output logic [31:0]           cycles_o,
  output logic                  flipped_o,

  output logic                  unit_loads_o,
  output logic                  unit_start_o,
  output logic                  unit_abort_o,
  input  logic                  unit_done_i,
  input  error_t                unit_error_i,
  input  logic                  unit_busy_i,  // with a job, or with the wipe
  output logic                  unit_in_valid_o,
  input  logic                  unit_in_ready_i,
  input  logic                  unit_out_valid_i,
  output logic                  unit_out_ready_o,
  input  logic [IoWordBits-1:0] unit_out_data_i,

  input  logic                  s_axis_tvalid,
  output logic                  s_axis_tready,
  input  logic                  s_axis_tlast,
  output logic                  m_axis_tvalid,
  input  logic                  m_axis_tready,
  output logic [IoWordBits-1:0] m_axis_tdata,
  output logic                  m_axis_tlast
);
  // Each has an even number of ones, so a flip leaves a state that is busy and does nothing.
  typedef enum logic [3:0] {
    Idle = 4'b0000, Launch = 4'b0011, Run = 4'b0101, Close = 4'b1001, Trail = 4'b1010
  } state_e;

  typedef struct packed {
    logic loads, aborts;
    logic owed;   // the job's input packet has not ended
    logic holds;  // word_q is on offer
    error_t error;
  } facts_t;

  state_e state_d, state_q;
  facts_t facts_d, facts_q;
  logic [IoWordBits-1:0] word_q;
  logic odd_q, has_room, closes, sends;
  cause_e cause;

  wire owed = facts_q.owed;
  wire facts_flipped = ^{odd_q, facts_q};

  assign flipped_o    = facts_flipped || ^state_q;
  assign error_o      = facts_flipped ? Alert : facts_q.error;
  assign busy_o       = state_q != Idle;
  assign done_o       = busy_o && state_d == Idle;
  assign draining_o   = state_q == Close && owed;
  assign unit_loads_o = facts_q.loads;
  assign unit_abort_o = facts_q.aborts;
  assign unit_start_o = state_q == Launch && !unit_busy_i && !alert_i;

  assign s_axis_tready    = owed && (unit_in_ready_i || state_q == Close);
  assign unit_in_valid_o  = owed && s_axis_tvalid;
  assign has_room         = !facts_q.holds || m_axis_tready || withdraw_i;
  assign unit_out_ready_o = stream_out_i && has_room;
  assign sends            = unit_out_ready_o && unit_out_valid_i;
  assign closes           = !owed && !unit_busy_i && has_room;

  assign m_axis_tlast  = state_q == Trail;
  assign m_axis_tvalid = facts_q.holds || m_axis_tlast;
  assign m_axis_tdata  = word_q | (m_axis_tlast ? IoWordBits'(error_o) : '0);

  always_comb begin
    state_d = state_q;
    case (state_q)
      Idle:    if (begin_i) state_d = obstacle_i == cause__none ? Launch : Close;
      Launch:  if (alert_i || unit_start_o) state_d = alert_i ? Close : Run;
      Run:     if (alert_i || unit_done_i) state_d = Close;
      Close:   if (closes) state_d = stream_out_i ? Trail : Idle;
      default: if (m_axis_tready) state_d = Idle;
    endcase
    if (flipped_o) state_d = Close;

    cause = cause__none;
    if (unit_done_i && unit_error_i != '0) cause = unit_error_i.cause;
    else if (unit_done_i && owed) cause = cause__long_input;
    else if (refused_i) cause = cause__bad_access;
    else if (stream_in_i && !owed && unit_in_ready_i && !unit_abort_o) cause = cause__short_input;
  end

  always_comb begin
    facts_d = facts_q;
    if (begin_i) begin
      {facts_d.loads, facts_d.aborts, facts_d.owed} = {load_i, 1'b0, stream_in_i};
      facts_d.error = '{cause: obstacle_i, fault: FaultNone};
    end else if (busy_o && state_q != Trail) begin
      if (detach_i || (s_axis_tvalid && s_axis_tready && s_axis_tlast)) facts_d.owed = 1'b0;
      if (abort_i || cause != cause__none) facts_d.aborts = 1'b1;
      if (facts_q.error.cause == cause__none) facts_d.error.cause = cause;
      if (facts_q.error.fault == FaultNone && unit_done_i) facts_d.error.fault = unit_error_i.fault;
    end
    if (has_room) facts_d.holds = sends;
    if (flipped_o || (alert_i && state_q != Trail)) {facts_d.aborts, facts_d.error} = {1'b1, Alert};
    if (flipped_o) facts_d.owed = 1'b0;  // the packet may have ended already
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      {facts_q, odd_q, word_q, cycles_o} <= '0;
    end else begin
      state_q <= state_d;
      {facts_q, odd_q} <= {facts_d, ^facts_d};
      // An abort makes the core withdraw its word, which AXI4-Stream forbids; this register holds it.
      if (has_room) word_q <= sends ? unit_out_data_i : '0;
      if (begin_i) cycles_o <= '0;
      else if (state_q == Run && !unit_done_i && cycles_o != '1) cycles_o <= cycles_o + 1'b1;
    end
  end
endmodule

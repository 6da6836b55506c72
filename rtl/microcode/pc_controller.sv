// The micro-controller: runs one job from its entry point to a HALT or a fault.
//
// Only the job's status is reset. All other control state is cleared whenever the core is idle.
module pc_controller
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter ProgramFile = "program.hex"
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,

  input  logic                  start_i,
  input  logic [ EntryBits-1:0] entry_i,
  input  logic [OptionBits-1:0] options_i,
  input  logic [  ItemBits-1:0] items_i,
  input  logic                  abort_i,
  output logic                  busy_o,
  output logic                  done_o,
  output logic [ ErrorBits-1:0] error_o,

  output instruction_t          instruction_o,
  output logic                  step_ends_o,
  output slice_index_t          slice_o,
  output read_t [ReadPorts-1:0] reads_o,
  output tag_t                  tag_o,
  output write_t                write_o,

  output logic                  io_start_o,
  input  logic                  io_free_i,
  input  logic                  io_flag_i,
  input  logic                  io_zero_i,
  input  logic                  io_out_of_range_i
);
  logic starts, issues, advances, is_io, illegal, stack_fault, unmet, ends;
  logic [ErrorBits-1:0] fault;
  address_t [Pointers-1:0] addresses;
  pc_t next_pc;

  assign starts      = start_i && !busy_o;
  assign step_ends_o = slice_o == '0;
  assign advances    = issues && step_ends_o;
  assign io_start_o  = advances && is_io;
  assign unmet       = instruction_o.opcode == OpRequire
                    && io_zero_i == mode_has(instruction_o.mode, ModeNonzero);

  if (Beats > 1) begin : g_beats
    always_ff @(posedge clk_i) begin
      slice_o <= !busy_o || step_ends_o ? slice_index_t'(Beats - 1) : slice_o - 1'b1;
    end
  end else begin : g_one_beat
    assign slice_o = '0;
  end

  always_comb begin
    ends = 1'b1;
    if (abort_i) fault = FaultAborted;
    else if (io_out_of_range_i) fault = FaultOutOfRange;
    else if (illegal) fault = FaultIllegalInstruction;
    else if (stack_fault) fault = FaultCallStack;
    else if (advances && unmet) fault = instruction_o.immediate[ErrorBits-1:0];
    else begin
      fault = FaultNone;
      ends  = advances && instruction_o.opcode == OpHalt;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {busy_o, done_o, error_o} <= '0;
    end else begin
      busy_o <= busy_o ? !ends : start_i;
      done_o <= busy_o && ends;
      if (busy_o) error_o <= fault;
      else if (start_i) error_o <= FaultNone;
    end
  end

  pc_program_rom #(.ProgramFile(ProgramFile)) u_rom (
    .clk_i, .read_i(starts || advances), .address_i(next_pc), .instruction_o
  );

  pc_sequencer u_sequencer (
    .clk_i, .start_i(starts), .entry_i, .options_i, .items_i,
    .instruction_i(instruction_o),
    .advance_i(advances),
    .next_pc_o(next_pc),
    .addresses_o(addresses),
    .stack_fault_o(stack_fault)
  );

  pc_issue u_issue (
    .clk_i,
    .clear_i(!busy_o),
    .step_ends_i(step_ends_o),
    .slice_i(slice_o),
    .instruction_i(instruction_o),
    .addresses_i(addresses),
    .io_free_i,
    .flag_i(io_flag_i),
    .issues_o(issues),
    .is_io_o(is_io),
    .illegal_o(illegal),
    .reads_o, .tag_o, .write_o
  );
endmodule

// The pairing processor behind AXI4-Lite, with AXI4-Stream data ports and an interrupt.
// docs/integration.md describes the ports, and paircore.rdl the registers.
module paircore_axi
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_registers_pkg::*;
  import pc_axi_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,  // the host loads the program, and the two files are not read
  parameter     ProgramFile  = "program.hex",
  parameter     ConstantFile = "constants.hex"
) (
  input  logic                      clk_i,
  input  logic                      rst_ni,
  output logic                      irq_o,

  input  logic                      s_axil_awvalid,
  output logic                      s_axil_awready,
  input  logic [BusAddressBits-1:0] s_axil_awaddr,
  input  logic                      s_axil_wvalid,
  output logic                      s_axil_wready,
  input  logic [31:0]               s_axil_wdata,
  input  logic [3:0]                s_axil_wstrb,
  output logic                      s_axil_bvalid,
  input  logic                      s_axil_bready,
  output logic [1:0]                s_axil_bresp,
  input  logic                      s_axil_arvalid,
  output logic                      s_axil_arready,
  input  logic [BusAddressBits-1:0] s_axil_araddr,
  output logic                      s_axil_rvalid,
  input  logic                      s_axil_rready,
  output logic [31:0]               s_axil_rdata,
  output logic [1:0]                s_axil_rresp,

  input  logic                      s_axis_tvalid,
  output logic                      s_axis_tready,
  input  logic [31:0]               s_axis_tdata,
  input  logic                      s_axis_tlast,

  output logic                      m_axis_tvalid,
  input  logic                      m_axis_tready,
  output logic [31:0]               m_axis_tdata,
  output logic                      m_axis_tlast
);
  logic write, read, refused;
  logic [BusAddressBits-1:0] address;
  logic [31:0] read_data;

  pc_axil_port u_port (
    .*, .write_o(write), .read_o(read), .address_o(address), .read_data_i(read_data),
    .refused_i(refused)
  );

  job_t job;
  command_t command;
  status_t status;
  error_t error;
  logic done, word_written, word_read;
  logic [31:0] cycles, out_data;

  pc_control #(.ProgramRam(ProgramRam)) u_control (
    .clk_i, .rst_ni, .irq_o,
    .write_i(write), .read_i(read), .address_i(address),
    .write_data_i(s_axil_wdata), .strobes_i(s_axil_wstrb),
    .read_data_o(read_data), .refused_o(refused),
    .job_o(job), .command_o(command), .word_written_o(word_written), .word_read_o(word_read),
    .status_i(status), .done_i(done), .error_i(error), .cycles_i(cycles), .word_i(out_data)
  );

  logic loading_q, start, abort, core_done, loader_done, unused_busy;
  logic in_valid, streamed_in, core_in_ready, loader_in_ready, out_valid, streamed_out;
  logic [31:0] in_data;
  logic [ErrorBits-1:0] core_fault;
  error_t loader_error;
  cause_e obstacle;
  load_t load;
  logic [34:0] unused_hardening;

  wire begins = command.starts || command.loads;
  wire in_ready = core_in_ready || loader_in_ready;

  assign in_valid           = streamed_in || word_written;
  assign in_data            = job.stream_in ? s_axis_tdata : s_axil_wdata;
  assign status.wants_input = in_ready && !job.stream_in;
  assign status.has_output  = out_valid && !job.stream_out;

  always_comb begin
    obstacle = cause__none;
    if (command.starts && !status.has_program) obstacle = cause__no_program;
    if (command.loads && !ProgramRam) obstacle = cause__no_program_ram;
  end

  always_ff @(posedge clk_i) begin
    if (begins) loading_q <= ProgramRam && command.loads;
  end

  pc_job u_job (
    .*,
    .begin_i(begins), .obstacle_i(obstacle), .abort_i(command.aborts), .detach_i(command.detaches),
    .refused_i(refused), .stream_in_i(job.stream_in), .stream_out_i(job.stream_out),
    .busy_o(status.busy), .done_o(done), .draining_o(status.draining),
    .error_o(error), .cycles_o(cycles),
    .unit_start_o(start), .unit_abort_o(abort), .unit_done_i(core_done || loader_done),
    .unit_error_i(loader_done ? loader_error : error_t'(core_fault)),
    .unit_wiping_i(status.wiping),
    .unit_in_valid_o(streamed_in), .unit_in_ready_i(in_ready),
    .unit_out_valid_i(out_valid), .unit_out_ready_o(streamed_out), .unit_out_data_i(out_data)
  );

  pc_core #(
    .ProgramRam(ProgramRam), .ProgramFile(ProgramFile), .ConstantFile(ConstantFile)
  ) u_core (
    .clk_i, .rst_ni,
    .start_i(start && !loading_q), .entry_i(job.entry), .options_i(job.options),
    .items_i(job.items), .abort_i(abort),
    .busy_o(unused_busy), .done_o(core_done), .error_o(core_fault), .wiping_o(status.wiping),
    .load_i(load),
    .entropy_valid_i(1'b0), .entropy_ready_o(unused_hardening[0]), .entropy_i('0),
    .wants_entropy_o(unused_hardening[1]), .alert_o(unused_hardening[2]),
    .instructions_o(unused_hardening[34:3]),
    .in_valid_i(in_valid), .in_ready_o(core_in_ready), .in_data_i(in_data),
    .out_valid_o(out_valid), .out_ready_i(streamed_out || word_read), .out_data_o(out_data)
  );

  if (ProgramRam) begin : g_ram
    pc_loader u_loader (
      .clk_i, .rst_ni,
      .start_i(start && loading_q), .abort_i(abort), .done_o(loader_done), .error_o(loader_error),
      .has_program_o(status.has_program),
      .in_valid_i(in_valid), .in_ready_o(loader_in_ready), .in_data_i(in_data),
      .load_o(load)
    );
  end else begin : g_rom
    assign {loader_done, loader_error, loader_in_ready, load} = '0;
    assign status.has_program = 1'b1;
  end
endmodule

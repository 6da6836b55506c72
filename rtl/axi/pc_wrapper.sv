// Everything between the AXI top's ports and its core.
module pc_wrapper
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_registers_pkg::*;
  import pc_axi_pkg::*;
#(
  parameter bit ProgramRam = 1'b0
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  from_host_t  host_i,
  output to_host_t    host_o,
  input  from_core_t  core_i,
  output to_core_t    core_o,
  output logic [31:0] in_data_o,
  output load_t       load_o,
  output logic        alert_o,
  input  logic        distrusted_i  // a hardened top's two wrappers have differed
);
  logic write, read, refused;
  logic [BusAddressBits-1:0] address;
  logic [31:0] read_data;

  pc_axil_port u_port (
    .clk_i, .rst_ni,
    .s_axil_awvalid(host_i.awvalid), .s_axil_awready(host_o.awready), .s_axil_awaddr(host_i.awaddr),
    .s_axil_wvalid(host_i.wvalid), .s_axil_wready(host_o.wready),
    .s_axil_bvalid(host_o.bvalid), .s_axil_bready(host_i.bready), .s_axil_bresp(host_o.bresp),
    .s_axil_arvalid(host_i.arvalid), .s_axil_arready(host_o.arready), .s_axil_araddr(host_i.araddr),
    .s_axil_rvalid(host_o.r.valid), .s_axil_rready(host_i.rready),
    .s_axil_rdata(host_o.r.data), .s_axil_rresp(host_o.r.response),
    .write_o(write), .read_o(read), .address_o(address), .read_data_i(read_data),
    .refused_i(refused)
  );

  job_t job;
  command_t command;
  status_t status;
  error_t error;
  logic done, word_written, word_read, job_flipped, loader_flipped;
  logic [31:0] cycles;

  wire alarm = job_flipped || loader_flipped || distrusted_i || core_i.alert
            || (core_i.done && core_i.fault == FaultAlert);

  pc_control #(.ProgramRam(ProgramRam)) u_control (
    .clk_i, .rst_ni, .irq_o(host_o.irq),
    .write_i(write), .read_i(read), .address_i(address),
    .write_data_i(host_i.wdata), .strobes_i(host_i.wstrb),
    .read_data_o(read_data), .refused_o(refused),
    .job_o(job), .command_o(command), .word_written_o(word_written), .word_read_o(word_read),
    .status_i(status), .done_i(done), .alarm_i(alarm), .alert_o, .error_i(error),
    .cycles_i(cycles), .instructions_i(core_i.instructions), .word_i(core_i.out_data)
  );

  logic loads, start, abort, loader_done, loader_in_ready, streamed_in, streamed_out;
  error_t loader_error;
  cause_e obstacle;

  wire begins = command.starts || command.loads;
  wire in_valid = streamed_in || word_written;
  wire in_ready = core_i.in_ready || loader_in_ready;
  wire out_valid = core_i.out_valid && !distrusted_i;

  assign in_data_o            = job.stream_in ? host_i.s_tdata : host_i.wdata;
  assign status.wants_input   = in_ready && !job.stream_in;
  assign status.has_output    = out_valid && !job.stream_out;
  assign status.wiping        = core_i.wiping;
  assign status.wants_entropy = core_i.wants_entropy;

  assign core_o = '{
    starts: start && !loads, aborts: abort, job: job,
    in_valid: in_valid, out_ready: streamed_out || word_read
  };

  always_comb begin
    obstacle = cause__none;
    if (command.starts && !status.has_program) obstacle = cause__no_program;
    if (command.loads && !ProgramRam) obstacle = cause__no_program_ram;
  end

  pc_job u_job (
    .clk_i, .rst_ni,
    .begin_i(begins), .obstacle_i(obstacle), .load_i(ProgramRam && command.loads),
    .abort_i(command.aborts), .detach_i(command.detaches), .refused_i(refused),
    .alert_i(alert_o), .withdraw_i(distrusted_i),
    .stream_in_i(job.stream_in), .stream_out_i(job.stream_out),
    .busy_o(status.busy), .done_o(done), .draining_o(status.draining),
    .error_o(error), .cycles_o(cycles), .flipped_o(job_flipped),
    .unit_loads_o(loads), .unit_start_o(start), .unit_abort_o(abort),
    .unit_done_i(core_i.done || loader_done),
    .unit_error_i(loader_done ? loader_error : error_t'(core_i.fault)),
    .unit_busy_i(core_i.busy || core_i.wiping),
    .unit_in_valid_o(streamed_in), .unit_in_ready_i(in_ready),
    .unit_out_valid_i(out_valid), .unit_out_ready_o(streamed_out), .unit_out_data_i(core_i.out_data),
    .s_axis_tvalid(host_i.s_tvalid), .s_axis_tready(host_o.s_tready), .s_axis_tlast(host_i.s_tlast),
    .m_axis_tvalid(host_o.m.valid), .m_axis_tready(host_i.m_tready),
    .m_axis_tdata(host_o.m.data), .m_axis_tlast(host_o.m.last)
  );

  if (ProgramRam) begin : g_ram
    pc_loader u_loader (
      .clk_i, .rst_ni,
      .start_i(start && loads), .abort_i(abort), .done_o(loader_done), .error_o(loader_error),
      .has_program_o(status.has_program), .flipped_o(loader_flipped),
      .in_valid_i(in_valid), .in_ready_o(loader_in_ready), .in_data_i(in_data_o),
      .load_o
    );
  end else begin : g_rom
    assign {loader_done, loader_error, loader_flipped, loader_in_ready, load_o} = '0;
    assign status.has_program = 1'b1;
  end
endmodule

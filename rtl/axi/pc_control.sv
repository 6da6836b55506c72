// The register block, and the rules by which an access is refused. A refused one changes nothing
// here but status.refused, and reads as zero.
module pc_control
  import pc_config_pkg::*;
  import pc_registers_pkg::*;
  import pc_axi_pkg::*;
#(
  parameter bit ProgramRam = 1'b0
) (
  input  logic                      clk_i,
  input  logic                      rst_ni,
  output logic                      irq_o,

  input  logic                      write_i,
  input  logic                      read_i,
  input  logic [BusAddressBits-1:0] address_i,
  input  logic [31:0]               write_data_i,
  input  logic [3:0]                strobes_i,
  output logic [31:0]               read_data_o,
  output logic                      refused_o,

  output job_t                      job_o,
  output command_t                  command_o,  // these three pulse
  output logic                      word_written_o,
  output logic                      word_read_o,
  input  status_t                   status_i,
  input  logic                      done_i,
  input  logic                      alarm_i,
  output logic                      alert_o,    // from an alarm until the host clears it
  input  error_t                    error_i,
  input  logic [31:0]               cycles_i,
  input  logic [31:0]               instructions_i,
  input  logic [31:0]               word_i
);
  paircore__in_t to_block;
  paircore__out_t block;
  logic unmapped, bad_command;
  logic [4:0] unused_response;  // every access ends in its own cycle

  wire partial = write_i && strobes_i != '1;

  pc_registers u_registers (
    .clk(clk_i),
    .arst_n(rst_ni),
    .s_cpuif_req(read_i || (write_i && !partial)),
    .s_cpuif_req_is_wr(write_i),
    .s_cpuif_addr(address_i),
    .s_cpuif_wr_data(write_data_i),
    .s_cpuif_wr_biten('1),
    .s_cpuif_rd_data(read_data_o),
    .s_cpuif_rd_err(unmapped),
    .s_cpuif_wr_err(unused_response[0]),  // the same as rd_err
    .s_cpuif_rd_ack(unused_response[1]),
    .s_cpuif_wr_ack(unused_response[2]),
    .s_cpuif_req_stall_rd(unused_response[3]),
    .s_cpuif_req_stall_wr(unused_response[4]),
    .hwif_in(to_block),
    .hwif_out(block)
  );

  wire command_t asked = '{
    starts: block.command.wr_data.start,
    loads: block.command.wr_data.load,
    aborts: block.command.wr_data.abort,
    detaches: block.command.wr_data.detach
  };

  wire several = (asked & (asked - 1'b1)) != '0;

  assign bad_command    = (asked.starts || asked.loads) && (status_i.busy || several);
  assign command_o      = block.command.req && !bad_command ? asked : '0;
  assign word_written_o = block.data_in.req && status_i.wants_input;
  assign word_read_o    = block.data_out.req && status_i.has_output;

  assign refused_o = partial || unmapped
                  || (block.command.req && bad_command)
                  || (block.job.entry.swacc && write_i && status_i.busy)
                  || (block.data_in.req && !word_written_o)
                  || (block.data_out.req && !word_read_o);

  assign job_o = '{
    entry: {block.job.entry_high.value, block.job.entry.value},
    options: {block.job.options_high.value, block.job.options.value},
    items: block.job.items.value,
    stream_in: block.job.stream_in.value,
    stream_out: block.job.stream_out.value
  };

  // status.done is kept with its complement, so that no flip can set it.
  logic done_q, undone_q, refused_q;

  wire clears = block.status.req && write_i;
  wire done = done_q && !undone_q;
  wire ends_done = command_o.starts || command_o.loads || (clears && block.status.wr_data.done);
  wire done_d = done_i || (done && !ends_done);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {done_q, undone_q} <= 2'b01;
      {refused_q, alert_o, irq_o} <= '0;
    end else begin
      {done_q, undone_q} <= {done_d, !done_d};
      refused_q <= refused_o || (refused_q && !(clears && block.status.wr_data.refused));
      alert_o <= alarm_i || done_q == undone_q || (alert_o && !(clears && block.status.wr_data.alert));
      irq_o <= (block.irq_enable.done.value && done)
            || (block.irq_enable.refused.value && refused_q)
            || (block.irq_enable.wants_input.value && status_i.wants_input)
            || (block.irq_enable.has_output.value && status_i.has_output)
            || (block.irq_enable.alert.value && alert_o);
    end
  end

  assign to_block.version.image.next      = 16'(ImageVersion);
  assign to_block.curve.id.next           = CurveId;
  assign to_block.profile.id.next         = ProfileId;
  assign to_block.build.prime_bits.next   = 16'(PrimeBits);
  assign to_block.build.number_words.next = 8'(IntegerWords);
  assign to_block.build.program_ram.next  = ProgramRam;
  assign to_block.build.hardened.next     = Hardened;
  assign to_block.image.words.next        = ImageWords;

  assign to_block.job.entry.swwel        = status_i.busy;
  assign to_block.job.entry_high.swwel   = status_i.busy;
  assign to_block.job.options.swwel      = status_i.busy;
  assign to_block.job.options_high.swwel = status_i.busy;
  assign to_block.job.stream_in.swwel    = status_i.busy;
  assign to_block.job.stream_out.swwel   = status_i.busy;
  assign to_block.job.items.swwel        = status_i.busy;
  assign to_block.command.wr_ack         = block.command.req;

  assign to_block.status.wr_ack  = clears;
  assign to_block.status.rd_ack  = block.status.req && !write_i;
  assign to_block.status.rd_data = '{
    busy: status_i.busy, done: done, refused: refused_q, wants_input: status_i.wants_input,
    has_output: status_i.has_output, draining: status_i.draining, wiping: status_i.wiping,
    has_program: status_i.has_program, alert: alert_o, wants_entropy: status_i.wants_entropy,
    default: '0
  };

  assign to_block.error.fault.next        = error_i.fault;
  assign to_block.error.cause.next        = error_i.cause;
  assign to_block.cycles.count.next       = cycles_i;
  assign to_block.instructions.count.next = instructions_i;

  assign to_block.data_in.wr_ack        = block.data_in.req;
  assign to_block.data_out.rd_ack       = block.data_out.req;
  assign to_block.data_out.rd_data.word = status_i.has_output ? word_i : '0;
endmodule

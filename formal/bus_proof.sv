// The whole AXI top around any core that keeps core_contract, under any lawful masters.
// bus_flips_proof has the alerts.
module bus_proof
  import pc_config_pkg::*;
  import pc_registers_pkg::*;
  import pc_axi_pkg::*;
#(
  parameter bit ProgramRam = 1'b0
) (
  input logic                      clk_i,
  input logic                      rst_ni,
  input logic                      s_axil_awvalid,
  input logic [BusAddressBits-1:0] s_axil_awaddr,
  input logic                      s_axil_wvalid,
  input logic [31:0]               s_axil_wdata,
  input logic [3:0]                s_axil_wstrb,
  input logic                      s_axil_bready,
  input logic                      s_axil_arvalid,
  input logic [BusAddressBits-1:0] s_axil_araddr,
  input logic                      s_axil_rready,
  input logic                      s_axis_tvalid,
  input logic [31:0]               s_axis_tdata,
  input logic                      s_axis_tlast,
  input logic                      m_axis_tready,
  input logic [63:0]               core_i
);
  logic irq_o, s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  logic s_axis_tready, m_axis_tvalid, m_axis_tlast;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic [31:0] s_axil_rdata, m_axis_tdata;

  paircore_axi #(.ProgramRam(ProgramRam)) dut (.*);
  `define WRAPPER dut.u_wrapper
  assign dut.u_core.any = core_i;

  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;
  always_comb if (first_q) assume (!rst_ni);

  // The rule of all seven channels: what is offered stays until it is taken.
  logic [6:0] lawful;
  `define CHANNEL(n, VALID, READY, PAYLOAD) \
    channel_rule #($bits(PAYLOAD)) u_channel``n ( \
      .clk_i, .rst_ni, .valid(VALID), .ready(READY), .payload(PAYLOAD), .holds(lawful[n]));
  `CHANNEL(0, s_axil_awvalid, s_axil_awready, s_axil_awaddr)
  `CHANNEL(1, s_axil_wvalid, s_axil_wready, {s_axil_wdata, s_axil_wstrb})
  `CHANNEL(2, s_axil_arvalid, s_axil_arready, s_axil_araddr)
  `CHANNEL(3, s_axis_tvalid, s_axis_tready, {s_axis_tdata, s_axis_tlast})
  `CHANNEL(4, s_axil_bvalid, s_axil_bready, s_axil_bresp)
  `CHANNEL(5, s_axil_rvalid, s_axil_rready, {s_axil_rdata, s_axil_rresp})
  `CHANNEL(6, m_axis_tvalid, m_axis_tready, {m_axis_tdata, m_axis_tlast})

  always_comb begin
    assume (lawful[3:0] == '1 && dut.core.fault != FaultAlert);
    assert (lawful[6:4] == '1);
  end

  // AXI4-Lite: one response for each request, and none without; no request waits for long.
  wire writes = s_axil_awvalid && s_axil_awready, reads = s_axil_arvalid && s_axil_arready;
  logic write_owed_q, read_owed_q, result_read_q;
  logic [1:0] write_wait_q, read_wait_q;

  always_ff @(posedge clk_i) begin
    write_owed_q <= rst_ni && (writes || (write_owed_q && !s_axil_bready));
    read_owed_q  <= rst_ni && (reads || (read_owed_q && !s_axil_rready));
    write_wait_q <= s_axil_awvalid && s_axil_wvalid && !write_owed_q && !writes ? write_wait_q + 1'b1 : '0;
    read_wait_q  <= s_axil_arvalid && !read_owed_q && !reads ? read_wait_q + 1'b1 : '0;
    if (reads) result_read_q <= s_axil_araddr >> 2 == 'h44 >> 2;
  end

  always_comb if (rst_ni) begin
    assert (writes == (s_axil_wvalid && s_axil_wready));
    assert (s_axil_bvalid == write_owed_q && s_axil_rvalid == read_owed_q);
    assert (!(writes && write_owed_q) && !(reads && read_owed_q) && !(writes && reads));
    assert (write_wait_q <= 1 && read_wait_q <= 2);
    assert (!s_axil_bresp[0] && !s_axil_rresp[0]);
    assert (writes == `WRAPPER.write && reads == `WRAPPER.read);
    if (writes || reads) assert (`WRAPPER.address >> 2 == (writes ? s_axil_awaddr : s_axil_araddr) >> 2);
    // Nothing lingers, and a refused read gives nothing.
    if (!s_axil_rvalid || s_axil_rresp != '0) assert (s_axil_rdata == '0);
    if (!m_axis_tvalid) assert (m_axis_tdata == '0);
  end

  // Jobs: one packet each way, no word lost or made up, and no success after any mishap.
  wire busy = `WRAPPER.status.busy;
  wire takes = s_axis_tvalid && s_axis_tready, gives = m_axis_tvalid && m_axis_tready;
  wire unit_takes = `WRAPPER.in_valid && `WRAPPER.in_ready;
  wire core_gives = dut.u_core.out_valid_o && dut.u_core.out_ready_i;
  logic in_open_q, out_open_q, held_q, mishap_q, finished_q;
  logic [31:0] word_q;
  job_t job_q;

  always_ff @(posedge clk_i) begin
    if ((takes && s_axis_tlast) || `WRAPPER.command.detaches) in_open_q <= 1'b0;
    if (gives && m_axis_tlast) out_open_q <= 1'b0;
    if (gives) held_q <= 1'b0;
    if (core_gives && `WRAPPER.job.stream_out) {held_q, word_q} <= {1'b1, dut.u_core.out_data_o};
    if (dut.core.done || `WRAPPER.loader_done) finished_q <= 1'b1;
    if ((takes && !unit_takes) || (dut.core.done && dut.core.fault != '0)) mishap_q <= 1'b1;
    if (`WRAPPER.refused && !finished_q) mishap_q <= 1'b1;
    if (`WRAPPER.begins) begin
      {in_open_q, out_open_q} <= {`WRAPPER.job.stream_in, `WRAPPER.job.stream_out};
      {mishap_q, finished_q, job_q} <= {2'b00, `WRAPPER.job};
    end
    if (!rst_ni) {in_open_q, out_open_q, held_q} <= '0;
  end

  // What makes the rest inductive.
  localparam logic [3:0] Idle = 4'b0000, Launch = 4'b0011, Run = 4'b0101;
  localparam logic [3:0] Close = 4'b1001, Trail = 4'b1010;
  wire [3:0] state = `WRAPPER.u_job.state_q;
  logic loader_active;

  if (ProgramRam) begin : g_loader
    wire [2:0] part = `WRAPPER.g_ram.u_loader.state_q;
    assign loader_active = part != '0;
    always_comb if (rst_ni) assert (part <= 4 && !(part > 2 && `WRAPPER.status.has_program));
  end else begin : g_no_loader
    assign loader_active = 1'b0;
  end

  always_comb if (rst_ni) begin
    assert (state inside {Idle, Launch, Run, Close, Trail});
    assert (!`WRAPPER.alarm && !dut.alert && `WRAPPER.u_control.done_q != `WRAPPER.u_control.undone_q);
    assert (!`WRAPPER.u_control.u_registers.external_pending);
    assert ((dut.u_core.busy_o || dut.core.done) == (state == Run && !`WRAPPER.loads));
    assert ((loader_active || `WRAPPER.loader_done) == (state == Run && `WRAPPER.loads));
    assert (!(loader_active && `WRAPPER.loader_done));
    if (state == Launch) assert (`WRAPPER.loads ? ProgramRam : `WRAPPER.status.has_program);
    assert (in_open_q == `WRAPPER.u_job.owed && !(in_open_q && (!`WRAPPER.job.stream_in || state == Trail)));
    assert (out_open_q == (busy && `WRAPPER.job.stream_out));
    assert ((state == Trail) == (m_axis_tvalid && m_axis_tlast));
    assert (held_q == `WRAPPER.u_job.facts_q.holds && (held_q || `WRAPPER.u_job.word_q == '0));
    if (state == Trail) assert (!`WRAPPER.status.wiping);
    if (state inside {Launch, Run}) assert (!finished_q && `WRAPPER.error.fault == '0);
    if (busy && `WRAPPER.error == '0) assert (!mishap_q && (state < Close || (finished_q && !in_open_q)));
  end

  always_comb if (rst_ni) begin
    if (s_axis_tready) assert (in_open_q);
    if (m_axis_tvalid) assert (out_open_q);
    if (!busy) assert (!in_open_q && !out_open_q && !dut.u_core.busy_o && !`WRAPPER.in_ready);
    if (busy) assert (!`WRAPPER.begins && `WRAPPER.job == job_q);

    if (unit_takes && `WRAPPER.job.stream_in) assert (takes && dut.in_data == s_axis_tdata);
    if (unit_takes && !`WRAPPER.job.stream_in) assert (writes && dut.in_data == s_axil_wdata);
    assert (held_q == (m_axis_tvalid && !m_axis_tlast));
    if (held_q) assert (m_axis_tdata == word_q && !(core_gives && !gives));
    if (core_gives && !`WRAPPER.job.stream_out) assert (reads && `WRAPPER.read_data == dut.u_core.out_data_o);
    if (m_axis_tvalid && m_axis_tlast) assert (m_axis_tdata == 32'(`WRAPPER.error));

    if (`WRAPPER.done) assert (!`WRAPPER.status.wiping);
    if (`WRAPPER.done && `WRAPPER.error == '0) assert (finished_q && !mishap_q);
    if (dut.u_core.start_i) assert (`WRAPPER.status.has_program && !dut.u_core.busy_o);
    if (dut.load.instruction || dut.load.constant) assert (!dut.u_core.busy_o);
    if (dut.load.instruction || dut.load.constant) assert (!`WRAPPER.status.has_program);

    cover (s_axil_bvalid && s_axil_bresp != '0 && s_axil_rvalid);
    if (ProgramRam) begin
      cover (`WRAPPER.done && `WRAPPER.error.cause == cause__wrong_version);
      cover (`WRAPPER.done && `WRAPPER.error.cause == cause__no_program);
    end else begin
      cover (gives && m_axis_tlast && `WRAPPER.error == '0 && job_q.stream_in && word_q == 32'd7);
      cover (`WRAPPER.done && `WRAPPER.error.cause == cause__short_input);
      cover (`WRAPPER.done && `WRAPPER.error.cause == cause__long_input);
      cover (s_axil_rvalid && result_read_q && s_axil_rdata != '0);
    end
  end
endmodule

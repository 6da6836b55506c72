// The pairing processor behind AXI4-Lite, with AXI4-Stream data ports and an interrupt.
// docs/integration.md describes the ports, and paircore.rdl the registers.
module paircore_axi
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_axi_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,  // the host loads the program, and the two files are not read
  parameter     ProgramFile  = "program.hex",
  parameter     ConstantFile = "constants.hex"
) (
  input  logic                      clk_i,
  input  logic                      rst_ni,
  output logic                      irq_o,

`ifdef PC_HARDENED
  input  logic                      entropy_valid_i,
  output logic                      entropy_ready_o,
  input  logic [31:0]               entropy_i,
  output logic                      alert_o,
`endif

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
`ifndef PC_HARDENED
  logic entropy_ready_o, alert_o;
  wire entropy_valid_i = 1'b0;
  wire [31:0] entropy_i = '0;
  wire unused_hardening = ^{entropy_ready_o, alert_o};
`endif

  wire from_host_t host = '{
    awvalid: s_axil_awvalid, awaddr: s_axil_awaddr,
    wvalid: s_axil_wvalid, wdata: s_axil_wdata, wstrb: s_axil_wstrb, bready: s_axil_bready,
    arvalid: s_axil_arvalid, araddr: s_axil_araddr, rready: s_axil_rready,
    s_tvalid: s_axis_tvalid, s_tdata: s_axis_tdata, s_tlast: s_axis_tlast, m_tready: m_axis_tready
  };

  to_host_t answers, shown;
  from_core_t core;
  to_core_t orders;
  load_t load;
  logic [31:0] in_data;
  logic alert, distrusted;

  assign {irq_o, s_axis_tready}                          = {shown.irq, shown.s_tready};
  assign {s_axil_awready, s_axil_wready, s_axil_arready} = {shown.awready, shown.wready, shown.arready};
  assign {s_axil_bvalid, s_axil_bresp}                   = {shown.bvalid, shown.bresp};
  assign {s_axil_rvalid, s_axil_rresp, s_axil_rdata}     = shown.r;
  assign {m_axis_tvalid, m_axis_tlast, m_axis_tdata}     = shown.m;
  assign alert_o                                         = core.alert || distrusted;

  pc_wrapper #(.ProgramRam(ProgramRam)) u_wrapper (
    .clk_i, .rst_ni, .host_i(host), .host_o(answers), .core_i(core), .core_o(orders),
    .in_data_o(in_data), .load_o(load), .alert_o(alert), .distrusted_i(distrusted)
  );

  pc_core #(
    .ProgramRam(ProgramRam), .ProgramFile(ProgramFile), .ConstantFile(ConstantFile)
  ) u_core (
    .clk_i, .rst_ni,
    .start_i(orders.starts), .entry_i(orders.job.entry), .options_i(orders.job.options),
    .items_i(orders.job.items), .abort_i(orders.aborts || distrusted),
    .busy_o(core.busy), .done_o(core.done), .error_o(core.fault), .wiping_o(core.wiping),
    .load_i(load),
    .in_valid_i(orders.in_valid), .in_ready_o(core.in_ready), .in_data_i(in_data),
    .out_valid_o(core.out_valid), .out_ready_i(orders.out_ready), .out_data_o(core.out_data),
    .entropy_valid_i, .entropy_ready_o, .entropy_i, .wants_entropy_o(core.wants_entropy),
    .alert_o(core.alert), .instructions_o(core.instructions)
  );

  if (Hardened) begin : g_hardened
    to_host_t shadow_answers;
    to_core_t shadow_orders;
    load_t shadow_load;
    logic shadow_alert;

    pc_bus_shadow #(.ProgramRam(ProgramRam)) u_shadow (
      .clk_i, .rst_ni, .host_i(host), .host_o(shadow_answers), .core_i(core), .core_o(shadow_orders),
      .load_o(shadow_load), .alert_o(shadow_alert), .distrusted_i(distrusted)
    );

    pc_bus_guard u_guard (
      .clk_i, .rst_ni, .answers_i({shadow_answers, answers}), .orders_i({shadow_orders, orders}),
      .loads_i({shadow_load, load}), .alerts_i({shadow_alert, alert}),
      .answers_o(shown), .distrusted_o(distrusted)
    );
  end else begin : g_plain
    assign {shown, distrusted} = {answers, 1'b0};
    wire unused_comparands = ^{alert, orders.job.stream_in, orders.job.stream_out};
  end
endmodule

// paircore_axi on a ULX3S, behind the board's USB serial port. The program is in ROM.
module pc_ulx3s
  import pc_axi_pkg::*;
  import pc_link_pkg::*;
(
  input  logic clk_i,            // 25 MHz
  input  logic button_i,         // resets while it is pressed
  input  logic rx_i,
  output logic tx_o,
  output logic led_o,            // the interrupt
  output logic wifi_gpio0_o,     // on boards up to v3.0.x
  output logic wifi_gpio0_v31_o  // the same signal, which v3.1.x has on another pin
);
  localparam int ClockHz = 25_000_000, Baud = 1_000_000;

  // Left to float, the ESP32's boot pin can make it reboot the board.
  assign wifi_gpio0_o     = 1'b1;
  assign wifi_gpio0_v31_o = 1'b1;

  // The FPGA's configuration sets these to zero, which gives the first reset.
  // verilator lint_off PROCASSINIT
  logic [3:0] released_q = '0;
  logic rst_ni = 1'b0;
  // verilator lint_on PROCASSINIT

  always_ff @(posedge clk_i) begin
    released_q <= {released_q[2:0], !button_i};
    rst_ni     <= &released_q[3:1];
  end

  logic request_valid, reply_valid, reply_ready;
  message_t request, reply;

  pc_link #(.ClocksPerBit(ClockHz / Baud)) u_link (
    .clk_i, .rst_ni, .rx_i, .tx_o,
    .request_valid_o(request_valid), .request_o(request),
    .reply_valid_i(reply_valid), .reply_ready_o(reply_ready), .reply_i(reply)
  );

  logic [BusAddressBits-1:0] address;
  logic s_axil_awvalid, s_axil_awready, s_axil_wvalid, s_axil_wready, s_axil_bvalid;
  logic s_axil_arvalid, s_axil_arready, s_axil_rvalid;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic [31:0] s_axil_wdata, s_axil_rdata, unused_data;
  logic unused_ready, unused_valid, unused_last;

  pc_bridge u_bridge (
    .clk_i, .rst_ni,
    .request_valid_i(request_valid), .request_i(request),
    .reply_valid_o(reply_valid), .reply_ready_i(reply_ready), .reply_o(reply),
    .address_o(address),
    .awvalid_o(s_axil_awvalid), .awready_i(s_axil_awready),
    .wvalid_o(s_axil_wvalid), .wready_i(s_axil_wready), .wdata_o(s_axil_wdata),
    .bvalid_i(s_axil_bvalid), .bresp_i(s_axil_bresp),
    .arvalid_o(s_axil_arvalid), .arready_i(s_axil_arready),
    .rvalid_i(s_axil_rvalid), .rdata_i(s_axil_rdata), .rresp_i(s_axil_rresp)
  );

  paircore_axi u_paircore (
    .*, .irq_o(led_o),
    .s_axil_awaddr(address), .s_axil_araddr(address), .s_axil_wstrb('1),
    .s_axil_bready(1'b1), .s_axil_rready(1'b1),
    .s_axis_tvalid(1'b0), .s_axis_tready(unused_ready), .s_axis_tdata('0), .s_axis_tlast(1'b0),
    .m_axis_tvalid(unused_valid), .m_axis_tready(1'b1), .m_axis_tdata(unused_data),
    .m_axis_tlast(unused_last)
  );
endmodule

// An AXI4-Lite slave that turns each transaction into an access of one cycle.
//
// A write is taken straight from the bus, and read data is cleared once the master has it, so no
// operand or result stays here. No output depends on an input of the same cycle.
module pc_axil_port
  import pc_axi_pkg::*;
(
  input  logic                      clk_i,
  input  logic                      rst_ni,

  input  logic                      s_axil_awvalid,
  output logic                      s_axil_awready,
  input  logic [BusAddressBits-1:0] s_axil_awaddr,
  input  logic                      s_axil_wvalid,
  output logic                      s_axil_wready,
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

  output logic                      write_o,
  output logic                      read_o,
  output logic [BusAddressBits-1:0] address_o,
  input  logic [31:0]               read_data_i,
  input  logic                      refused_i
);
  // Writes go first. They cannot starve reads, since each takes three cycles.
  wire will_write = s_axil_awvalid && s_axil_wvalid && !write_o && !s_axil_bvalid;
  wire will_read = s_axil_arvalid && !read_o && !s_axil_rvalid && !will_write;
  wire [BusAddressBits-1:0] address = will_write ? s_axil_awaddr : s_axil_araddr;

  assign {s_axil_awready, s_axil_wready, s_axil_arready} = {write_o, write_o, read_o};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {write_o, read_o, address_o} <= '0;
      {s_axil_bvalid, s_axil_bresp, s_axil_rvalid, s_axil_rresp, s_axil_rdata} <= '0;
    end else begin
      write_o <= will_write;
      read_o  <= will_read;
      if (will_write || will_read) address_o <= address & ~BusAddressBits'(3);

      s_axil_bvalid <= write_o || (s_axil_bvalid && !s_axil_bready);
      if (write_o) s_axil_bresp <= refused_i ? SlaveError : Okay;

      s_axil_rvalid <= read_o || (s_axil_rvalid && !s_axil_rready);
      if (read_o) s_axil_rresp <= refused_i ? SlaveError : Okay;
      if (read_o || s_axil_rready) s_axil_rdata <= read_o ? read_data_i : '0;
    end
  end
endmodule

// Types shared by the modules of the AXI top.
package pc_axi_pkg;
  import pc_config_pkg::*;
  import pc_registers_pkg::*;

  localparam int BusAddressBits = PC_REGISTERS_MIN_ADDR_WIDTH;

  typedef struct packed {
    logic [EntryBits-1:0] entry;
    logic [OptionBits-1:0] options;
    logic [ItemBits-1:0] items;
    logic stream_in;
    logic stream_out;
  } job_t;

  typedef struct packed {logic starts, loads, aborts, detaches;} command_t;

  typedef struct packed {
    logic busy, wants_input, has_output, draining, wiping, has_program, wants_entropy;
  } status_t;

  // The error register, and the last word of every output packet.
  typedef struct packed {
    cause_e cause;
    logic [ErrorBits-1:0] fault;
  } error_t;

  localparam error_t Alert = '{cause: cause__none, fault: FaultAlert};
  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  // The wrapper's ports, in bundles, so that a hardened top can compare two wrappers.
  typedef struct packed {
    logic awvalid, wvalid, bready, arvalid, rready, s_tvalid, s_tlast, m_tready;
    logic [BusAddressBits-1:0] awaddr, araddr;
    logic [3:0] wstrb;
    logic [31:0] wdata, s_tdata;
  } from_host_t;

  typedef struct packed {
    logic valid;
    logic [1:0] response;
    logic [31:0] data;
  } reading_t;

  typedef struct packed {
    logic valid, last;
    logic [31:0] data;
  } beat_t;

  typedef struct packed {
    logic irq, awready, wready, bvalid, arready, s_tready;
    logic [1:0] bresp;
    reading_t r;
    beat_t m;
  } to_host_t;

  typedef struct packed {
    logic busy, done, wiping, in_ready, out_valid, wants_entropy, alert;
    logic [ErrorBits-1:0] fault;
    logic [31:0] out_data, instructions;
  } from_core_t;

  typedef struct packed {
    logic starts, aborts, in_valid, out_ready;
    job_t job;
  } to_core_t;
endpackage

// The bare pairing processor, with its program in ROM. docs/integration.md describes the ports.
//
// A pulse on start_i while the core is not busy runs one job. Its operands and results are plain
// integers on two valid/ready streams, lowest word first. done_o pulses when the job has ended,
// and error_o then says why. The core then wipes itself; a job that starts meanwhile waits.
module paircore
  import pc_config_pkg::*;
#(
  parameter ProgramFile  = "program.hex",
  parameter ConstantFile = "constants.hex"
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

`ifdef PC_HARDENED
  input  logic                  entropy_valid_i,
  output logic                  entropy_ready_o,
  input  logic [IoWordBits-1:0] entropy_i,
  output logic                  alert_o,
  output logic [31:0]           instructions_o,
`endif

  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [IoWordBits-1:0] in_data_i,

  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [IoWordBits-1:0] out_data_o
);
  logic unused_wiping, unused_wants_entropy;

`ifndef PC_HARDENED
  logic unused_ready, unused_alert;
  logic [31:0] unused_instructions;
`endif

  pc_core #(.ProgramFile(ProgramFile), .ConstantFile(ConstantFile)) u_core (
`ifndef PC_HARDENED
    .entropy_valid_i(1'b0), .entropy_ready_o(unused_ready), .entropy_i('0),
    .alert_o(unused_alert), .instructions_o(unused_instructions),
`endif
    .wiping_o(unused_wiping), .wants_entropy_o(unused_wants_entropy), .load_i('0), .*
  );
endmodule

// Any core that keeps core_contract. The harness drives `any`.
module pc_core
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,
  parameter     ProgramFile  = "",
  parameter     ConstantFile = ""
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
  output logic                  wiping_o,
  input  load_t                 load_i,
  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [IoWordBits-1:0] in_data_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [IoWordBits-1:0] out_data_o,
  input  logic                  entropy_valid_i,
  output logic                  entropy_ready_o,
  input  logic [IoWordBits-1:0] entropy_i,
  output logic                  wants_entropy_o,
  output logic                  alert_o,
  output logic [31:0]           instructions_o
);
  logic [63:0] any;
  logic holds;

  assign {busy_o, done_o, error_o, wiping_o, in_ready_o, out_valid_o, out_data_o} = any;
  assign {entropy_ready_o, wants_entropy_o, alert_o, instructions_o} = '0;

  core_contract u_contract (.*);
  always_comb assume (holds);
endmodule

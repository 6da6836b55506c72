// Stands in for rtl/paircore.sv in a simulated cluster: the same core, inside pc_sim_top.
//
// That is compiled apart, once for all the cores, so only its ports can be seen from outside.
module paircore
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter ProgramFile  = "program.hex",
  parameter ConstantFile = "constants.hex"
) (
  input  logic                  clk_i, rst_ni, start_i, abort_i, in_valid_i, out_ready_i,
  input  logic [ EntryBits-1:0] entry_i,
  input  logic [OptionBits-1:0] options_i,
  input  logic [  ItemBits-1:0] items_i,
  input  logic [IoWordBits-1:0] in_data_i,
  output logic                  busy_o, done_o, in_ready_o, out_valid_o,
  output logic [ ErrorBits-1:0] error_o,
  output logic [IoWordBits-1:0] out_data_o
);
  logic wiping_o, entropy_ready_o, wants_entropy_o, alert_o;
  logic [31:0] instructions_o;
  logic [Slots-1:0] write_o;
  word_address_t pc_o;
  logic [OpcodeBits-1:0] opcode_o;
  address_t [Slots-1:0] write_address_o;
  slice_index_t write_slice_o;
  slice_t [Slots-1:0] write_data_o;

  pc_sim_top u_probed (.*, .routine_i('0), .entropy_valid_i(1'b0), .entropy_i('0));
endmodule

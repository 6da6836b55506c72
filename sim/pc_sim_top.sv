// The core, with the inner signals that lock-step compares brought out to ports.
module pc_sim_top
  import pc_config_pkg::*;
  import pc_pkg::*;
(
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
  output logic [31:0]           instructions_o,

  // For the waves alone: where the running routine starts, so that its name stays in place.
  input  word_address_t         routine_i,

  output word_address_t         pc_o,
  output logic [OpcodeBits-1:0] opcode_o,         // of the last slot
  output logic     [Slots-1:0]  write_o,
  output address_t [Slots-1:0]  write_address_o,
  output slice_index_t          write_slice_o,
  output slice_t   [Slots-1:0]  write_data_o      // a cycle after its write
);
  pc_core u_core (.*, .load_i('0));

  wire unused_routine = ^routine_i;

  // The core has no use for the address of the instruction that is issuing, so it is kept here.
  `define CONTROLLER u_core.u_controller
  wire pc_t sequenced = `CONTROLLER.following - pc_t'(`CONTROLLER.fetched);
  pc_t issuing_q;

  always_ff @(posedge clk_i) if (`CONTROLLER.ready) issuing_q <= sequenced;

  wire pc_t bundle = `CONTROLLER.running && `CONTROLLER.valid ? issuing_q : sequenced;
  wire ram_row_t [Slots-1:0] written = u_core.g_width.u_regfile.forwarded;

  assign pc_o          = word_address_t'(bundle) * word_address_t'(Slots);
  assign opcode_o      = u_core.instruction.opcode;
  assign write_slice_o = u_core.slice;

  for (genvar slot = 0; slot < Slots; slot++) begin : g_slot
    wire writes = u_core.writes[slot].valid;
    wire address_t address = u_core.writes[slot].address;

    assign write_o[slot]         = writes;
    assign write_address_o[slot] = address;
    assign write_data_o[slot]    = slice_of(written[slot]);
  end
endmodule

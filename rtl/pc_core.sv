// The processor under both tops: the ports of paircore, and those of the wipe and the program RAM.
// Only a hardened core uses the last group of ports.
module pc_core
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,
  parameter     ProgramFile  = "program.hex",
  parameter     ConstantFile = "constants.hex"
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
  input  load_t                 load_i,    // only while the core is not busy

  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [IoWordBits-1:0] in_data_i,

  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [IoWordBits-1:0] out_data_o,

  input  logic                  entropy_valid_i,
  output logic                  entropy_ready_o,
  input  logic [IoWordBits-1:0] entropy_i,
  output logic                  wants_entropy_o,  // a job is waiting for a word of it
  output logic                  alert_o,
  output logic [31:0]           instructions_o
);
  reads_t [Slots-1:0] reads;
  slice_t [Slots-1:0][ReadPorts-1:0] operands;
  slice_index_t slice;
  tag_t [Slots-1:0] tags;
  write_t [Slots-1:0] writes;
  store_t [Slots-1:0] stores;
  slice_t [Slots-1:0] write_data;
  loose_t [Adders-1:0][1:0] sums;
  loose_t [1:0] product;

  instruction_t instruction;
  logic clear, step_ends, io_start, io_free, io_flag, io_zero, io_out_of_range;
  logic [Limbs-1:0][LimbBits-1:0] limbs;

  pc_t address;
  program_row_t row;
  outputs_t own, shown;
  slice_t noise;
  logic alarm, drawn, scrambles, retires, stack_flipped, regfile_flipped, multiplier_flipped;
  logic [Adders-1:0] adder_flipped;
  logic [Slots-1:0] normaliser_flipped;

  wire abort = abort_i || alert_o;

  assign {busy_o, done_o, wiping_o, in_ready_o, out_valid_o, wants_entropy_o, error_o, out_data_o} =
      shown;

  pc_program_memory #(.ProgramRam(ProgramRam), .ProgramFile(ProgramFile)) u_program (
    .clk_i, .load_i, .address_i(address), .row_o(row)
  );

  pc_controller u_controller (
    .clk_i, .rst_ni,
    .start_i, .entry_i, .options_i, .items_i, .abort_i(abort), .alarm_i(alarm),
    .busy_o(own.busy), .done_o(own.done), .error_o(own.error), .wiping_o(own.wiping),
    .retires_o(retires), .stack_flipped_o(stack_flipped),
    .address_o(address), .word_i(bundle_t'(row)),
    .clear_o(clear),
    .scrambles_o(scrambles),
    .instruction_o(instruction),
    .step_ends_o(step_ends),
    .slice_o(slice),
    .reads_o(reads),
    .tag_o(tags),
    .write_o(writes),
    .store_o(stores),
    .io_start_o(io_start),
    .io_free_i(io_free),
    .io_flag_i(io_flag),
    .io_zero_i(io_zero),
    .io_out_of_range_i(io_out_of_range)
  );

  if (Wide) begin : g_width
    pc_banked_regfile #(.ProgramRam(ProgramRam), .ConstantFile(ConstantFile)) u_regfile (
      .clk_i, .load_i, .reads_i(reads), .limbs_i(limbs), .operands_o(operands),
      .write_data_i(write_data), .store_i(stores)
    );

    assign regfile_flipped = 1'b0;
    wire unused_noise = ^{noise, scrambles};
  end else begin : g_width
    pc_regfile #(.ProgramRam(ProgramRam), .ConstantFile(ConstantFile)) u_regfile (
      .clk_i, .load_i, .reads_i(reads), .limbs_i(limbs), .operands_o(operands),
      .slice_i(slice), .write_i(writes[0].valid), .write_data_i(write_data), .store_i(stores),
      .noise_i(scrambles ? noise : '0), .flipped_o(regfile_flipped)
    );
  end

  pc_multiplier u_multiplier (
    .clk_i, .clear_i(clear), .tag_i(tags[Last]), .operands_i(operands[Last]), .product_o(product),
    .flipped_o(multiplier_flipped)
  );

  for (genvar slot = 0; slot < Adders; slot++) begin : g_adder
    pc_adder u_adder (
      .clk_i, .tag_i(tags[slot]), .operands_i(operands[slot]), .sum_o(sums[slot]),
      .flipped_o(adder_flipped[slot])
    );
  end

  // One normaliser serves the units of a slot.
  for (genvar slot = 0; slot < Slots; slot++) begin : g_slot
    loose_t [Writers-1:0][1:0] results;

    assign results[UnitAdder]      = slot < Adders ? sums[slot%Adders] : product;
    assign results[UnitMultiplier] = slot == Last ? product : sums[slot%Adders];

    pc_normaliser u_normaliser (
      .clk_i,
      .slice_i(slice),
      .write_i(writes[slot].valid),
      .unit_i(writes[slot].unit),
      .results_i(results),
      .stored_o(write_data[slot]),
      .flipped_o(normaliser_flipped[slot])
    );

    wire unused_address = ^writes[slot].address;
  end

  pc_io_buffer u_io_buffer (
    .clk_i,
    .clear_i(clear),
    .step_ends_i(step_ends),
    .start_i(io_start),
    .instruction_i(instruction),
    .tag_i(tags[Last]),
    .operand_i(operands[Last][0]),
    .free_o(io_free),
    .flag_o(io_flag),
    .zero_o(io_zero),
    .out_of_range_o(io_out_of_range),
    .limbs_o(limbs),
    .in_valid_i, .in_ready_o(own.in_ready), .in_data_i,
    .out_valid_o(own.out_valid), .out_ready_i, .out_data_o(own.out_data),
    .wants_entropy_o(own.wants_entropy), .entropy_valid_i(drawn), .entropy_i
  );

  wire flipped = regfile_flipped || multiplier_flipped || {adder_flipped, normaliser_flipped} != '0;

  if (Hardened) begin : g_hardened
    outputs_t shadow_outputs;
    orders_t shadow_orders;

    wire orders_t orders = '{
      clear: clear, scrambles: scrambles, retires: retires, stack_flipped: stack_flipped,
      address: address, reads: reads[0], tag: tags[0], write: writes[0], store: stores[0],
      limbs: limbs
    };

    pc_entropy u_entropy (
      .clk_i, .rst_ni, .entropy_valid_i, .entropy_ready_o, .entropy_i,
      .wanted_i(own.wants_entropy), .drawn_o(drawn), .wiping_i(own.wiping), .noise_o(noise)
    );

    pc_shadow u_shadow (
      .clk_i, .rst_ni, .start_i, .entry_i, .options_i, .items_i, .abort_i(abort), .alarm_i(alarm),
      .word_i(bundle_t'(row)), .operand_i(operands[0][0]),
      .in_valid_i, .in_data_i, .out_ready_i, .entropy_valid_i(drawn), .entropy_i,
      .outputs_o(shadow_outputs), .orders_o(shadow_orders)
    );

    pc_guard u_guard (
      .clk_i, .rst_ni, .start_i,
      .outputs_i({shadow_outputs, own}), .orders_i({shadow_orders, orders}),
      .row_i(row), .flipped_i(flipped),
      .outputs_o(shown), .alarm_o(alarm), .alert_o, .instructions_o
    );
  end else begin : g_plain
    assign shown = own;
    assign {entropy_ready_o, drawn, noise, alarm, alert_o, instructions_o} = '0;
    wire unused_hardening = ^{entropy_valid_i, retires, stack_flipped, flipped};
  end
endmodule

// A second controller and a second IO buffer. They get the same inputs as the first, and drive
// nothing but the comparison in pc_guard. Synthesis must not merge them with the first.
(* keep_hierarchy, dont_touch = "true" *)
module pc_shadow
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
  input  logic                  alarm_i,
  input  bundle_t               word_i,
  input  slice_t                operand_i,
  input  logic                  in_valid_i,
  input  logic [IoWordBits-1:0] in_data_i,
  input  logic                  out_ready_i,
  input  logic                  entropy_valid_i,
  input  logic [IoWordBits-1:0] entropy_i,
  output outputs_t              outputs_o,
  output orders_t               orders_o
);
  instruction_t instruction;
  slice_index_t unused_slice;
  tag_t tag;
  logic clear, step_ends, io_start, io_free, io_flag, io_zero, io_out_of_range;

  assign {orders_o.clear, orders_o.tag} = {clear, tag};

  pc_controller u_controller (
    .clk_i, .rst_ni, .start_i, .entry_i, .options_i, .items_i, .abort_i, .alarm_i, .word_i,
    .busy_o(outputs_o.busy), .done_o(outputs_o.done), .error_o(outputs_o.error),
    .wiping_o(outputs_o.wiping),
    .retires_o(orders_o.retires), .stack_flipped_o(orders_o.stack_flipped),
    .address_o(orders_o.address), .scrambles_o(orders_o.scrambles),
    .reads_o(orders_o.reads), .write_o(orders_o.write), .store_o(orders_o.store),
    .clear_o(clear), .instruction_o(instruction), .step_ends_o(step_ends), .slice_o(unused_slice),
    .tag_o(tag), .io_start_o(io_start), .io_free_i(io_free), .io_flag_i(io_flag),
    .io_zero_i(io_zero), .io_out_of_range_i(io_out_of_range)
  );

  pc_io_buffer u_io_buffer (
    .clk_i, .operand_i, .in_valid_i, .in_data_i, .out_ready_i, .entropy_valid_i, .entropy_i,
    .in_ready_o(outputs_o.in_ready), .out_valid_o(outputs_o.out_valid),
    .out_data_o(outputs_o.out_data), .wants_entropy_o(outputs_o.wants_entropy),
    .limbs_o(orders_o.limbs),
    .clear_i(clear), .instruction_i(instruction), .step_ends_i(step_ends), .tag_i(tag),
    .start_i(io_start), .free_o(io_free), .flag_o(io_flag), .zero_o(io_zero),
    .out_of_range_o(io_out_of_range)
  );
endmodule

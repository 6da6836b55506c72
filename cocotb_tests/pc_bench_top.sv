// The units under test side by side, so that one build serves every bench. Structs are spelt out
// as fields here, which keeps their layout out of the Python. A wide core has only its
// register file and its IO buffer beside it.
module pc_bench_top
  import pc_config_pkg::*;
  import pc_pkg::*;
();
  /*verilator public_flat_rw_on*/
  logic clk, rst_n;
  slice_index_t slice;

  logic to_adder, to_multiplier, first, last, from_multiplier, multiplier_clear;
  slice_index_t operand_slice;
  logic [OpcodeBits-1:0] opcode;
  logic [ModeBits-1:0] mode;
  logic [ReadPorts*TermBits-1:0] terms;
  logic [ReadPorts*$bits(slice_t)-1:0] operands;
  logic [2*$bits(loose_t)-1:0] sum, product;
  logic [$bits(slice_t)-1:0] stored;

  logic fp_start, fp_is_common, fp_adds_common, from_bench;
  logic [$bits(x_t)-1:0] fp_x;
  logic [$bits(y_t)-1:0] fp_y;
  logic [$bits(loose_t)-1:0] fp_result;
  logic [2*$bits(loose_t)-1:0] loose;

  logic [Slots*ReadPorts-1:0] regfile_read, regfile_constant, regfile_limb, regfile_forwarded;
  logic [Slots*ReadPorts*AddressBits-1:0] regfile_addresses;
  logic [Limbs*LimbBits-1:0] regfile_limbs;
  logic [Slots*ReadPorts*$bits(slice_t)-1:0] regfile_operands;
  logic regfile_write;
  logic [Slots-1:0] regfile_store;
  logic [Slots*AddressBits-1:0] regfile_store_address;
  logic [Slots*$bits(slice_t)-1:0] regfile_write_data;

  logic buffer_clear, buffer_start, buffer_free, buffer_zero;
  logic [IoWordBits-1:0] buffer_data;

  logic [EntryBits-1:0] entry;
  logic [OptionBits-1:0] options;
  logic [ItemBits-1:0] items;

  logic controller_start, controller_abort, controller_busy, controller_done, controller_wiping;
  logic [ErrorBits-1:0] controller_error;
  logic step_ends, io_start, io_free, write, store;
  logic [ReadPorts-1:0] read, read_constant, read_limb, read_forwarded;
  logic [ReadPorts*AddressBits-1:0] read_addresses;
  address_t write_address, store_address;

  logic start, abort, busy, done, in_valid, in_ready, out_valid, out_ready;
  logic [ErrorBits-1:0] error;
  logic [IoWordBits-1:0] in_data, out_data;
  logic [ReadPorts-1:0] ram_collisions;  // a macro in pc_ram's place need not survive one
  /*verilator public_off*/

  // No name here reaches into a wide core's banks. formal/banks_proof.sv has their collisions.
  `define RAM u_core.u_core.g_width.u_regfile.u_ram

  for (genvar port = 0; port < (Wide ? 0 : ReadPorts); port++) begin : g_collision
    assign ram_collisions[port] = `RAM.read_i[port] && `RAM.write_i
        && (SharedPort || `RAM.read_addr_i[port] == `RAM.write_addr_i);
  end

  read_t [Slots*ReadPorts-1:0] regfile_reads;

  for (genvar n = 0; n < Slots * ReadPorts; n++) begin : g_read
    assign regfile_reads[n] = '{
      valid: regfile_read[n],
      constant: regfile_constant[n],
      limb: regfile_limb[n],
      forwarded: regfile_forwarded[n],
      address: regfile_addresses[n*AddressBits+:AddressBits]
    };
  end

  if (Wide) begin : g_width
    store_t [Slots-1:0] stores;

    for (genvar slot = 0; slot < Slots; slot++) begin : g_slot
      assign stores[slot] = '{
        valid: regfile_store[slot], address: regfile_store_address[slot*AddressBits+:AddressBits]
      };
    end

    pc_banked_regfile u_regfile (
      .clk_i(clk),
      .load_i('0),
      .reads_i(regfile_reads),
      .limbs_i(regfile_limbs),
      .operands_o(regfile_operands),
      .write_data_i(regfile_write_data),
      .store_i(stores)
    );
  end else begin : g_width
    tag_t tag;
    loose_t [Writers-1:0][1:0] results;
    read_t [ReadPorts-1:0] controller_reads;
    write_t controller_write;
    store_t controller_store;
    instruction_t instruction;

    assign tag = '{
      to: Units'(to_adder) << UnitAdder | Units'(to_multiplier) << UnitMultiplier,
      first: first, last: last,
      slice: operand_slice, opcode: opcode, mode: mode, terms: terms, default: '0
    };
    assign results[UnitAdder] = from_bench ? loose : sum;
    assign results[UnitMultiplier] = product;
    assign write = controller_write.valid;
    assign write_address = controller_write.address;
    assign store = controller_store.valid;
    assign store_address = controller_store.address;

    for (genvar port = 0; port < ReadPorts; port++) begin : g_port
      assign read[port] = controller_reads[port].valid;
      assign read_constant[port] = controller_reads[port].constant;
      assign read_limb[port] = controller_reads[port].limb;
      assign read_forwarded[port] = controller_reads[port].forwarded;
      assign read_addresses[port*AddressBits+:AddressBits] = controller_reads[port].address;
    end

    pc_adder u_adder (.clk_i(clk), .tag_i(tag), .operands_i(operands), .sum_o(sum), .flipped_o());

    pc_multiplier u_multiplier (
      .clk_i(clk), .clear_i(multiplier_clear), .tag_i(tag), .operands_i(operands),
      .product_o(product), .flipped_o()
    );

    // No instruction takes both of its operands to their bounds at once.
    pc_fp_mult u_fp_mult (
      .clk_i(clk), .clear_i(multiplier_clear), .start_i(fp_start), .x_i(fp_x), .y_i(fp_y),
      .role_i('{is_common: fp_is_common, adds_common: fp_adds_common}), .result_o(fp_result),
      .flipped_o()
    );

    slice_t normalised;
    ram_row_t written;

    assign stored = slice_of(written);  // a cycle after its slice

    pc_write_back u_write_back (
      .clk_i(clk), .write_i(1'b1), .write_data_i(ram_row_of(normalised)), .store_data_o(),
      .forwarded_o(written)
    );

    pc_normaliser u_normaliser (
      .clk_i(clk), .slice_i(slice), .write_i(1'b1), .results_i(results), .stored_o(normalised),
      .unit_i(writer_t'(from_multiplier ? UnitMultiplier : UnitAdder)), .flipped_o()
    );

    slice_t held;  // as the normaliser would hold it

    pc_midway #($bits(held)) u_held (
      .clk_i(clk), .write_i(regfile_write), .d_i(regfile_write_data), .q_o(held), .flipped_o()
    );

    pc_regfile u_regfile (
      .clk_i(clk),
      .load_i('0),
      .slice_i(slice),
      .reads_i(regfile_reads),
      .limbs_i(regfile_limbs),
      .operands_o(regfile_operands),
      .write_i(regfile_write),
      .write_data_i(DeepPipeline ? regfile_write_data : held),
      .store_i('{valid: regfile_store, address: regfile_store_address}),
      .noise_i('0),
      .flipped_o()
    );

    pc_t address;
    program_row_t row;

    pc_program_memory u_program (.clk_i(clk), .load_i('0), .address_i(address), .row_o(row));

    pc_controller u_controller (
      .clk_i(clk), .rst_ni(rst_n),
      .start_i(controller_start), .entry_i(entry), .options_i(options), .items_i(items),
      .abort_i(controller_abort), .alarm_i(1'b0),
      .busy_o(controller_busy), .done_o(controller_done), .error_o(controller_error),
      .wiping_o(controller_wiping),
      .retires_o(), .stack_flipped_o(),
      .address_o(address), .word_i(bundle_t'(row)),
      .clear_o(),
      .scrambles_o(),
      .instruction_o(instruction),
      .step_ends_o(step_ends),
      .slice_o(),
      .reads_o(controller_reads),
      .tag_o(),
      .write_o(controller_write),
      .store_o(controller_store),
      .io_start_o(io_start),
      .io_free_i(io_free),
      .io_flag_i(1'b0),
      .io_zero_i(!mode_has(instruction.mode, ModeNonzero)),  // meets every REQUIRE
      .io_out_of_range_i(1'b0)
    );
  end

  pc_io_buffer u_io_buffer (
    .clk_i(clk),
    .clear_i(buffer_clear),
    .step_ends_i(1'b1),
    .start_i(buffer_start),
    .instruction_i('{opcode: opcode, mode: mode, default: '0}),
    .tag_i('0), .operand_i('0),
    .free_o(buffer_free), .zero_o(buffer_zero), .flag_o(), .out_of_range_o(), .limbs_o(),
    .in_valid_i(in_valid), .in_ready_o(), .in_data_i(in_data),
    .out_valid_o(), .out_ready_i(out_ready), .out_data_o(buffer_data),
    .wants_entropy_o(), .entropy_valid_i(1'b0), .entropy_i('0)
  );

  // Only a hardened top has these ports.
  wire entropy_valid_i = 1'b0;
  wire [IoWordBits-1:0] entropy_i = '0;
  logic entropy_ready_o, alert_o;
  logic [31:0] instructions_o;

  paircore u_core (
    .clk_i(clk), .rst_ni(rst_n),
    .start_i(start), .entry_i(entry), .options_i(options), .items_i(items), .abort_i(abort),
    .busy_o(busy), .done_o(done), .error_o(error),
    .in_valid_i(in_valid), .in_ready_o(in_ready), .in_data_i(in_data),
    .out_valid_o(out_valid), .out_ready_i(out_ready), .out_data_o(out_data), .*
  );
endmodule

// Once the check bits of a hardened core's datapath have held for three cycles, none fails without
// a flip. test_power_up.py shows that a wipe gets them there.
//
// Each row that goes into a RAM has the right check bits, so each that comes out has them too, once
// the wipe or the loader has written it. The controller is cut out, and so are all sums and products.
module checks_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam = 1'b0,
  parameter bit UnitsOnly  = 1'b0   // at full width, the register file is left out
) (
  input logic               clk_i,
  input load_t              load_i,
  input checked_row_t [1:0] rows_i
);
  pc_core #(.ProgramRam(ProgramRam)) u_core (
    .clk_i, .load_i, .rst_ni('1),
    .start_i('0), .entry_i('0), .options_i('0), .items_i('0), .abort_i('0),
    .in_valid_i('0), .in_data_i('0), .out_ready_i('0), .entropy_valid_i('0), .entropy_i('0),
    .busy_o(), .done_o(), .error_o(), .wiping_o(), .in_ready_o(), .out_valid_o(), .out_data_o(),
    .entropy_ready_o(), .wants_entropy_o(), .alert_o(), .instructions_o()
  );

  function automatic logic is_right(checked_row_t row);
    return row == checked(ram_row_t'(row));
  endfunction

  // The stub RAMs give a right row for a read, and anything otherwise.
  `define RAM(ram, row) \
    assign ram.watched = ~ram.read_addr_i; \
    assign ram.any = ram.read_i && !ram.write_i ? checked(ram_row_t'(row)) : row; \
    always_comb if (ram.write_i && !UnitsOnly) assert (is_right(ram.write_data_i));

  logic [1:0] age_q = '0;
  always_ff @(posedge clk_i) if (age_q != '1) age_q <= age_q + 1'b1;

  `RAM(u_core.g_width.u_regfile.u_ram, rows_i[0])

  if (ProgramRam) begin : g_loaded
    `RAM(u_core.g_width.u_regfile.u_constants.g_ram.u_ram, rows_i[1])
  end

  wire read_t read = u_core.reads[0][0];
  wire in_units = |{u_core.multiplier_flipped, u_core.adder_flipped, u_core.normaliser_flipped};
  wire fails = UnitsOnly ? in_units : u_core.flipped;

  always_comb begin
    // The first is proved with the hazards, and the second with the bus.
    assume (!(reads_ram(read) && u_core.stores[0].valid));
    assume (!(load_i.constant && read.valid && read.constant));

    if (age_q != '1) assume (!fails);
    else assert (!fails);

    cover (age_q == '1 && u_core.u_multiplier.g_width.start);
    cover (age_q == '1 && u_core.g_width.u_regfile.g_port[0].u_row_check.g_checked.valid_q);
  end
endmodule

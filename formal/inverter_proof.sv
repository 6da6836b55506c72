// From any state, pc_io_buffer receives any x below a toy p, and inverts it in a fixed time.
module inverter_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input logic                  clk_i,
  input logic [IoWordBits-1:0] in_data_i
);
  localparam int Receives = 1;
  localparam int Inverts = Receives + 1 + IntegerWords;
  localparam int Adjusting = WholeIntegers ? 1 : IntegerWords;
  localparam int Done = Inverts + 1 + GcdCycles + ClosingCycles + IntegerWords + Adjusting;

  typedef logic [2*$bits(integer_t)-1:0] product_t;

  logic [$clog2(Done+2)-1:0] cycle_q = '0;
  logic free_o, zero_o, out_of_range_o;
  instruction_t instruction;
  integer_t x_q;

  assign instruction = '{opcode: cycle_q == Receives ? OpReceive : OpInvert, default: '0};

  pc_io_buffer dut (
    .clk_i, .in_data_i, .free_o, .zero_o, .out_of_range_o,
    .clear_i(cycle_q == '0),
    .step_ends_i(1'b1),
    .start_i(cycle_q inside {Receives, Inverts}),
    .instruction_i(instruction),
    .tag_i('0), .operand_i('0), .in_valid_i(1'b1), .out_ready_i(1'b0),
    .flag_o(), .limbs_o(), .in_ready_o(), .out_valid_o(), .out_data_o(),
    .wants_entropy_o(), .entropy_valid_i(1'b0), .entropy_i('0)
  );

  wire integer_t y = dut.integer_q;

  always_ff @(posedge clk_i) begin
    if (cycle_q <= Done) cycle_q <= cycle_q + 1'b1;
    if (cycle_q == Inverts) x_q <= y;
  end

  always_comb begin
    if (cycle_q > Receives) assume (!out_of_range_o);
    if (cycle_q > Inverts) assert (free_o == (cycle_q >= Done));
    if (cycle_q == Done) begin
      assert (y < Prime && zero_o == (x_q == '0));
      assert (x_q == '0 ? y == '0 : product_t'(x_q) * product_t'(y) % product_t'(Prime) == 1);
    end

    cover (cycle_q == Done && x_q == '0);
    cover (cycle_q == Done && dut.add_q);
    cover (cycle_q == Done && dut.subtract_q);
  end
endmodule

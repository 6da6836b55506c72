// The program's constants, in ROM or in RAM. A slice follows its read by one cycle.
// A hardened core has check bits on the RAM's rows, or on the ROM's index.
module pc_constants
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,
  parameter     ConstantFile = "constants.hex"
) (
  input  logic                         clk_i,
  input  load_t                        load_i,
  input  slice_index_t                 slice_i,
  input  read_t        [ReadPorts-1:0] reads_i,
  output checked_row_t [ReadPorts-1:0] constants_o,
  output logic         [ReadPorts-1:0] flipped_o     // of that index
);
  typedef logic [$clog2(ConstantWords)-1:0] index_t;
  typedef logic [$clog2(ConstantRows)-1:0] row_t;

  if (ProgramRam) begin : g_ram
    logic [ReadPorts-1:0] read;
    row_t [ReadPorts-1:0] rows;

    for (genvar port = 0; port < ReadPorts; port++) begin : g_port
      wire index_t index = index_t'(reads_i[port].address);
      assign read[port] = reads_i[port].valid && reads_i[port].constant;
      assign rows[port] = Beats > 1 ? row_t'({index, slice_i}) : row_t'(index);
    end

    pc_ram #(.Width($bits(checked_row_t)), .Depth(ConstantRows), .ReadPorts(ReadPorts)) u_ram (
      .clk_i,
      .read_i(read),
      .read_addr_i(rows),
      .read_data_o(constants_o),
      .write_i(load_i.constant),
      .write_addr_i(row_t'(load_i.row)),
      .write_data_i(checked(ram_row_of(slice_t'(load_i.data))))
    );

    assign flipped_o = '0;
  end else begin : g_rom
    logic [Beats*$bits(slice_t)-1:0] words[ConstantWords];
    initial $readmemh(ConstantFile, words);

    slice_index_t slice_q;
    always_ff @(posedge clk_i) slice_q <= slice_i;

    for (genvar port = 0; port < ReadPorts; port++) begin : g_port
      index_t index_q;
      slice_t [Beats-1:0] word;

      always_ff @(posedge clk_i) index_q <= index_t'(reads_i[port].address);
      assign word = words[index_q];
      assign constants_o[port] = checked_row_t'(ram_row_of(word[Beats > 1 ? slice_q : '0]));

      pc_parity #($bits(index_t)) u_parity (
        .clk_i, .enable_i(1'b1), .d_i(index_t'(reads_i[port].address)), .q_i(index_q),
        .flipped_o(flipped_o[port])
      );
    end
  end

  wire unused_bits = ^{load_i, reads_i};
endmodule

// Everything that an operand can name: registers, constants, and limbs of the received integer.
//
// One slice moves per port and cycle. An operand arrives one cycle after its read. A result goes
// to the write-back register, and from there to the RAM when the controller stores it.
module pc_regfile
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,
  parameter     ConstantFile = "constants.hex"
) (
  input  logic                           clk_i,
  input  load_t                          load_i,
  input  slice_index_t                   slice_i,
  input  read_t  [ReadPorts-1:0]         reads_i,
  input  logic [Limbs-1:0][LimbBits-1:0] limbs_i,
  output slice_t [ReadPorts-1:0]         operands_o,
  input  logic                           write_i,
  input  slice_t                         write_data_i,
  input  store_t                         store_i,
  input  slice_t                         noise_i,   // is added to a limb
  output logic                           flipped_o  // a hardened core's check has failed
);
  localparam int Depth = Registers << $clog2(Beats);
  typedef logic [$clog2(Depth)-1:0] index_t;

  function automatic index_t index_of(address_t address);
    return Beats > 1 ? index_t'({address, slice_i}) : index_t'(address);
  endfunction

  logic [ReadPorts-1:0] ram_read;
  index_t [ReadPorts-1:0] ram_index;
  checked_row_t [ReadPorts-1:0] ram_data, constants;
  logic [ReadPorts-1:0] read_flipped, index_flipped, row_flipped;
  ram_row_t store_data, forwarded;
  slice_index_t slice_q;

  always_ff @(posedge clk_i) slice_q <= slice_i;

  pc_write_back u_write_back (
    .clk_i, .write_i,
    .write_data_i(ram_row_of(write_data_i)),
    .store_data_o(store_data),
    .forwarded_o(forwarded)
  );

  wire checked_row_t stored = checked(store_data);

  assign flipped_o = {read_flipped, index_flipped, row_flipped} != '0;

  pc_ram #(
    .Width($bits(stored)), .Depth(Depth), .ReadPorts(ReadPorts), .SharedPort(SharedPort)
  ) u_ram (
    .clk_i,
    .read_i(ram_read),
    .read_addr_i(ram_index),
    .read_data_o(ram_data),
    .write_i(store_i.valid),
    .write_addr_i(index_of(store_i.address)),
    .write_data_i(stored)
  );

  pc_constants #(.ProgramRam(ProgramRam), .ConstantFile(ConstantFile)) u_constants (
    .clk_i, .load_i, .slice_i, .reads_i, .constants_o(constants), .flipped_o(index_flipped)
  );

  for (genvar port = 0; port < ReadPorts; port++) begin : g_port
    read_t read_q;
    ram_row_t row;

    // Whether an instruction goes is known too late to tell a row of block RAMs. They read anyway.
    wire is_free = !store_i.valid || (!SharedPort && store_i.address != reads_i[port].address);

    assign ram_read[port]  = DeepPipeline ? is_free : reads_ram(reads_i[port]);
    assign ram_index[port] = index_of(reads_i[port].address);

    always_ff @(posedge clk_i) read_q <= reads_i[port];

    // Constants in ROM are gates, which have nothing to flip.
    wire is_constant = ProgramRam && read_q.valid && read_q.constant;

    pc_parity #($bits(read_t)) u_parity (
      .clk_i, .enable_i(1'b1), .d_i(reads_i[port]), .q_i(read_q), .flipped_o(read_flipped[port])
    );

    pc_row_check u_row_check (
      .clk_i, .valid_i(reads_ram(read_q) || is_constant),
      .row_i(is_constant ? constants[port] : ram_data[port]), .flipped_o(row_flipped[port])
    );

    always_comb begin
      row = (ram_row_t'(constants[port]) & {$bits(row){read_q.constant}})
          | (ram_row_of(noise_i) & {$bits(row){read_q.limb}})
          | (forwarded & {$bits(row){read_q.forwarded}});
      for (int i = 0; i < Limbs; i++) begin
        if (read_q.limb && read_q.address == address_t'(i) && (Beats == 1 || slice_q == '0)) begin
          row[CoefBits-1:0] |= CoefBits'(limbs_i[i]);
        end
      end
      row |= ram_row_t'(ram_data[port]) & {$bits(row){reads_ram(read_q)}};
    end

    assign operands_o[port] = slice_of(row);
  end
endmodule

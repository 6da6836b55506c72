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
  input  store_t                         store_i
);
  localparam int Depth = Registers << $clog2(Beats);
  typedef logic [$clog2(Depth)-1:0] index_t;

  function automatic index_t index_of(address_t address);
    return Beats > 1 ? index_t'({address, slice_i}) : index_t'(address);
  endfunction

  logic [ReadPorts-1:0] ram_read;
  index_t [ReadPorts-1:0] ram_index;
  ram_row_t [ReadPorts-1:0] ram_data, constants;
  ram_row_t store_data, forwarded;
  slice_index_t slice_q;

  always_ff @(posedge clk_i) slice_q <= slice_i;

  pc_write_back u_write_back (
    .clk_i, .write_i,
    .write_data_i(ram_row_of(write_data_i)),
    .store_data_o(store_data),
    .forwarded_o(forwarded)
  );

  pc_ram #(
    .Width($bits(ram_row_t)), .Depth(Depth), .ReadPorts(ReadPorts), .SharedPort(SharedPort)
  ) u_ram (
    .clk_i,
    .read_i(ram_read),
    .read_addr_i(ram_index),
    .read_data_o(ram_data),
    .write_i(store_i.valid),
    .write_addr_i(index_of(store_i.address)),
    .write_data_i(store_data)
  );

  pc_constants #(.ProgramRam(ProgramRam), .ConstantFile(ConstantFile)) u_constants (
    .clk_i, .load_i, .slice_i, .reads_i, .constants_o(constants)
  );

  for (genvar port = 0; port < ReadPorts; port++) begin : g_port
    read_t read_q;
    ram_row_t row;

    // Whether an instruction goes is known too late to tell a row of block RAMs. They read anyway.
    wire is_free = !store_i.valid || (!SharedPort && store_i.address != reads_i[port].address);

    assign ram_read[port]  = DeepPipeline ? is_free : reads_ram(reads_i[port]);
    assign ram_index[port] = index_of(reads_i[port].address);

    always_ff @(posedge clk_i) read_q <= reads_i[port];

    always_comb begin
      row = (constants[port] & {$bits(row){read_q.constant}})
          | (forwarded & {$bits(row){read_q.forwarded}});
      for (int i = 0; i < Limbs; i++) begin
        if (read_q.limb && read_q.address == address_t'(i) && slice_q == '0) begin
          row[CoefBits-1:0] |= CoefBits'(limbs_i[i]);
        end
      end
      row |= ram_data[port] & {$bits(row){reads_ram(read_q)}};
    end

    assign operands_o[port] = slice_of(row);
  end
endmodule

// Any operands at all: the harness drives them, which cuts the arithmetic out of a proof.
module pc_regfile
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,
  parameter     ConstantFile = ""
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
  slice_t [ReadPorts-1:0] any;

  assign operands_o = any;
endmodule

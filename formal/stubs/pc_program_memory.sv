// Any program at all: each read gives whatever the harness puts in `any`.
module pc_program_memory
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam  = 1'b0,
  parameter     ProgramFile = ""
) (
  input  logic         clk_i,
  input  load_t        load_i,
  input  pc_t          address_i,
  output program_row_t row_o
);
  program_row_t any;

  always_ff @(posedge clk_i) row_o <= any;
endmodule

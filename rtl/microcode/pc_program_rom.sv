// The program. It reads like a synchronous memory, so that one can take its place.
module pc_program_rom
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter ProgramFile = "program.hex"
) (
  input  logic         clk_i,
  input  logic         read_i,
  input  pc_t          address_i,
  output instruction_t instruction_o
);
  logic [$bits(instruction_t)-1:0] words[ProgramWords];
  initial $readmemh(ProgramFile, words);

  always_ff @(posedge clk_i) begin
    if (read_i) instruction_o <= words[address_i];
  end
endmodule

// The program, in ROM or in RAM. A row follows its address by a cycle, and comes late in it.
module pc_program_memory
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam  = 1'b0,
  parameter     ProgramFile = "program.hex"
) (
  input  logic         clk_i,
  input  load_t        load_i,
  input  pc_t          address_i,
  output program_row_t row_o
);
  if (ProgramRam) begin : g_ram
    pc_ram #(.Width($bits(row_o)), .Depth(Bundles)) u_ram (
      .clk_i,
      .read_i(!load_i.instruction),
      .read_addr_i(address_i),
      .read_data_o(row_o),
      .write_i(load_i.instruction),
      .write_addr_i(pc_t'(load_i.row)),
      .write_data_i(program_row_t'(load_i.data))
    );
  end else begin : g_rom
    logic [$bits(row_o)-1:0] words[Bundles];
    initial $readmemh(ProgramFile, words);

    pc_t address_q;
    always_ff @(posedge clk_i) address_q <= address_i;
    assign row_o = words[address_q];
  end

  wire unused_load = ^load_i;
endmodule

// Compares each row of the program with its check bits, which cover its address too.
//
// The compiler makes them, in paircore/machine/loading.py, so they also cover the way into a RAM.
module pc_program_check
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         running_i,
  input  pc_t          address_i,
  input  program_row_t row_i,      // a cycle after its address
  output logic         flipped_o   // a cycle after that
);
  localparam int Bits = Hardened ? ProgramCheckBits : 1;

  pc_t [1:0] addresses_q;
  program_row_t row_q;
  logic valid_q;
  logic [Bits-1:0] syndrome;

  always_ff @(posedge clk_i) begin
    addresses_q <= {addresses_q[0], address_i};
    row_q       <= row_i;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) valid_q <= 1'b0;
    else valid_q <= running_i;
  end

  wire [$bits(bundle_t)-1:0] covered = $bits(covered)'(row_q) ^ $bits(covered)'(addresses_q[1]);

  always_comb begin
    syndrome = Bits'(row_q >> $bits(covered));
    for (int low = 0; low < $bits(covered); low += Bits) syndrome ^= Bits'(covered >> low);
  end

  assign flipped_o = valid_q && syndrome != '0;
endmodule

// A register for a select that steers thousands of bits. Each group of them has a copy close by,
// since one signal would take half a cycle to cross the die. As a module, it survives synthesis.
module pc_local_copy #(
  parameter int Width = 1
) (
  input  logic             clk_i,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o
);
  always_ff @(posedge clk_i) q_o <= d_i;
endmodule

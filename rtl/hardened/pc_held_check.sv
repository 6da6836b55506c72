// Sees that the write-back register keeps its word until the next. What is forwarded from it is
// then what the RAM stores, so a word that has passed a program's check is the word that it sends.
module pc_held_check
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic         clk_i,
  input  logic         write_i,
  input  checked_row_t held_i,
  output logic         flipped_o
);
  if (Hardened) begin : g_checked
    logic [1:0] written_q;
    logic [1:0][RowCheckBits-1:0] checks_q;

    always_ff @(posedge clk_i) begin
      written_q <= {written_q[0], write_i};
      checks_q  <= {checks_q[0], held_i[RamRowBits+:RowCheckBits]};
    end

    assign flipped_o = !written_q[1] && checks_q[0] != checks_q[1];
    wire unused_word = ^held_i;
  end else begin : g_trusted
    assign flipped_o = 1'b0;
    wire unused_word = ^{clk_i, write_i, held_i};
  end
endmodule

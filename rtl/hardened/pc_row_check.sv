// Compares a row from a RAM with its check bits. The row comes late, so the answer takes a cycle.
module pc_row_check
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic         clk_i,
  input  logic         valid_i,
  input  checked_row_t row_i,
  output logic         flipped_o
);
  if (Hardened) begin : g_checked
    logic valid_q;
    logic [RowCheckBits-1:0] syndrome_q;

    always_ff @(posedge clk_i) begin
      valid_q    <= valid_i;
      syndrome_q <= RowCheckBits'((checked(ram_row_t'(row_i)) ^ row_i) >> RamRowBits);
    end

    assign flipped_o = valid_q && syndrome_q != '0;
  end else begin : g_trusted
    assign flipped_o = 1'b0;
    wire unused_row = ^{clk_i, valid_i, row_i};
  end
endmodule

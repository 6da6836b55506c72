// A row for each coefficient of y. The operands move down one row a cycle, beside their sum.
module pc_hmm_unrolled
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
(
  input  logic     clk_i,
  input  logic     clear_i,
  input  logic     start_i,
  input  x_t       x_i,
  input  y_t       y_i,
  output columns_t columns_o
);
  logic [Coefs:0] valid_q;
  columns_t columns[Coefs+1];
  x_t x[Coefs+1];
  y_t y[Coefs+1];

  wire [Coefs+1:0] valid = {valid_q, start_i};

  assign x[0] = x_i;
  assign y[0] = y_i;
  assign columns[0] = '0;
  assign columns_o = columns[Coefs];

  always_ff @(posedge clk_i) valid_q <= clear_i ? '0 : valid[Coefs:0];

  for (genvar j = 0; j < Coefs; j++) begin : g_row
    x_t x_q;
    y_t y_q;

    always_ff @(posedge clk_i) begin
      if (valid[j]) {x_q, y_q} <= {x[j], y[j]};
    end

    assign x[j+1] = x_q;
    assign y[j+1] = y_q;

    pc_hmm_row #(.RowDigitBits(YBits[j]), .RowPasses(1)) u_row (
      .clk_i,
      .multiply_i(valid[j+1]),
      .first_pass_i(1'b1),
      .x_i(x_q),
      .digit_i(y_q[j][YBits[j]-1:0]),
      .accumulate_i(valid[j+2]),
      .previous_i(columns[j]),
      .columns_o(columns[j+1])
    );
  end
endmodule

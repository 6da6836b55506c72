// The benches' entropy: the xorshift words that the C model's host offers. They are no secret.
module pc_entropy_source #(
  parameter logic [31:0] Seed = 1
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        ready_i,
  output logic [31:0] word_o
);
  function automatic logic [31:0] after(logic [31:0] word);
    word ^= word << 13;
    word ^= word >> 17;
    return word ^ word << 5;
  endfunction

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) word_o <= Seed;
    else if (ready_i) word_o <= after(word_o);
  end
endmodule

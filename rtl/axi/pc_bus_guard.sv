// Compares a hardened top's two wrappers, and stands between them and the host.
//
// The host sees a word only in a cycle in which both show it. Once they have differed in anything,
// the core is aborted until a reset, and the output stream carries nothing but alerts.
module pc_bus_guard
  import pc_pkg::*;
  import pc_axi_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,
  input  to_host_t [1:0] answers_i,    // of the shadow, and of the first
  input  to_core_t [1:0] orders_i,
  input  load_t    [1:0] loads_i,
  input  logic     [1:0] alerts_i,
  output to_host_t       answers_o,
  output logic           distrusted_o
);
  // Only what a load writes, since the rest has no reset.
  wire load_t apart = loads_i[0] ^ loads_i[1];
  wire loads_differ = apart.instruction || apart.constant
                   || (loads_i[0].instruction && {apart.row, program_row_t'(apart.data)} != '0)
                   || (loads_i[0].constant && {apart.row, slice_t'(apart.data)} != '0);

  wire differ = answers_i[0] != answers_i[1] || orders_i[0] != orders_i[1] || ^alerts_i;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) distrusted_o <= 1'b0;
    else if (differ || loads_differ) distrusted_o <= 1'b1;
  end

  always_comb begin
    answers_o = answers_i[0];
    answers_o.irq |= answers_i[1].irq;
    // Not zero, which a host that ignores the response would take for a success.
    if (answers_i[0].r != answers_i[1].r) begin
      {answers_o.r.response, answers_o.r.data} = {SlaveError, 32'(Alert)};
    end
    if (answers_i[0].m != answers_i[1].m || distrusted_o) begin
      answers_o.m = answers_i[0].m.last ? '{valid: 1'b1, last: 1'b1, data: 32'(Alert)} : '0;
    end
  end
endmodule

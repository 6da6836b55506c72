// Whatever a hardened top's two wrappers show, pc_bus_guard trusts them just while they agree.
module bus_guard_proof
  import pc_pkg::*;
  import pc_axi_pkg::*;
(
  input logic           clk_i,
  input logic           rst_ni,
  input to_host_t [1:0] answers_i,
  input to_core_t [1:0] orders_i,
  input load_t    [1:0] loads_i,
  input logic     [1:0] alerts_i
);
  to_host_t answers_o;
  logic distrusted_o, differed_q, first_q = 1'b1;

  pc_bus_guard dut (.*);

  function automatic load_t written(load_t load);
    load_t kept = '{instruction: load.instruction, constant: load.constant, default: '0};
    if (load.instruction || load.constant) kept.row = load.row;
    if (load.instruction) kept.data |= $bits(load.data)'(program_row_t'(load.data));
    if (load.constant) kept.data |= $bits(load.data)'(slice_t'(load.data));
    return kept;
  endfunction

  wire agree = {answers_i[0], orders_i[0], written(loads_i[0]), alerts_i[0]}
            == {answers_i[1], orders_i[1], written(loads_i[1]), alerts_i[1]};

  always_ff @(posedge clk_i) {first_q, differed_q} <= {1'b0, rst_ni && (differed_q || !agree)};

  always_comb begin
    if (first_q) assume (!rst_ni);
    if (rst_ni) assert (distrusted_o == differed_q);
    if (agree && !distrusted_o) assert (answers_o == answers_i[0]);
    if (distrusted_o && !answers_o.m.last) assert (answers_o.m == '0);
    assert (answers_o.irq == (answers_i[0].irq || answers_i[1].irq));
    cover (distrusted_o && agree);
  end
endmodule

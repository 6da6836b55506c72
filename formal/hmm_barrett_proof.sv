// pc_barrett_reducer divides each column once, and its last step is exact and within the bounds.
//
// It follows one sum from any state. Others come before and after it, as close as the interval
// allows. The accumulator and the dividers are cut out, and keep the bounds of their own proofs.
module hmm_barrett_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
  import bounds_pkg::*;
(
  input logic              clk_i,
  input beat_t             beat_i,
  input part_t [Parts-1:0] parts_i
);
  localparam int Groups = Columns / Dividers, Queues = int'(Groups > 1);
  localparam int Done = Queues + Groups + 3;
  localparam bit Overlaps = MultiplierInterval + 2 <= Done;  // the next sum can arrive by then

  loose_t result_o;
  pc_barrett_reducer dut (.*, .flipped_o());

  logic [3:0] cycle_q = '0;  // since the last beat
  columns_t columns_q;
  exact_t quotients[Columns], rests[Columns+1];

  wire columns_t columns = cycle_q == 2 ? dut.columns : columns_q;

  always_ff @(posedge clk_i) {cycle_q, columns_q} <= {cycle_q + 1'b1, columns};

  always_comb begin
    if (cycle_q == 0) assume (beat_i.phase[Phases-1] && !beat_i.role.is_common);
    else if (cycle_q < MultiplierInterval) assume (!beat_i.phase[Phases-1]);
    for (int n = 0; n <= Queues + Groups && n < MultiplierInterval - 1; n++) begin
      if (cycle_q == 1) assume (!dut.turn_q[n]);
    end
    cover (cycle_q == Done && (dut.turn_q != '0) == Overlaps && rests[0] == -RestBound[0]);
  end

  assign rests[Columns] = '0;

  for (genvar k = 0; k < Columns; k++) begin : g_column
    `define DIVIDER dut.g_divider[k%Dividers]
    localparam int Turn = 2 + Queues + k / Dividers;
    exact_t quotient_q, rest_q;

    assign quotients[k] = exact_t'($signed(dut.quotients[k]));
    assign rests[k] = exact_t'($signed(dut.rests[k]));

    always_ff @(posedge clk_i) begin
      if (cycle_q == Turn + 1) quotient_q <= exact_t'($signed(`DIVIDER.quotient));
      if (cycle_q == Turn + 1) rest_q <= exact_t'($signed(`DIVIDER.rest));
    end

    always_comb begin
      if (cycle_q == Turn) assert (`DIVIDER.u_divider.enable_i);
      if (cycle_q == Turn) assert (`DIVIDER.u_divider.dividend_i == columns[k]);
      if (cycle_q == Done) begin
        assume (bounded(quotient_q, QuotientBound[k]) && bounded(rest_q, RestBound[0]));
        assert (quotients[k] == quotient_q && rests[k] == rest_q);
      end
      // No larger quotient leaves a rest within its bound.
      assert (scaled(QuotientBound[k] + 1, Base) > 2 * ColumnBound[(Phases-1)*Columns+k] + RestBound[0]);
      assert (fits(QuotientBound[k], BarrettBits));
    end
  end

  // The last step takes rests[0] * Polynomial(t) away, which clears column 0.
  for (genvar i = 0; i < Coefs; i++) begin : g_result
    termwise_sum #(.Bits(LooseBits[i]), .Terms(3)) u_sum (
      .valid_i(cycle_q == Done), .actual_i(result_o[i][LooseBits[i]-1:0]),
      .terms_i('{quotients[i], rests[i+1], rests[0]}), .weights_i('{1, 1, -Polynomial[i+1]}),
      .term_bounds_i('{QuotientBound[i], i + 1 < Columns ? RestBound[0] : 0, RestBound[0]}),
      .bound_i(2 * ProductBound[i])
    );
  end
endmodule

// From half products to a result, for any t.
//
// The columns add up undivided, so that a sum of products is divided by t only once. They then
// pass the dividers in Groups, one a cycle. result_o is valid Groups + 3 cycles after the last beat.
// It takes one more if the groups must queue, and two more again in a deep pipeline. A wide core
// takes one fewer.
module pc_barrett_reducer
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
(
  input  logic              clk_i,
  input  beat_t             beat_i,
  input  part_t [Parts-1:0] parts_i,
  output loose_t            result_o,
  output logic              flipped_o
);
  localparam int Groups = Columns / Dividers;
  localparam int Queues = int'(Groups > 1);
  localparam int Dividing = DeepPipeline ? 2 : Wide ? 0 : 1;  // cycles
  typedef logic [Dividers-1:0][MaxColumnBits-1:0] group_t;

  logic last_d, last_q, ends;
  logic [Queues+Groups+Dividing-1:0] turn_d, turn_q;  // bit Queues + n: group n enters the dividers
  group_t [Groups-1:0] columns;
  group_t dividends;
  logic [Columns-1:0][BarrettBits-1:0] quotients;
  logic [Columns:0][RestBits-1:0] rests;

  logic [Dividers-1:0][1:0] divider_flipped;
  logic [Groups-1:0] queue_flipped;
  logic columns_flipped, turn_flipped;

  assign flipped_o = columns_flipped || turn_flipped || {queue_flipped, divider_flipped} != '0;

  pc_hmm_columns u_columns (
    .clk_i, .beat_i, .inputs_i(parts_i), .columns_o(columns), .flipped_o(columns_flipped)
  );

  pc_stage u_ends (.clk_i, .d_i(last_q), .q_o(ends));

  assign last_d = beat_i.phase[Phases-1] && !beat_i.role.is_common;
  assign turn_d = $bits(turn_q)'({turn_q, ends});

  always_ff @(posedge clk_i) {last_q, turn_q} <= {last_d, turn_d};

  pc_parity #(1 + $bits(turn_q)) u_parity (
    .clk_i, .enable_i(1'b1), .d_i({last_d, turn_d}), .q_i({last_q, turn_q}),
    .flipped_o(turn_flipped)
  );

  if (Groups == 1) begin : g_at_once
    assign {dividends, queue_flipped} = {columns[0], 1'b0};
  end else begin : g_in_turn
    // The next product may take the columns at once, so they wait here.
    group_t [Groups-1:0] queue_q;

    for (genvar n = 0; n < Groups; n++) begin : g_group
      localparam bit IsLast = n == Groups - 1;

      wire moves = IsLast ? turn_q[0] : turn_q[Groups-1:0] != '0;
      wire group_t next = IsLast || turn_q[0] ? columns[n] : queue_q[(n+1)%Groups];

      always_ff @(posedge clk_i) if (moves) queue_q[n] <= next;

      pc_parity #($bits(group_t)) u_parity (
        .clk_i, .enable_i(moves), .d_i(next), .q_i(queue_q[n]), .flipped_o(queue_flipped[n])
      );
    end

    assign dividends = queue_q[0];
  end

  for (genvar d = 0; d < Dividers; d++) begin : g_divider
    logic [BarrettBits-1:0] quotient;
    logic [RestBits-1:0] rest;
    logic [Groups-1:0][BarrettBits+RestBits-1:0] held;

    wire [Groups-1:0] divided = turn_q[Queues+Dividing+:Groups];

    pc_barrett_divider u_divider (
      .clk_i, .enable_i(turn_q[Queues+:Groups] != '0), .dividend_i(dividends[d]),
      .quotient_o(quotient), .rest_o(rest), .flipped_o(divider_flipped[d][0])
    );

    for (genvar n = 0; n < Groups; n++) begin : g_group
      localparam int K = n * Dividers + d;

      always_ff @(posedge clk_i) if (divided[n]) {quotients[K], rests[K]} <= {quotient, rest};
      assign held[n] = {quotients[K], rests[K]};
    end

    pc_parity #(BarrettBits + RestBits, Groups) u_parity (
      .clk_i, .enable_i(divided), .d_i({quotient, rest}), .q_i(held),
      .flipped_o(divider_flipped[d][1])
    );
  end

  assign rests[Columns] = '0;

  // Each quotient moves up a column. The last Montgomery step then clears the lowest rest.
  for (genvar i = 0; i < Coefs; i++) begin : g_coef
    typedef logic signed [LooseBits[i]-1:0] result_t;
    result_t result;

    assign result = result_t'($signed(quotients[i])) + result_t'($signed(rests[i+1]))
                  - result_t'($signed(rests[0])) * result_t'(Polynomial[i+1]);
    assign result_o[i] = MaxLooseBits'(result);
  end

  wire unused_sign_bits = ^quotients;
endmodule

// Adds up the three half products, and reduces their sum by Polynomial(t) as it goes.
//
// Both take only small factors, so a column is a sum of slots. In each phase, a slot holds one
// source times a signed power of two. paircore/machine/columns.py derives that table.
// beat_i leads inputs_i by a cycle. A cycle after the last inputs, columns_o is the product over
// t^LowestPower. A deep pipeline takes a cycle more, to fill the slots; its phases are far enough
// apart for that.
module pc_hmm_columns
  import pc_config_pkg::*;
  import pc_hmm_pkg::*;
(
  input  logic               clk_i,
  input  beat_t              beat_i,
  input  input_t [Parts-1:0] inputs_i,
  output columns_t           columns_o,
  output logic               flipped_o
);
  localparam int Own = Parts * Inputs, Common = Own + Columns, Sources = Common + Columns;
  localparam int SourceBits = MaxInputBits > MaxColumnBits ? MaxInputBits : MaxColumnBits;

  function automatic int shift_of(int factor);
    return $clog2(factor < 0 ? -factor : factor);
  endfunction

  // No wider than its terms, so that no adder is spent on copies of a sign.
  function automatic int slot_bits(int first);
    int most = 1;
    for (int entry = first; entry < first + Phases; entry++) begin
      int source = SlotSources[entry];
      int bits = source < Own ? InputBits[source%Inputs] : ColumnBits[(source-Own)%Columns];
      bits += shift_of(SlotFactors[entry]);
      if (SlotFactors[entry] != 0 && bits > most) most = bits;
    end
    return most;
  endfunction

  logic [Sources-1:0][SourceBits-1:0] sources;
  logic [Columns-1:0][2:0] flipped;

  assign flipped_o = flipped != '0;

  for (genvar n = 0; n < Own; n++) begin : g_input
    assign sources[n] = SourceBits'($signed(inputs_i[n/Inputs][n%Inputs]));
  end

  for (genvar k = 0; k < Columns; k++) begin : g_column
    typedef logic signed [ColumnBits[k]-1:0] column_t;

    column_t [ColumnSlots-1:0] terms, ones;
    column_t column_d, column_q, common_q;
    beat_t beat, adding;
    logic [ColumnSlots-1:0][Phases-1:0] own_phases;

    pc_local_copy #($bits(beat_t)) u_beat (.clk_i, .d_i(beat_i), .q_o(beat));
    pc_stage #($bits(beat_t)) u_adding (.clk_i, .d_i(beat), .q_o(adding));

    wire unused_role = adding.role.adds_common;

    for (genvar slot = 0; slot < ColumnSlots; slot++) begin : g_slot
      localparam int First = (k * ColumnSlots + slot) * Phases;
      typedef logic signed [slot_bits(First)-1:0] term_t;

      term_t term, held;
      column_t one;  // -x is ~x + 1

      pc_local_copy #(Phases) u_phases (.clk_i, .d_i(beat_i.phase), .q_o(own_phases[slot]));

      // A core that is built for area shares its selects, and with them some gates.
      wire [Phases-1:0] phases = Beats > 1 ? beat.phase : own_phases[slot];

      always_comb begin
        {term, one} = '0;
        for (int phase = 0; phase < Phases; phase++) begin
          automatic int factor = SlotFactors[First+phase];
          automatic term_t source = term_t'($signed(sources[SlotSources[First+phase]]));
          if (phase == 0 || phases[phase]) begin
            term = (factor == 0 ? '0 : factor < 0 ? ~source : source) << shift_of(factor);
            one  = column_t'(factor < 0) << shift_of(factor);
          end
        end
      end

      pc_stage #($bits({term, one})) u_slot (.clk_i, .d_i({term, one}), .q_o({held, ones[slot]}));

      assign terms[slot] = column_t'(held);
      wire unused_bits = ^{held, phases[0]};
    end

    always_comb begin
      column_d = '0;
      for (int slot = 0; slot < ColumnSlots; slot++) column_d = column_d + terms[slot] + ones[slot];
    end

    always_ff @(posedge clk_i) begin
      if (adding.phase != '0) column_q <= column_d;
      if (adding.role.is_common) common_q <= column_d;
    end

    pc_parity #($bits(beat)) u_beat_parity (
      .clk_i, .enable_i(1'b1), .d_i(beat_i), .q_i(beat), .flipped_o(flipped[k][0])
    );

    pc_parity #(ColumnBits[k], 2) u_parity (
      .clk_i, .enable_i({adding.phase != '0, adding.role.is_common}), .d_i(column_d),
      .q_i({column_q, common_q}), .flipped_o(flipped[k][1])
    );

    assign flipped[k][2] = Hardened && own_phases != {ColumnSlots{beat.phase}};

    wire adds_common = !pc_pkg::Wide && beat.role.adds_common;

    assign sources[Common+k] = adds_common ? SourceBits'(common_q) : '0;
    assign sources[Own+k] = SourceBits'(column_q);
    assign columns_o[k] = MaxColumnBits'(column_q);
  end
endmodule

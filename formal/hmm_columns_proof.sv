// In each phase, every column of pc_hmm_columns takes the exact sum that the table of slots lists.
//
// If its sources are within their bounds, that sum is within the phase's, and fits the column. The
// first cycle's state is arbitrary, so it stands for every cycle.
module hmm_columns_proof
  import pc_config_pkg::*;
  import pc_hmm_pkg::*;
  import bounds_pkg::*;
(
  input logic               clk_i,
  input beat_t              beat_i,
  input input_t [Parts-1:0] inputs_i
);
  localparam int Own = Parts * Inputs, Common = Own + Columns, Sources = Common + Columns;
  localparam int Last = Phases - 1;

  columns_t columns_o;
  pc_hmm_columns dut (.flipped_o(), .*);

  // The first phase finds anything in the columns.
  function automatic exact_t bound_of(int source, int phase);
    if (source < Own) return InputBound[phase*Own+source];
    if (source >= Common) return ColumnBound[Last*Columns+source-Common];
    if (phase == 0) return exact_t'(1) << (MaxColumnBits - 1);
    return ColumnBound[(phase-1)*Columns+source-Own];
  endfunction

  // What the sources in [from, to) can add to column k. The slots of one source may partly cancel.
  function automatic total_t most_of(int from, int to, int k, int phase);
    total_t most = 0;
    for (int source = from; source < to; source++) begin
      int weight = 0;
      for (int entry = k * ColumnSlots * Phases + phase; entry < (k + 1) * ColumnSlots * Phases; entry += Phases) begin
        if (SlotSources[entry] == source) weight += SlotFactors[entry];
      end
      most += scaled(bound_of(source, phase), exact_t'(weight));
    end
    return most;
  endfunction

  logic first_q = 1'b1;
  exact_t sources[Sources];

  beat_t beat_q;

  always_ff @(posedge clk_i) {first_q, beat_q} <= {1'b0, beat_i};

  // By induction, every local copy of the beat is the same.
  `define COPY(copy, original) \
    always_comb if (first_q) assume (copy == original); else assert (copy == original);

  for (genvar n = 0; n < Own; n++) begin : g_input
    assign sources[n] = exact_t'($signed(inputs_i[n/Inputs][n%Inputs]));
  end

  for (genvar k = 0; k < Columns; k++) begin : g_column
    `define COLUMN dut.g_column[k]
    typedef logic signed [ColumnBits[k]-1:0] column_t;
    column_t left, column_q, common_q;

    `COPY(`COLUMN.beat, beat_q)

    for (genvar slot = 0; slot < ColumnSlots; slot++) begin : g_copy
      `COPY(`COLUMN.g_slot[slot].phases, beat_q.phase)
    end

    assign sources[Own+k] = exact_t'($signed(columns_o[k]));
    assign sources[Common+k] = beat_q.role.adds_common ? exact_t'(`COLUMN.common_q) : 0;

    always_ff @(posedge clk_i) begin
      column_q <= beat_q.phase != '0 ? `COLUMN.column_d : `COLUMN.column_q;
      common_q <= beat_q.role.is_common ? `COLUMN.column_d : `COLUMN.common_q;
    end

    always_comb begin
      left = `COLUMN.column_d;
      for (int slot = 0; slot < ColumnSlots; slot++) left = left - `COLUMN.terms[slot] - `COLUMN.ones[slot];
      if (first_q) assert (left == '0);
      else assert (sources[Own+k] == exact_t'(column_q) && `COLUMN.common_q == common_q);
    end

    for (genvar phase = 0; phase < Phases; phase++) begin : g_phase
      localparam exact_t Bound = ColumnBound[phase*Columns+k];
      localparam total_t Alone = most_of(0, Common, k, phase);
      localparam total_t Added = most_of(Common, Sources, k, phase);

      always_comb begin
        assert (Alone <= Bound && Added <= (phase == Last ? Bound : 0));
        assert (fits(phase == Last ? 2 * Bound : Bound, ColumnBits[k]));
      end

      for (genvar slot = 0; slot < ColumnSlots; slot++) begin : g_slot
        localparam int Entry = (k * ColumnSlots + slot) * Phases + phase;
        localparam int Source = SlotSources[Entry], Factor = SlotFactors[Entry];
        localparam column_t Size = column_t'(Factor < 0 ? -Factor : Factor);
        wire column_t source = column_t'(sources[Source]);

        // -x is ~x + 1.
        always_comb begin
          if (first_q && beat_q.phase == Phases'(1) << phase) begin
            assert (`COLUMN.terms[slot] == (Factor < 0 ? ~source : source) * Size);
            assert (`COLUMN.ones[slot] == (Factor < 0 ? Size : 0));
          end
        end
      end
    end
  end

  for (genvar phase = 0; phase < Phases; phase++) begin : g_phase
    wire now = first_q && beat_q.phase == Phases'(1) << phase;

    for (genvar n = 0; n < Sources; n++) begin : g_source
      localparam exact_t Bound = bound_of(n, phase);
      always_comb if (now) assume (bounded(sources[n], Bound));
    end

    always_comb cover (now && sources[0] == -bound_of(0, phase));
  end
endmodule

// Each coefficient of pc_adder holds the exact sum of its terms, if their gains allow.
//
// The adder forms a digit's multiple in two parts, which add up to it exactly. The next sum is
// that of all the parts, modulo 2^MaxSumBits. Gains of up to MaxGain in all keep the true sum
// within MaxGain stored values, and no sum in that range loses a bit in its register.
module adder_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import bounds_pkg::*;
(
  input logic                       clk_i,
  input tag_t                       tag_i,
  input slice_t [ReadPorts-1:0]     operands_i,
  input digit_t                     any_digit_i,
  input logic signed [CoefBits-1:0] any_value_i
);
  typedef logic signed [MaxSumBits-1:0] sum_t;
  typedef logic signed [CoefBits+1:0] multiple_t;
  typedef logic signed [2:0] factor_t;

  function automatic factor_t value_of(digit_t digit);
    factor_t size = digit.two ? 2 : digit.one ? 1 : 0;
    return digit.negative ? -size : size;
  endfunction

  // What a lane is multiplied by when the term conjugates its operand, or keeps one lane.
  function automatic factor_t sign_of(term_t term, int lane);
    if (term.lanes == (lane == 0 ? LanesUpper : LanesLower)) return 0;
    return lane == 1 && term.lanes == LanesConjugate ? -1 : 1;
  endfunction

  loose_t [1:0] sum_o;
  pc_adder dut (.*, .flipped_o());

  logic started_q = 1'b0;
  tag_t tag_q;
  slice_t [ReadPorts-1:0] operands_q;

  always_ff @(posedge clk_i) {started_q, tag_q, operands_q} <= {1'b1, tag_i, operands_i};

  wire adds = started_q && tag_q.to[UnitAdder];
  wire restarts = tag_q.first && !mode_has(tag_q.mode, ModeChain);

  always_comb begin
    if (started_q) assert (dut.valid_q == adds);
    if (adds) assert (dut.slice_q == tag_q.slice && dut.operands_q == operands_q);
  end

  // The two parts, once for all the places that form them.
  wire multiple_t once = multiple_t'(any_value_i);
  wire multiple_t size = any_digit_i.two ? once << 1 : any_digit_i.one ? once : '0;
  wire multiple_t parts = multiple_t'(dut.multiple(any_value_i, any_digit_i))
                        + multiple_t'(any_digit_i.negative);

  always_comb begin
    assume (!(any_digit_i.one && any_digit_i.two));
    assert (parts == (any_digit_i.negative ? -size : size));
  end

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    for (genvar k = 0; k < SliceCoefs; k++) begin : g_coef
      wire sum_t so_far = dut.g_lane[lane].g_coef[k].so_far;
      wire sum_t sum = dut.g_lane[lane].g_coef[k].sum_d;
      sum_t left[3*ReadPorts+1];  // of the sum, as each multiple is taken away

      assign left[0] = sum - so_far;

      for (genvar n = 0; n < 3 * ReadPorts; n++) begin : g_digit
        localparam int Port = n / 3, Turn = 0, Fours = 1, Kind = n % 3;
        localparam int Source = Kind == Turn ? 1 - lane : lane;
        localparam sum_t Weight = Kind == Fours ? 4 : 1;

        // i maps lanes (x, y) to (-y, x).
        wire term_t term = tag_q.terms[Port];
        wire factor_t turn = lane == 0 ? -value_of(term.turn) : value_of(term.turn);
        wire factor_t scale = value_of(Kind == Fours ? term.fours : term.ones);
        wire factor_t factor = (Kind == Turn ? turn : scale) * sign_of(term, Source);
        wire digit_t digit = dut.digits_q[Port][lane][Kind*$bits(digit_t)+:$bits(digit_t)];

        assign left[n+1] = left[n] - sum_t'(digit.negative) * Weight
                         - sum_t'(dut.multiple(dut.operands_q[Port][k][Source], digit)) * Weight;

        always_comb if (adds) assert (value_of(digit) == factor && !(digit.one && digit.two));
      end

      always_comb assert (left[3*ReadPorts] == '0);

      for (genvar slice = 0; slice < Beats; slice++) begin : g_slice
        localparam int I = slice * SliceCoefs + k;
        localparam exact_t Most = MaxGain * StoredBound[I];
        wire chosen = adds && (Beats == 1 || tag_q.slice == slice_index_t'(slice));
        wire exact_t shown = exact_t'($signed(sum_o[lane][I]));
        wire exact_t held = exact_t'(dut.g_lane[lane].g_coef[k].g_slice[slice].sum_q);
        logic fits_q = 1'b0;
        sum_t sum_q;

        always_ff @(posedge clk_i) begin
          if (chosen) {fits_q, sum_q} <= {bounded(exact_t'(sum), Most), sum};
        end

        always_comb begin
          assert (Most < exact_t'(1) << (MaxSumBits - 1) && Most <= LooseBound[I]);
          if (chosen) assert (exact_t'(so_far) == (restarts ? 0 : held));
          if (fits_q) assert (started_q && held == exact_t'(sum_q));
          // A wide core shows the sum a cycle before it holds it.
          if (!Wide) assert (shown == held);
          else if (chosen && bounded(exact_t'(sum), Most)) assert (shown == exact_t'(sum));
          if (lane == 1 && I == Coefs - 1) cover (chosen && fits_q && !restarts && sum < so_far);
        end
      end
    end
  end
endmodule

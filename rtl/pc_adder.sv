// Accumulates small multiples of words, coefficient by coefficient and with no reduction.
//
// Each cycle adds one slice per read port, times its term. The sum is in sum_o two cycles after
// its last operand, or one on a wide core. The gains of a sum's terms may add up to what
// SumBits allows.
module pc_adder
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter int Unit = UnitAdder
) (
  input  logic                   clk_i,
  input  tag_t                   tag_i,
  input  slice_t [ReadPorts-1:0] operands_i,
  output loose_t [1:0]           sum_o,
  output logic                   flipped_o
);
  typedef logic signed [MaxSumBits-1:0] sum_t;
  typedef logic signed [CoefBits:0] multiple_t;

  // What one output lane takes from its own input lane, and from the other.
  typedef struct packed {
    digit_t ones;
    digit_t fours;
    digit_t across;
  } lane_digits_t;

  function automatic digit_t masked(digit_t digit, logic keep, logic negate);
    return '{
      negative: digit.negative ^ negate,
      two: keep && digit.two,
      one: keep && digit.one && !digit.two
    };
  endfunction

  function automatic lane_digits_t [1:0] decode(term_t term);
    logic lower = term.lanes != LanesUpper;
    logic upper = term.lanes != LanesLower;
    logic flip = term.lanes == LanesConjugate;
    return {
      masked(term.ones, upper, flip), masked(term.fours, upper, flip), masked(term.turn, lower, 0),
      masked(term.ones, lower, 0), masked(term.fours, lower, 0), masked(term.turn, upper, !flip)
    };
  endfunction

  // One short of the multiple when the digit is negative; the sum adds that 1 back.
  function automatic multiple_t multiple(logic [CoefBits-1:0] value, digit_t digit);
    multiple_t once = multiple_t'($signed(value)) & {(CoefBits + 1){digit.one}};
    multiple_t twice = {value, 1'b0} & {(CoefBits + 1){digit.two}};
    return (once | twice) ^ {(CoefBits + 1){digit.negative}};
  endfunction

  logic valid_q;
  slice_index_t slice_q;
  slice_t [ReadPorts-1:0] operands_q;
  lane_digits_t [ReadPorts-1:0][1:0] digits, digits_q;
  logic [1:0][SliceCoefs-1:0] restarts;
  logic [1:0][Coefs-1:0] sum_flipped;
  logic plan_flipped, operand_flipped;

  wire restart = restarts[0][0];

  assign flipped_o = plan_flipped || operand_flipped || sum_flipped != '0
                  || (Hardened && restarts != {$bits(restarts){restart}});

  wire restarts_next = tag_i.first && !mode_has(tag_i.mode, ModeChain);

  for (genvar port = 0; port < ReadPorts; port++) begin : g_port
    assign digits[port] = decode(tag_i.terms[port]);
  end

  pc_parity #($bits({valid_q, digits_q, restart})) u_parity (
    .clk_i, .enable_i(1'b1), .flipped_o(plan_flipped),
    .d_i({tag_i.to[Unit], tag_i.to[Unit] ? digits : digits_q, restarts_next}),
    .q_i({valid_q, digits_q, restart})
  );

  pc_parity #($bits(operands_q)) u_operand_parity (
    .clk_i, .enable_i(tag_i.to[Unit]), .d_i(operands_i), .q_i(operands_q),
    .flipped_o(operand_flipped)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= tag_i.to[Unit];
    if (tag_i.to[Unit]) begin
      slice_q    <= tag_i.slice;
      operands_q <= operands_i;
      digits_q   <= digits;
    end
  end

  for (genvar lane = 0; lane < 2; lane++) begin : g_lane
    for (genvar k = 0; k < SliceCoefs; k++) begin : g_coef
      sum_t so_far, sum_d;
      logic [Beats-1:0][MaxSumBits-1:0] sums;

      pc_local_copy u_restart (.clk_i, .d_i(restarts_next), .q_o(restarts[lane][k]));

      assign so_far = restarts[lane][k] ? '0 : sums[Beats > 1 ? slice_q : '0];

      always_comb begin
        sum_d = so_far;
        for (int port = 0; port < ReadPorts; port++) begin
          automatic lane_digits_t d = digits_q[port][lane];
          sum_d = sum_d + sum_t'(multiple(operands_q[port][k][lane], d.ones))
                + sum_t'($signed({multiple(operands_q[port][k][lane], d.fours), 2'b00}))
                + sum_t'(multiple(operands_q[port][k][1-lane], d.across))
                + sum_t'({d.fours.negative, 1'b0, d.ones.negative}) + sum_t'(d.across.negative);
        end
      end

      for (genvar slice = 0; slice < Beats; slice++) begin : g_slice
        localparam int I = slice * SliceCoefs + k;
        logic signed [SumBits[I]-1:0] sum_q;

        wire adds = valid_q && (Beats == 1 || slice_q == slice_index_t'(slice));

        always_ff @(posedge clk_i) if (adds) sum_q <= SumBits[I]'(sum_d);

        pc_parity #(SumBits[I]) u_parity (
          .clk_i, .enable_i(adds), .d_i(SumBits[I]'(sum_d)), .q_i(sum_q),
          .flipped_o(sum_flipped[lane][I])
        );

        assign sums[slice] = sum_t'(sum_q);
        assign sum_o[lane][I] = MaxLooseBits'(Wide ? SumBits[I]'(sum_d) : sum_q);
      end
    end
  end

  wire unused_tag = ^tag_i;
endmodule

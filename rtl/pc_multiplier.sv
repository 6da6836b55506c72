// Runs a multiply instruction as one to three Fp products on pc_fp_mult.
//
// An Fp2 product uses the form of Karatsuba that needs one addition after each product:
//   k = a0 (b0 + b1),   c0 = k + (beta a1 - a0) b1,   c1 = k + (a1 - a0) b0.
// The next instruction's operands may arrive once this one's last product has started.
module pc_multiplier
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter int Unit = UnitMultiplier
) (
  input  logic                   clk_i,
  input  logic                   clear_i,
  input  tag_t                   tag_i,
  input  slice_t [ReadPorts-1:0] operands_i,
  output loose_t [1:0]           product_o
);
  // The lanes that take a product. With both, the lower takes it and the upper is zeroed.
  typedef logic [1:0] route_t;

  // x = (0, 1 or -1) a0 + (0, 1, -1, 2 or beta) a1 and y = (0 or 1) b0 + (0 or 1) b1.
  typedef struct packed {
    logic   plus_a0, minus_a0;
    logic   plus_a1, minus_a1, twice_a1, beta_a1;
    logic   b0, b1;
    role_t  role;
    route_t route;
  } recipe_t;

  function automatic recipe_t recipe_for(logic [OpcodeBits-1:0] opcode, logic upper, logic [1:0] n);
    case ({opcode, n})
      {OpMul, 2'd0}:    return {2'b10, 4'b0000, 2'b11, 4'b10_00};
      {OpMul, 2'd1}:    return {2'b01, Beta == -1 ? 4'b0100 : 4'b0001, 2'b01, 4'b01_01};
      {OpMul, 2'd2}:    return {2'b01, 4'b1000, 2'b10, 4'b01_10};
      {OpSquare, 2'd0}: return {2'b10, 4'b0100, 2'b11, 4'b00_01};
      {OpSquare, 2'd1}: return {2'b00, 4'b0010, 2'b10, 4'b00_10};
      {OpScale, 2'd0}:  return {2'b10, 4'b0000, !upper, upper, 4'b00_01};
      {OpScale, 2'd1}:  return {2'b00, 4'b1000, !upper, upper, 4'b00_10};
      default:          return {2'b10, 4'b0000, !upper, upper, 4'b00_11};
    endcase
  endfunction

  localparam int PaceBits = $clog2(MultiplierInterval + 1);
  localparam int InFlight = MultiplierLatency - 1;

  slice_t [Beats-1:0] a_q, b_q;
  logic [OpcodeBits-1:0] opcode_q;
  logic upper_q, pending_q, loaded, same, start;
  logic [1:0] next_q;
  logic [PaceBits-1:0] pace_q;
  recipe_t recipe_q;
  route_t [InFlight-1:0] routes_q;
  route_t route;

  assign loaded = tag_i.to[Unit] && tag_i.last && tag_i.slice == '0;
  assign same   = mode_has(tag_i.mode, ModeSame);
  assign start  = pending_q && pace_q == '0;
  assign route  = routes_q[InFlight-1];

  for (genvar slice = 0; slice < Beats; slice++) begin : g_slice
    wire arrives = tag_i.to[Unit] && tag_i.slice == slice_index_t'(slice);

    always_ff @(posedge clk_i) begin
      if (arrives && tag_i.first) a_q[slice] <= operands_i[0];
      if (arrives && tag_i.last) b_q[slice] <= same ? operands_i[0] : operands_i[ReadPorts-1];
    end
  end

  always_ff @(posedge clk_i) begin
    routes_q <= {routes_q[InFlight-2:0], start ? recipe_q.route : route_t'(0)};
    if (pace_q != '0) pace_q <= pace_q - 1'b1;
    if (start) begin
      pace_q    <= PaceBits'(MultiplierInterval - 1);
      pending_q <= next_q != 2'(rounds_on(writer_t'(Unit), opcode_q));
      recipe_q  <= recipe_for(opcode_q, upper_q, next_q);
      next_q    <= next_q + 1'b1;
    end
    if (loaded) begin
      opcode_q  <= tag_i.opcode;
      upper_q   <= mode_has(tag_i.mode, ModeUpper);
      pending_q <= 1'b1;
      recipe_q  <= recipe_for(tag_i.opcode, mode_has(tag_i.mode, ModeUpper), 2'd0);
      next_q    <= 2'd1;
    end
    // Products of an ended job that are still in flight land before any of the next job's.
    if (clear_i) {pending_q, pace_q} <= '0;
  end

  word_t a, b;
  x_t x;
  y_t y;
  loose_t result;

  assign a = a_q;
  assign b = b_q;

  for (genvar i = 0; i < Coefs; i++) begin : g_coef
    typedef logic signed [XBits[i]-1:0] x_coef_t;
    typedef logic signed [YBits[i]-1:0] y_coef_t;
    typedef logic signed [StoredBits[i]-1:0] stored_t;

    function automatic x_coef_t when(logic enable, x_coef_t value);
      return value & {XBits[i]{enable}};
    endfunction

    x_coef_t a0, a1, from_a0, from_a1, x_sum;
    y_coef_t from_b0, from_b1, y_sum;
    logic signed [LooseBits[i]-1:0] lower_q, upper_lane_q;

    assign a0 = x_coef_t'(stored_t'(a[i][0]));
    assign a1 = x_coef_t'(stored_t'(a[i][1]));
    assign from_a0 = when(recipe_q.plus_a0, a0) | when(recipe_q.minus_a0, ~a0);
    assign from_a1 = when(recipe_q.plus_a1, a1) | when(recipe_q.minus_a1, ~a1)
                   | when(recipe_q.twice_a1, a1 << 1)
                   | when(Beta != -1 && recipe_q.beta_a1, x_coef_t'(Beta) * a1);
    assign x_sum = from_a0 + from_a1 + x_coef_t'(recipe_q.minus_a0) + x_coef_t'(recipe_q.minus_a1);
    assign x[i] = MaxXBits'(x_sum);

    assign from_b0 = recipe_q.b0 ? y_coef_t'(stored_t'(b[i][0])) : y_coef_t'(0);
    assign from_b1 = recipe_q.b1 ? y_coef_t'(stored_t'(b[i][1])) : y_coef_t'(0);
    assign y_sum = from_b0 + from_b1;
    assign y[i] = MaxYBits'(y_sum);

    always_ff @(posedge clk_i) begin
      if (route[0]) lower_q <= LooseBits[i]'(result[i]);
      if (route[1]) upper_lane_q <= route[0] ? '0 : LooseBits[i]'(result[i]);
    end

    assign product_o[0][i] = MaxLooseBits'(lower_q);
    assign product_o[1][i] = MaxLooseBits'(upper_lane_q);
  end

  pc_fp_mult u_fp_mult (
    .clk_i, .clear_i, .start_i(start), .role_i(recipe_q.role), .x_i(x), .y_i(y), .result_o(result)
  );

  wire unused_bits = ^{tag_i, a, b, result};
endmodule

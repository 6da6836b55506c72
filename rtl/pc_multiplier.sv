// Runs a multiply instruction as one to three Fp products on pc_fp_mult.
//
// An Fp2 product uses the form of Karatsuba that needs one addition after each product:
//   k = a0 (b0 + b1),   c0 = k + (beta a1 - a0) b1,   c1 = k + (a1 - a0) b0.
// The next instruction's operands may arrive once this one's last product has started.
// A wide core has a pc_fp_mult for each of the three, and starts them as the operands arrive.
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
  output loose_t [1:0]           product_o,
  output logic                   flipped_o
);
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

  wire slice_t b = mode_has(tag_i.mode, ModeSame) ? operands_i[0] : operands_i[ReadPorts-1];

  if (Wide) begin : g_width
    wire start = tag_i.to[Unit];
    wire upper = mode_has(tag_i.mode, ModeUpper);
    recipe_t [2:0] recipes;  // of k, and of what each lane adds to it
    loose_t [2:0] results;
    logic [2:0] flipped;

    assign flipped_o = flipped != '0;

    always_comb begin
      for (int n = 0; n < 3; n++) recipes[n] = recipe_for(tag_i.opcode, upper, 2'(n));
      if (tag_i.opcode != OpMul) recipes = {recipes[1:0], recipe_t'(0)};
      if (tag_i.opcode == OpMulfp) recipes[2] = '0;
    end

    for (genvar n = 0; n < 3; n++) begin : g_product
      x_t x;
      y_t y;

      pc_preadder u_preadder (
        .recipe_i(recipes[n]), .a_i(operands_i[0]), .b_i(b), .x_o(x), .y_o(y)
      );

      pc_fp_mult u_fp_mult (
        .clk_i, .clear_i, .start_i(start), .role_i('0), .x_i(x), .y_i(y), .result_o(results[n]),
        .flipped_o(flipped[n])
      );
    end

    for (genvar lane = 0; lane < 2; lane++) begin : g_lane
      for (genvar i = 0; i < Coefs; i++) begin : g_coef
        typedef logic signed [LooseBits[i]-1:0] result_t;
        wire result_t sum = result_t'(results[0][i]) + result_t'(results[lane+1][i]);

        assign product_o[lane][i] = MaxLooseBits'(sum);
      end
    end

    wire unused_bits = ^results;
  end else begin : g_width
    localparam int PaceBits = $clog2(MultiplierInterval + 1);
    localparam int InFlight = MultiplierLatency - 1;

    slice_t [Beats-1:0] a_q, b_q;
    logic [OpcodeBits-1:0] opcode_d, opcode_q;
    logic upper_d, upper_q, pending_d, pending_q, loaded, start, plan_flipped, product_flipped;
    logic [1:0] next_d, next_q;
    logic [PaceBits-1:0] pace_d, pace_q;
    recipe_t recipe_d, recipe_q;
    route_t [InFlight-1:0] routes_d, routes_q;
    route_t route;
    logic [Beats-1:0] operand_flipped;
    logic [Coefs-1:0][1:0] lane_flipped;

    assign loaded = tag_i.to[Unit] && tag_i.last && tag_i.slice == '0;
    assign start  = pending_q && pace_q == '0;
    assign route  = routes_q[InFlight-1];

    for (genvar slice = 0; slice < Beats; slice++) begin : g_slice
      wire arrives = tag_i.to[Unit] && tag_i.slice == slice_index_t'(slice);

      always_ff @(posedge clk_i) begin
        if (arrives && tag_i.first) a_q[slice] <= operands_i[0];
        if (arrives && tag_i.last) b_q[slice] <= b;
      end

      // A hardened core has one read port, so both operands come that way.
      pc_parity #($bits(slice_t), 2) u_parity (
        .clk_i, .enable_i({arrives && tag_i.first, arrives && tag_i.last}), .d_i(operands_i[0]),
        .q_i({a_q[slice], b_q[slice]}), .flipped_o(operand_flipped[slice])
      );
    end

    always_comb begin
      {opcode_d, upper_d, pending_d} = {opcode_q, upper_q, pending_q};
      {next_d, pace_d, recipe_d} = {next_q, pace_q, recipe_q};
      routes_d = {routes_q[InFlight-2:0], start ? recipe_q.route : route_t'(0)};
      if (pace_q != '0) pace_d = pace_q - 1'b1;
      if (start) begin
        pace_d    = PaceBits'(MultiplierInterval - 1);
        pending_d = next_q != 2'(rounds_on(writer_t'(Unit), opcode_q));
        recipe_d  = recipe_for(opcode_q, upper_q, next_q);
        next_d    = next_q + 1'b1;
      end
      if (loaded) begin
        opcode_d  = tag_i.opcode;
        upper_d   = mode_has(tag_i.mode, ModeUpper);
        pending_d = 1'b1;
        recipe_d  = recipe_for(tag_i.opcode, upper_d, 2'd0);
        next_d    = 2'd1;
      end
      // Products of an ended job that are still in flight land before any of the next job's.
      if (clear_i) {pending_d, pace_d} = '0;
    end

    always_ff @(posedge clk_i) begin
      {opcode_q, upper_q, pending_q} <= {opcode_d, upper_d, pending_d};
      {next_q, pace_q, recipe_q, routes_q} <= {next_d, pace_d, recipe_d, routes_d};
    end

    pc_parity #(OpcodeBits + 4 + PaceBits + $bits({recipe_q, routes_q})) u_parity (
      .clk_i, .enable_i(1'b1), .flipped_o(plan_flipped),
      .d_i({opcode_d, upper_d, pending_d, next_d, pace_d, recipe_d, routes_d}),
      .q_i({opcode_q, upper_q, pending_q, next_q, pace_q, recipe_q, routes_q})
    );

    assign flipped_o = plan_flipped || product_flipped || {operand_flipped, lane_flipped} != '0;

    x_t x;
    y_t y;
    loose_t result;

    pc_preadder u_preadder (.recipe_i(recipe_q), .a_i(a_q), .b_i(b_q), .x_o(x), .y_o(y));

    pc_fp_mult u_fp_mult (
      .clk_i, .clear_i, .start_i(start), .role_i(recipe_q.role), .x_i(x), .y_i(y), .result_o(result),
      .flipped_o(product_flipped)
    );

    for (genvar i = 0; i < Coefs; i++) begin : g_coef
      logic signed [LooseBits[i]-1:0] lower_d, lower_q, upper_lane_d, upper_lane_q;

      assign lower_d      = LooseBits[i]'(result[i]);
      assign upper_lane_d = route[0] ? '0 : lower_d;

      always_ff @(posedge clk_i) begin
        if (route[0]) lower_q <= lower_d;
        if (route[1]) upper_lane_q <= upper_lane_d;
      end

      pc_parity #(LooseBits[i]) u_lower_parity (
        .clk_i, .enable_i(route[0]), .d_i(lower_d), .q_i(lower_q), .flipped_o(lane_flipped[i][0])
      );

      pc_parity #(LooseBits[i]) u_upper_parity (
        .clk_i, .enable_i(route[1]), .d_i(upper_lane_d), .q_i(upper_lane_q),
        .flipped_o(lane_flipped[i][1])
      );

      assign product_o[0][i] = MaxLooseBits'(lower_q);
      assign product_o[1][i] = MaxLooseBits'(upper_lane_q);
    end

    wire unused_bits = ^result;
  end

  wire unused_tag = ^tag_i;
endmodule

// In each phase, pc_fp_mult forms the exact product of the right halves, within the derived bounds.
//
// The word products are cut out of the design. The first cycle's state is arbitrary, so it stands
// for every cycle.
module hmm_half_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
  import bounds_pkg::*;
(
  input logic  clk_i,
  input logic  clear_i,
  input logic  start_i,
  input role_t role_i,
  input x_t    x_i,
  input y_t    y_i,
  input part_t any_x_i,
  input part_t any_y_i
);
  pc_fp_mult dut (.result_o(), .flipped_o(), .*);

  // A part's operand is Low[part] * (the low half) - High[part] * (the high half).
  localparam bit Low[3] = '{1, 1, 0}, High[3] = '{0, 1, 1};

  function automatic exact_t half_of(int part, exact_t low, exact_t high);
    return (Low[part] ? low : 0) - (High[part] ? high : 0);
  endfunction

  function automatic exact_t most_x(int part, int i);
    return half_of(part, XBound[i], -XBound[Half+i]);
  endfunction

  function automatic exact_t most_y(int part, int i);
    return half_of(part, YBound[i], -YBound[Half+i]);
  endfunction

  // Of word product (i, j) in column k.
  function automatic int weight_of(int i, int j, int k);
    return i == j ? int'(i <= k && k - i < Half) : -int'(i < j && i + j == k);
  endfunction

  logic first_q = 1'b1;
  exact_t x[Coefs], y[Coefs];

  always_ff @(posedge clk_i) first_q <= 1'b0;

  for (genvar i = 0; i < Coefs; i++) begin : g_operand
    assign x[i] = exact_t'($signed(dut.x_q[i]));
    assign y[i] = exact_t'($signed(dut.y_q[i]));
    always_comb assume (bounded(x[i], XBound[i]) && bounded(y[i], YBound[i]));
  end

  // By induction, the local copies of the selects follow the phase.
  for (genvar i = 0; Phases > 1 && i < Half; i++) begin : g_copy
    wire [1:0] halves = ~{dut.begins[0], dut.begins[Phases-1]};
    wire follow = dut.begins == '0 || (dut.g_part[0].g_coef[i].x_halves == halves
                                    && dut.g_part[0].g_coef[i].y_halves == halves);

    always_comb if (first_q) assume (follow); else assert (follow);
  end

  for (genvar part = 0; part < 3; part++) begin : g_part
    wire begins = first_q && dut.begins == Phases'(1) << part / Parts;
    exact_t a[Half], b[Half];

    for (genvar i = 0; i < Half; i++) begin : g_i
      assign a[i] = exact_t'($signed(dut.g_part[part%Parts].x[i]));
      assign b[i] = exact_t'($signed(dut.g_part[part%Parts].y[i]));

      always_comb begin
        if (begins) assert (a[i] == half_of(part, x[i], x[Half+i]));
        if (begins) assert (b[i] == half_of(part, y[i], y[Half+i]));
      end

      for (genvar j = i; j < Half; j++) begin : g_j
        `define WORD dut.g_part[part%Parts].u_half.g_i[i].g_j[j].g_word.u_mult
        localparam exact_t Other = i == j ? 0 : -1;

        termwise_sum #(.Bits(XWordBits[i*Half+j]), .Terms(2)) u_x_word (
          .valid_i(begins), .actual_i(`WORD.x_i), .terms_i('{a[i], a[j]}), .weights_i('{1, Other}),
          .term_bounds_i('{most_x(part, i), most_x(part, j)}),
          .bound_i(most_x(part, i) - Other * most_x(part, j))
        );
        termwise_sum #(.Bits(YWordBits[i*Half+j]), .Terms(2)) u_y_word (
          .valid_i(begins), .actual_i(`WORD.y_i), .terms_i('{b[i], b[j]}), .weights_i('{1, Other}),
          .term_bounds_i('{most_y(part, i), most_y(part, j)}),
          .bound_i(most_y(part, i) - Other * most_y(part, j))
        );
      end
    end

    always_comb cover (begins && a[Half-1] == -most_x(part, Half - 1));
  end

  for (genvar k = 0; k < Coefs - 1; k++) begin : g_column
    typedef logic signed [PartBits[k]-1:0] column_t;

    for (genvar n = 0; n < Parts; n++) begin : g_half
      `define HALF dut.g_part[n].u_half
      exact_t products[Half*Half], weights[Half*Half];
      column_t expected_q;

      for (genvar i = 0; i < Half; i++) begin : g_i
        for (genvar j = 0; j < Half; j++) begin : g_j
          assign weights[i*Half+j] = exact_t'(weight_of(i, j, k));
          if (j < i) assign products[i*Half+j] = '0;
          else assign products[i*Half+j] = exact_t'(`HALF.g_i[i].g_j[j].g_word.product);
        end
      end

      congruent_sum #(.Bits(PartBits[k]), .Terms(Half * Half)) u_sum (
        .valid_i(first_q), .actual_i(`HALF.g_column[k].column_d),
        .terms_i(products), .weights_i(weights)
      );

      always_ff @(posedge clk_i) begin
        expected_q <= dut.turn[HalfLatency-1] ? `HALF.g_column[k].column_d : dut.parts[n][k];
      end

      always_comb if (!first_q) assert ($signed(dut.parts[n][k]) == expected_q);
    end

    // With true word products, those weights give the schoolbook's column, which is within bounds.
    column_t difference;
    total_t most[3];

    always_comb begin
      difference = '0;
      most = '{default: 0};
      for (int i = 0; i < Half; i++) begin
        for (int j = 0; j < Half; j++) begin
          automatic column_t xi = column_t'(any_x_i[i]), xj = column_t'(any_x_i[j]);
          automatic column_t yi = column_t'(any_y_i[i]), yj = column_t'(any_y_i[j]);
          automatic column_t word = i == j ? xi * yi : (xi - xj) * (yi - yj);

          difference += word * column_t'(weight_of(i, j, k));
          if (i + j == k) begin
            difference -= xi * yj;
            for (int part = 0; part < 3; part++) begin
              most[part] += scaled(most_x(part, i), most_y(part, j));
            end
          end
        end
      end
      assert (difference == '0);
      for (int part = 0; part < 3; part++) begin
        assert (most[part] <= PartBound[part*(Coefs-1)+k]);
        assert (fits(PartBound[part*(Coefs-1)+k], PartBits[k]));
      end
    end
  end
endmodule

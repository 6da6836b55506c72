// Applies Divsteps steps a cycle to a pair (x, y) of signed numbers. It holds x; its user holds y.
//
// Each word runs a cycle behind the word below it, so no carry crosses a word within a cycle.
// Halving needs a few bits of the word above, as that word is about to store them.
module pc_gcd_pair
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter  int              Bits    = PrimeBits + 1,
  parameter  logic [Bits-1:0] FirstX  = '0,
  parameter  logic [Bits-1:0] Modulus = '0,
  localparam int              Words   = (Bits + IoWordBits - 1) / IoWordBits
) (
  input  logic                               clk_i,
  input  logic     [Words-1:0]               run_i,    // a word that rests returns to FirstX
  input  divstep_t [Words-1:0][Divsteps-1:0] steps_i,  // all 0 for a word that rests
  input  logic     [Bits-1:0]                y_i,
  output logic     [Bits-1:0]                x_o,
  output logic     [Bits-1:0]                y_o       // after the steps
);
  localparam int CarryWidth = Modulus == '0 ? 1 : 2;

  typedef logic [Divsteps-1:0] few_t;
  typedef logic [CarryWidth-1:0] carry_t;

  for (genvar w = 0; w < Words; w++) begin : g_word
    localparam int Low = w * IoWordBits;
    localparam int Width = w < Words - 1 ? IoWordBits : Bits - Low;

    typedef logic [Width+Divsteps-1:0] window_t;  // each step spoils one more of its top bits
    typedef logic [Width+CarryWidth-1:0] sum_t;

    logic [Width-1:0] x_d, x_q;
    logic swaps;
    few_t x_above, y_above;
    window_t x, y;
    carry_t [Divsteps-1:0] carries_in, carries_out;

    if (w < Words - 1) begin : g_below_another
      localparam int Kept = Bits - Low - Width < Divsteps ? Bits - Low - Width : Divsteps;
      wire signed [Kept-1:0] y_next = run_i[w+1] ? g_word[w+1].y[Kept-1:0] : y_i[Low+Width+:Kept];

      assign x_above = few_t'($signed(g_word[w+1].x[Kept-1:0]));
      assign y_above = few_t'(y_next);
    end else begin : g_top
      assign x_above = {Divsteps{x_q[Width-1]}};
      assign y_above = {Divsteps{y_i[Bits-1]}};

      wire unused_carries = ^carries_out;
    end

    if (w > 0) begin : g_above_another
      always_ff @(posedge clk_i) carries_in <= run_i[w-1] ? g_word[w-1].carries_out : '0;
    end else begin : g_lowest
      // -x is ~x + 1.
      always_comb for (int i = 0; i < Divsteps; i++) carries_in[i] = carry_t'(steps_i[0][i].swap);
    end

    always_comb begin
      {x, y} = {x_above, x_q, y_above, y_i[Low+:Width]};
      {x_d, swaps} = {y_i[Low+:Width], 1'b0};
      for (int i = 0; i < Divsteps; i++) begin
        automatic divstep_t step = steps_i[w][i];
        automatic window_t term = step.odd ? x ^ {$bits(x){step.swap}} : '0;
        automatic window_t evening = step.evens ? window_t'(Modulus >> Low) : '0;
        automatic sum_t sum = sum_t'(y[Width-1:0]) + sum_t'(term[Width-1:0])
                            + sum_t'(evening[Width-1:0]) + sum_t'(carries_in[i]);
        automatic few_t rest = y[Width+:Divsteps] + term[Width+:Divsteps]
                             + evening[Width+:Divsteps] + few_t'(sum[Width+:CarryWidth]);

        carries_out[i] = sum[Width+:CarryWidth];
        if (step.swap) {x, x_d, swaps} = {y, y[Width-1:0], 1'b1};
        y = {rest, sum[Width-1:0]} >> 1;
      end
    end

    // x_d is x only after a swap. Holding x_q by its clock saves a multiplexer.
    always_ff @(posedge clk_i) begin
      if (swaps || !run_i[w]) x_q <= run_i[w] ? x_d : FirstX[Low+:Width];
    end

    assign x_o[Low+:Width] = x_q;
    assign y_o[Low+:Width] = y[Width-1:0];
  end
endmodule

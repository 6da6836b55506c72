// Inverts the IO buffer's integer x modulo p, by Bernstein and Yang's divsteps. 0 gives 0.
//
// From (f, g) = (p, x), divsteps reach (+-1, 0). The same steps modulo p take (d, e) from (0, c)
// to (+-c / x, 0). A closing step adds f d to e, and more halvings remove c and bring e within
// (-p / 2, 3 p / 2). g lives in the IO buffer. Whatever rests returns to its first value, so
// nothing needs wiping.
module pc_inverter
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                    clk_i,
  input  logic                    clear_i,
  input  logic                    start_i,
  input  logic                    zero_i,     // x is 0; it holds until busy_o falls
  input  integer_t                g_i,        // at first x, which is below p
  output integer_t                g_o,
  output logic [IntegerWords-1:0] g_valid_o,  // the words of g_o that must be stored
  output logic                    busy_o,     // for GcdCycles + ClosingCycles
  output integer_t                inverse_o   // word w is there for a cycle, w after busy_o falls
);
  localparam int FgBits = PrimeBits + 1;
  localparam int DeBits = PrimeBits + GrowthBits;
  localparam int FgWords = (FgBits + IoWordBits - 1) / IoWordBits;
  localparam int Words = (DeBits + IoWordBits - 1) / IoWordBits;
  localparam int Cycles = GcdCycles + ClosingCycles;
  localparam int CHalvings = ClosingCycles * Divsteps;  // c = 2^CHalvings

  typedef logic signed [$clog2(Cycles):0] countdown_t;
  typedef logic signed [$clog2(Cycles * Divsteps + 1):0] level_t;
  typedef logic [Divsteps-1:0] few_t;

  countdown_t countdown_q;
  level_t level_d, level_q;  // -(delta + 1/2)
  logic closes_q;
  logic [FgBits-1:0] f, g_d;
  logic [DeBits-1:0] d, e_d, e_q;
  logic [Words-1:0] run;
  divstep_t [Words-1:0][Divsteps-1:0] steps;
  divstep_t [Divsteps-1:0] chosen;

  assign busy_o = countdown_q >= 0;

  always_ff @(posedge clk_i) begin
    if (start_i) countdown_q <= countdown_t'(Cycles - 1);
    else if (busy_o) countdown_q <= countdown_q - 1'b1;
    if (clear_i) countdown_q <= '1;
    closes_q <= countdown_q == countdown_t'(ClosingCycles);
    level_q  <= busy_o ? level_d : '1;
  end

  // The lowest bits decide a cycle's steps. Working on copies of them keeps this loop short.
  always_comb begin
    few_t low_f, low_g, low_d, low_e;

    {low_f, low_g, low_d, low_e} = {few_t'(f), few_t'(g_i), few_t'(d), few_t'(e_q)};
    level_d = level_q;
    for (int i = 0; i < Divsteps; i++) begin
      automatic logic closes = closes_q && i == 0;
      automatic logic odd = closes || low_g[0];
      automatic logic swap = closes ? f[1] : low_g[0] && level_d < 0;
      automatic logic evens = low_e[0] ^ (odd && low_d[0]);
      automatic few_t g_sum = low_g + (swap ? -low_f : odd ? low_f : '0);
      automatic few_t e_sum = low_e + (swap ? -low_d : odd ? low_d : '0)
                            + (evens ? few_t'(Prime) : '0);

      chosen[i] = '{odd: odd, swap: swap, evens: evens};
      if (swap) {low_f, low_d, level_d} = {low_g, low_e, ~level_d};
      {low_g, low_e, level_d} = {g_sum >> 1, e_sum >> 1, level_d - 1'b1};
    end
  end

  assign {run[0], steps[0]} = busy_o ? {1'b1, chosen} : '0;

  for (genvar w = 1; w < Words; w++) begin : g_later
    always_ff @(posedge clk_i) {run[w], steps[w]} <= {run[w-1], steps[w-1]};
  end

  pc_gcd_pair #(.Bits(FgBits), .FirstX(FgBits'(Prime))) u_fg (
    .clk_i, .run_i(run[FgWords-1:0]), .steps_i(steps[FgWords-1:0]),
    .y_i(FgBits'(g_i)), .x_o(f), .y_o(g_d)
  );

  pc_gcd_pair #(.Bits(DeBits), .Modulus(DeBits'(Prime))) u_de (
    .clk_i, .run_i(run), .steps_i(steps), .y_i(e_q), .x_o(d), .y_o(e_d)
  );

  // With c = 0, d and e stay 0.
  wire [DeBits-1:0] c = DeBits'(!zero_i) << CHalvings;

  for (genvar w = 0; w < Words; w++) begin : g_word
    localparam int Low = w * IoWordBits;
    localparam int Width = w < Words - 1 ? IoWordBits : DeBits - Low;

    always_ff @(posedge clk_i) e_q[Low+:Width] <= run[w] ? e_d[Low+:Width] : c[Low+:Width];
  end

  assign g_o       = $bits(integer_t)'(g_d);
  assign g_valid_o = IntegerWords'(run[FgWords-1:0]);
  assign inverse_o = $bits(integer_t)'($signed(e_q));

  wire unused_bits = ^{f, d, g_i};
endmodule

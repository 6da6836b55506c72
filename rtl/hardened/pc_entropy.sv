// The entropy port, and the noise that a wipe writes.
//
// A word that repeats the one before it is dropped, so a stuck source gives no entropy at all.
// The first two words after a wipe seed the next one, which therefore never has to wait. A job
// gets its words only after those.
module pc_entropy
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic                  entropy_valid_i,
  output logic                  entropy_ready_o,
  input  logic [IoWordBits-1:0] entropy_i,

  input  logic                  wanted_i,
  output logic                  drawn_o,   // entropy_i is the job's next word
  input  logic                  wiping_i,
  output slice_t                noise_o    // within the stored bounds, and new in each cycle of a wipe
);
  localparam int PoolBits = 2 * IoWordBits;
  typedef logic [PoolBits-1:0] pool_t;

  // Marsaglia's xorshift. It only has to hide a switching current, and no one sees its words.
  function automatic pool_t stepped(pool_t pool);
    pool ^= pool << 13;
    pool ^= pool >> 7;
    return pool ^ pool << 17;
  endfunction

  pool_t pool_q;
  logic [IoWordBits-1:0] last_q;
  logic [1:0] owed_q;

  wire fresh = entropy_valid_i && entropy_ready_o && entropy_i != last_q;

  assign entropy_ready_o = !wiping_i && (owed_q[0] || wanted_i);
  assign drawn_o         = fresh && !owed_q[0];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {last_q, owed_q} <= {IoWordBits'(0), 2'b11};
    else if (wiping_i) {last_q, owed_q} <= {IoWordBits'(0), 2'b11};
    else if (fresh) {last_q, owed_q} <= {entropy_i, owed_q >> 1};
  end

  // It has no reset, or a reset during a job would wipe that job's secrets with known noise.
  always_ff @(posedge clk_i) begin
    if (wiping_i) pool_q <= stepped(pool_q);
    else if (fresh && owed_q[0]) pool_q <= {pool_q[0+:IoWordBits], entropy_i};
  end

  // Each coefficient takes the pool at a rotation of its own.
  for (genvar n = 0; n < 2 * SliceCoefs; n++) begin : g_coef
    logic signed [NoiseBits[n/2]-1:0] noise;

    for (genvar i = 0; i < $bits(noise); i++) begin : g_bit
      assign noise[i] = pool_q[(5*n+i)%PoolBits];
    end

    assign noise_o[n/2][n%2] = CoefBits'(noise);
  end
endmodule

// No job starts, and no wipe ends, until `register_i` is zeroed and the units have been run.
//
// A hardened core must do all that twice: with noise, and then with zeros.
// HALT must wait for every result to be stored. The harness proves that, or assumes it.
module wipe_rule
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input logic             clk_i,
  input logic             rst_ni,
  input logic             busy_o,
  input logic             done_o,
  input logic             wiping_o,
  input logic             running_i,
  input logic             spoilt_i,     // what the wipe has done so far does not count
  input logic             clear_i,
  input logic [2:0]       stage_i,      // the wiper's, which is one bundle ahead
  input address_t         following_i,  // and the next register that it will name
  input logic             scrambles_i,  // and whether it will do so with noise
  input bundle_t          bundle_i,     // in the issue logic
  input logic [Slots-1:0] waiting_i,
  input logic [Slots-1:0] goes_i,
  input address_t         register_i,
  input logic             under_way_i,  // a result for it has issued, and the RAM does not have it
  input logic             stored_i
);
  localparam logic [3:0][OpcodeBits-1:0] Tail = {OpHalt, OpTest, OpHorner, OpMul};

  // What the wipe has done since the last cycle of a job or of a reset, in the order needed.
  logic [3:0] done_q = '1;
  logic scrambled_q = 1'b1, running_q = 1'b1, was_whole_q;
  wire [OpcodeBits-1:0] opcode = bundle_i[Last].opcode;
  wire wipes = wiping_o && goes_i[Last];

  wire working = wiping_o && !clear_i;
  wire turns = Hardened && !scrambles_i && stage_i == 0 && following_i == '0;  // from noise to zeros
  wire noisy = scrambles_i || turns;
  wire [2:0] stage = turns ? 3'd4 : stage_i;
  wire zeroing = stage <= 1;
  wire zeroed = done_q[0] || under_way_i;
  wire address_t first = following_i - address_t'(Adders);
  wire is_whole = done_q == '1 && (scrambled_q || !Hardened);

  always_ff @(posedge clk_i) begin
    {running_q, was_whole_q} <= spoilt_i ? '0 : {running_i, is_whole};
    if (wiping_o && stored_i) done_q[0] <= 1'b1;
    if (wipes && opcode == OpMul) done_q[1] <= 1'b1;
    if (wipes && opcode == OpHorner) done_q[2] <= done_q[1];
    if (wipes && opcode == OpTest) done_q[3] <= done_q[2];
    if (wipes && turns) {scrambled_q, done_q} <= {done_q[2] && zeroed, 4'b0000};
    if (running_i || spoilt_i || !rst_ni) {scrambled_q, done_q} <= '0;
  end

  always_comb begin
    if (!running_i && !wiping_o) assert (is_whole);
    if (running_i && !running_q && !spoilt_i) assert (was_whole_q);
    cover (wiping_o && busy_o && done_q == 4'b0001);
    cover (done_o && done_q == '0);
  end

`ifndef CLAIMS_ONLY
  // What makes that inductive: which bundles have gone, and which is next.
  always_comb begin
    if (working) begin
      assert (stage_i <= (scrambles_i ? 3 : 5) && (stage != 0 || following_i == '0) == (following_i < Adders));
      assert (waiting_i[Last] == (stage != 0 || following_i != '0));
      if (Hardened && !noisy) assert (scrambled_q);
      if (!zeroing || (waiting_i[Last] && register_i < first)) assert (zeroed);
      if (!zeroing) assert (opcode == Tail[stage-2]);
      for (int n = 1; n < 4; n++) if (stage > n + 1) assert (done_q[n]);
    end
  end

  for (genvar slot = 0; slot < Slots; slot++) begin : g_slot
    wire instruction_t instruction = bundle_i[slot];
    wire address_t dst = address_t'(instruction.dst);
    wire reads_r0 = {instruction.a, instruction.b, instruction.mode} == '0;
    wire is_zero = instruction.opcode == OpAdd && instruction.mode == '0
                && instruction.immediate == $bits(instruction.immediate)'(noisy);

    always_comb if (working && waiting_i[Last]) begin
      if (zeroing && slot < Adders) begin
        assert (is_zero && dst == first + address_t'(slot));
        if (!waiting_i[slot] && dst == register_i) assert (zeroed);
      end else begin
        assert (!zeroing && slot == Last ? reads_r0 : instruction.opcode == OpNop);
      end
    end
  end
`endif
endmodule

// The program counter, and the register that takes each bundle straight from the memory.
//
// The memory reads one word ahead, so a job's start and every jump cost one empty cycle.
module pc_fetch
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                 clk_i,
  output pc_t                  address_o,
  input  bundle_t              word_i,         // a cycle after its address
  input  logic                 start_i,
  input  logic [EntryBits-1:0] entry_i,
  input  logic                 running_i,
  output logic                 valid_o,
  output bundle_t              bundle_o,
  output pc_t                  following_o,    // the address after it
  input  logic                 done_i,         // the sequencer has finished with it
  input  logic                 jumps_i,        // only with done_i
  input  pc_t                  target_i
);
  pc_t pc_d, pc_q;
  logic full_q;

  // An entry past a small memory must not wrap round to a real one. The last word always faults.
  wire past_memory = int'(entry_i) * EntryStride >= Bundles;
  wire moves = running_i && (!full_q || done_i);

  assign valid_o     = running_i && full_q;
  assign following_o = pc_q;
  assign address_o   = pc_d;

  always_comb begin
    if (start_i) pc_d = past_memory ? '1 : pc_t'(entry_i) * pc_t'(EntryStride);
    else if (jumps_i) pc_d = target_i;
    else pc_d = moves ? pc_q + 1'b1 : pc_q;
  end

  always_ff @(posedge clk_i) begin
    pc_q   <= pc_d;
    full_q <= running_i && !jumps_i;
    if (moves) bundle_o <= word_i;
  end
endmodule

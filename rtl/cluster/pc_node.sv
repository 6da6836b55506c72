// One core between its two links. Each packet that arrives is a job, and gives one packet.
//
// The output packet ends only once the core has taken exactly its input, so a packet of the wrong
// length cannot end in success. fault_o follows its cause by a cycle, and need not hold.
module pc_node
  import pc_config_pkg::*;
  import pc_cluster_pkg::*;
#(
  parameter int Children     = 1,
  parameter int InboxDepth   = 2,
  parameter     ProgramFile  = "program.hex",
  parameter     ConstantFile = "constants.hex"
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic                   clear_i,    // aborts the core, and erases the links

  input  logic                   dealt_i,
  input  logic [ EntryBits-1:0]  entry_i,
  input  logic [OptionBits-1:0]  options_i,
  input  logic [  ItemBits-1:0]  items_i,
  input  logic                   unheard_i,  // the parent still listens to the host
  output logic [ ErrorBits-1:0]  fault_o,
  output logic                   alarm_o,    // a check bit has failed, here or in the idle core
  output logic                   at_rest_o,  // no packet is here

  input  parcel_t                host_i,
  output logic                   host_ready_o,
  input  parcel_t [Children-1:0] children_i,
  output logic    [Children-1:0] children_ready_o,
  output parcel_t                out_o,
  input  logic                   out_ready_i
);
  typedef enum logic [1:0] {Waiting, Running, Closing} state_e;

  state_e state_d, state_q;
  parcel_t joined, operand, result;
  logic inbox_ready, inbox_empty, outbox_ready, outbox_empty, busy, done, asks, sends;
  logic odd_q, was_busy_q;
  logic [ErrorBits-1:0] error, fault_d;
  logic [IoWordBits-1:0] sent;

  wire starts = state_q == Waiting && operand.has_word && !clear_i;
  wire closes = state_q == Closing && operand.ends && outbox_ready;

  wire too_short = asks && operand.ends;
  wire too_long = state_q == Closing && operand.has_word;
  // The broadcast waits for this core, the core for its parent, and the parent for the broadcast.
  wire jammed = !inbox_ready && sends && !outbox_ready && unheard_i;

  assign result    = '{ends: closes, has_word: sends, word: sent};
  assign at_rest_o = state_q == Waiting && inbox_empty && outbox_empty;

  always_comb begin
    state_d = state_q;
    if (clear_i || closes) state_d = Waiting;
    else if (starts) state_d = Running;
    else if (state_q == Running && done) state_d = Closing;

    if (clear_i) fault_d = FaultNone;
    else if (state_q == Running && done) fault_d = error;
    else fault_d = too_short || too_long || jammed ? FaultAborted : FaultNone;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Waiting;
      {fault_o, odd_q, was_busy_q, alarm_o} <= '0;
    end else begin
      state_q <= state_d;
      {fault_o, odd_q, was_busy_q} <= {fault_d, ^{state_d, fault_d}, busy};
      alarm_o <= ^{odd_q, state_q, fault_o} || (done && !was_busy_q);
    end
  end

  pc_joiner #(.Children(Children)) u_joiner (
    .clk_i, .clear_i, .dealt_i, .host_i, .host_ready_o, .children_i, .children_ready_o,
    .out_o(joined),
    .out_ready_i(inbox_ready)
  );

  pc_queue #(.Depth(InboxDepth)) u_inbox (
    .clk_i, .clear_i,
    .in_i(joined),
    .in_ready_o(inbox_ready),
    .out_o(operand),
    .out_ready_i(closes || (asks && operand.has_word)),
    .empty_o(inbox_empty)
  );

  paircore #(.ProgramFile(ProgramFile), .ConstantFile(ConstantFile)) u_core (
    .clk_i, .rst_ni, .entry_i, .options_i, .items_i,
    .start_i(starts),
    .abort_i(clear_i),
    .busy_o(busy),
    .done_o(done),
    .error_o(error),
    .in_valid_i(operand.has_word),
    .in_ready_o(asks),
    .in_data_i(operand.word),
    .out_valid_o(sends),
    .out_ready_i(outbox_ready),
    .out_data_o(sent)
  );

  pc_queue u_outbox (
    .clk_i, .clear_i, .in_i(result), .in_ready_o(outbox_ready), .out_o, .out_ready_i,
    .empty_o(outbox_empty)
  );
endmodule

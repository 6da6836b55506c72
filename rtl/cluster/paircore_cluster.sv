// Several cores with the same ROM, behind the bare core's ports. docs/cluster.md describes them.
//
// Together, the cores all get the host's one packet, and pass their results up a binomial tree.
// Dealt, they get a packet each in turn, and their results leave in the same order.
//
// As in a core, a failed check bit ends any job with `alert`, and pulses done_o even if none ran.
module paircore_cluster
  import pc_config_pkg::*;
  import pc_cluster_pkg::*;
#(
  parameter int Cores        = 2,
  // Room for the largest Q, its flag and the end, so that no core waits while another checks a P.
  parameter int InboxDepth   = 8 * IntegerWords + 2,
  parameter     ProgramFile  = "program.hex",
  parameter     ConstantFile = "constants.hex"
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,

  input  logic                  start_i,
  input  logic                  dealt_i,
  input  logic [ EntryBits-1:0] entry_i,
  input  logic [OptionBits-1:0] options_i,
  input  logic [  ItemBits-1:0] items_i,
  input  logic                  abort_i,
  output logic                  busy_o,
  output logic                  done_o,
  output logic [ ErrorBits-1:0] error_o,

  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [IoWordBits-1:0] in_data_i,
  input  logic                  in_last_i,

  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [IoWordBits-1:0] out_data_o
);
  if (Cores != 2 && Cores != 4 && Cores != 8) begin : g_refuse
    $error("Cores must be 2, 4 or 8");
  end else if (Hardened) begin : g_refuse
    $error("a cluster cannot be hardened");
  end

  localparam int Levels = $clog2(Cores);

  logic dealt_q;
  logic [EntryBits-1:0] entry_q;
  logic [OptionBits-1:0] options_q;
  logic [ItemBits-1:0] items_q, to_receive_q, to_send_q;  // the last two count packets
  logic [Levels-1:0] in_turn_q, out_turn_q;

  logic [Cores-1:0][ErrorBits-1:0] faults;
  logic [ErrorBits-1:0] fault, error_q;
  logic [Cores-1:0] listening, parent_ready, alarms, at_rest;
  parcel_t [Cores-1:0] results;
  parcel_t from_host, operand;
  logic link_ready, link_empty, odd_q, odd_error_q, odd_turns_q;

  // However a job ends, the cycle of done_o aborts every core and erases every link.
  wire clear = !busy_o;

  wire expects = busy_o && to_receive_q != '0;
  assign in_ready_o = expects && link_ready;
  assign from_host  = expects && in_valid_i ? {in_last_i, 1'b1, in_data_i} : '0;

  wire [Cores-1:0] addressed = dealt_q ? Cores'(1) << in_turn_q : '1;
  wire delivers = &(listening | ~addressed);

  pc_queue u_from_host (
    .clk_i,
    .clear_i(clear),
    .in_i(from_host),
    .in_ready_o(link_ready),
    .out_o(operand),
    .out_ready_i(delivers),
    .empty_o(link_empty)
  );

  wire parcel_t result = results[out_turn_q];
  assign out_valid_o = busy_o && result.has_word;
  assign out_data_o  = out_valid_o ? result.word : '0;
  assign parent_ready[0] = 1'b0;

  for (genvar i = 0; i < Cores; i++) begin : g_node
    localparam int unsigned Index = i;

    parcel_t [Levels-1:0] children;
    logic [Levels-1:0] children_ready;

    for (genvar j = 0; j < Levels; j++) begin : g_child
      if (i % (2 << j) == 0) begin : g_linked
        assign children[j] = results[i+(1<<j)];
        assign parent_ready[i+(1<<j)] = children_ready[j];
      end else begin : g_absent
        assign children[j] = EndOfPacket;
        wire unused_ready = children_ready[j];
      end
    end

    wire host_ready = out_turn_q == Levels'(Index) && (out_ready_i || result.ends);

    pc_node #(
      .Children(Levels),
      .InboxDepth(InboxDepth),
      .ProgramFile(ProgramFile),
      .ConstantFile(ConstantFile)
    ) u_node (
      .clk_i, .rst_ni,
      .clear_i(clear),
      .dealt_i(dealt_q),
      .entry_i(dealt_q ? entry_q : entry_q + EntryBits'(Index)),
      .options_i(options_q),
      .items_i(items_q),
      .unheard_i(i != 0 && !dealt_q && operand.has_word),
      .fault_o(faults[i]),
      .alarm_o(alarms[i]),
      .at_rest_o(at_rest[i]),
      .host_i(delivers && addressed[i] ? operand : '0),
      .host_ready_o(listening[i]),
      .children_i(children),
      .children_ready_o(children_ready),
      .out_o(results[i]),
      .out_ready_i(host_ready || parent_ready[i])
    );
  end

  always_comb begin
    fault = FaultNone;
    for (int i = Cores - 1; i >= 0; i--) if (faults[i] != FaultNone) fault = faults[i];
    if (abort_i) fault = FaultAborted;
  end

  wire ends = fault != FaultNone || to_send_q == '0;
  wire flipped = ^{odd_q, busy_o, done_o} || ^{odd_error_q, error_q};
  wire misdealt = busy_o && ^{odd_turns_q, dealt_q, in_turn_q, out_turn_q};
  // The count of packets must run out just when the last has left. That checks counts and links.
  wire miscounted = busy_o && (to_send_q == '0) != (to_receive_q == '0 && link_empty && &at_rest);

  assign error_o = flipped ? FaultAlert : error_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {busy_o, done_o, odd_q, error_q, odd_error_q} <= '0;
    end else if (flipped || misdealt || miscounted || alarms != '0) begin
      {busy_o, done_o, odd_q, error_q, odd_error_q} <= {3'b011, FaultAlert, ^FaultAlert};
    end else begin
      busy_o <= busy_o ? !ends : start_i;
      done_o <= busy_o && ends;
      odd_q  <= busy_o || start_i;
      if (busy_o) {error_q, odd_error_q} <= {fault, ^fault};
      else if (start_i) {error_q, odd_error_q} <= '0;
    end
  end

  wire [Levels-1:0] in_turn = dealt_q && operand.ends && delivers ? in_turn_q + 1'b1 : in_turn_q;
  wire [Levels-1:0] out_turn = dealt_q && result.ends ? out_turn_q + 1'b1 : out_turn_q;

  always_ff @(posedge clk_i) begin
    if (clear) begin
      {dealt_q, entry_q, options_q} <= {dealt_i, entry_i, options_i};
      items_q <= dealt_i ? ItemBits'(1) : items_i;
      {to_receive_q, to_send_q} <= {2{dealt_i ? items_i : ItemBits'(1)}};
      {in_turn_q, out_turn_q} <= '0;
      odd_turns_q <= dealt_i;
    end else begin
      if (from_host.ends && link_ready) to_receive_q <= to_receive_q - 1'b1;
      if (result.ends) to_send_q <= to_send_q - 1'b1;
      {in_turn_q, out_turn_q, odd_turns_q} <= {in_turn, out_turn, ^{dealt_q, in_turn, out_turn}};
    end
  end
endmodule

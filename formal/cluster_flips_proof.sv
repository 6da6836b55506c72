// A cluster of two under one fault, with a host that may do anything with up to three packets.
module cluster_flips_proof
  import pc_config_pkg::*;
#(
  parameter int Bits     = 1,
  parameter bit Together = 1'b0  // the depth reaches the end of a job that the cores share
) (
  input logic            clk_i,
  input logic [15:0]     target_i,
  input logic [1:0][7:0] cores_i,
  input logic            wants_i,
  input logic            dealt_i,
  input logic [1:0]      packets_i,
  input logic            abort_i,
  input logic            in_valid_i,
  input logic            in_last_i,
  input logic            out_ready_i
);
  logic rst_ni, busy_o, done_o, in_ready_o, out_valid_o, open_q;
  logic [ErrorBits-1:0] error_o;
  logic [IoWordBits-1:0] out_data_o;
  logic [Bits-1:0] flips;
  logic [1:0] upsets, successes;
  logic [3:0] since;

  one_strike #(Bits, 2) u_strike (
    .clk_i, .target_i, .rst_no(rst_ni), .flips_o(flips), .upsets_o(upsets), .since_o(since)
  );

  wire start_i = wants_i && !open_q;

  paircore_cluster #(.InboxDepth(2)) dut (
    .entry_i('0), .options_i('0), .items_i(ItemBits'(packets_i)), .in_data_i('0), .*
  );

  for (genvar i = 0; i < 2; i++) begin : g_core
    assign dut.g_node[i].u_node.u_core.u_core.any   = cores_i[i];
    assign dut.g_node[i].u_node.u_core.u_core.upset = upsets[i];
    assign successes[i] = dut.g_node[i].u_node.u_core.u_core.succeeds;
  end

  logic [1:0] owed_q;  // jobs that the cores have yet to end well

  wire alerts = done_o && error_o == FaultAlert;

  always_ff @(posedge clk_i) begin
    owed_q <= start_i ? (dealt_i ? packets_i : 2'd2) : owed_q - successes[0] - successes[1];
    open_q <= rst_ni && (start_i || (open_q && !done_o));
  end

  logic [2:0] idle_upset_q;

  always_ff @(posedge clk_i) begin
    idle_upset_q <= rst_ni ? {idle_upset_q[1:0], upsets != '0 && !busy_o && !done_o} : '0;
  end

  always_comb if (rst_ni) begin
    if (done_o && error_o == FaultNone) assert (open_q && owed_q == '0);
    // A core's alert is passed on, even if it comes between jobs.
    if (idle_upset_q[2]) assert (alerts);

    cover (done_o && error_o == FaultNone && (Together ? !dut.dealt_q : dut.out_turn_q != '0));
    cover (alerts && since[1]);
  end
endmodule

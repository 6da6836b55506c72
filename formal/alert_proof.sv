// A hardened core's guard, from any state at all: however many bits have flipped, and whatever the
// shadow and the datapath's checks say.
module alert_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input logic                  clk_i,
  input logic                  rst_ni,
  input logic                  start_i,
  input logic [ EntryBits-1:0] entry_i,
  input logic [OptionBits-1:0] options_i,
  input logic [  ItemBits-1:0] items_i,
  input logic                  abort_i,
  input logic                  in_valid_i,
  input logic [IoWordBits-1:0] in_data_i,
  input logic                  out_ready_i,
  input logic                  entropy_valid_i,
  input logic [IoWordBits-1:0] entropy_i,
  input program_row_t          row_i
);
  logic busy_o, done_o, wiping_o, in_ready_o, out_valid_o, alert_o;
  logic [ErrorBits-1:0] error_o;
  logic [IoWordBits-1:0] out_data_o;

  pc_core u_core (.*, .load_i('0), .entropy_ready_o(), .wants_entropy_o(), .instructions_o());
  assign u_core.u_program.any = row_i;

  `define CONTROLLER u_core.u_controller
  wire outputs_t own = u_core.own, shadow = u_core.g_hardened.shadow_outputs;
  wire orders_t orders = u_core.g_hardened.shadow_orders;
  wire flushes = `CONTROLLER.phase_q == 3'b101;
  wire runs = !orders.clear && !shadow.wiping;
  wire read_t read = orders.reads[0];
  wire is_misled = (read.valid && read != u_core.reads[0][0])
                || (!orders.clear && orders.tag.to != '0 && orders.tag != u_core.tags[0])
                || (orders.write.valid && orders.write != u_core.writes[0])
                || (orders.store.valid && orders.store != u_core.stores[0])
                || (runs && {orders.address, orders.limbs} != {u_core.address, u_core.limbs});

  // Bit n: n + 1 cycles ago, and no reset since.
  logic first_q = 1'b1;
  logic [1:0] alert_q, flushed_q = '0, failed_q = '0;
  logic differed_q = 1'b0, rose_q = 1'b0;

  always_ff @(posedge clk_i) begin
    first_q    <= 1'b0;
    alert_q    <= {alert_q[0], alert_o};
    flushed_q  <= {flushed_q[0], flushes};
    failed_q   <= {failed_q[0], is_misled || (runs && (u_core.flipped || u_core.stack_flipped))};
    differed_q <= own != shadow;
    rose_q     <= alert_o && !alert_q[0];
    if (!rst_ni) {alert_q, failed_q, differed_q, rose_q} <= '0;
  end

  // The alert is still to come, or its wipe is over.
  always_comb if (first_q) begin
    assume (!u_core.alarm && alert_q == {2{alert_o}});
    assume (alert_o ? `CONTROLLER.phase_q == 3'b001 : `CONTROLLER.error_q[ErrorBits-1:0] != FaultAlert);
  end

  always_comb if (rst_ni) begin
    // The host gets no word and no success unless both copies give it.
    if (out_valid_o || error_o == FaultNone) assert (own == shadow);
    if (differed_q || failed_q[1] || alert_q[0]) assert (alert_o);
    if (alert_o) assert (error_o == FaultAlert && {in_ready_o, out_valid_o, out_data_o} == '0);
    if (alert_q[0] && `CONTROLLER.running) assert (!`CONTROLLER.valid);

    // A wipe starts as the alert rises, give or take a cycle, and the guard never starts it again.
    if (rose_q) assert (flushes || flushed_q != '0);
    if (u_core.alarm) assert (alert_o && !alert_q[0]);
    if (u_core.alarm || own.wiping) assert (wiping_o);

    cover (rose_q && flushes);
    cover (alert_q == '1 && own.done && `CONTROLLER.error_o == FaultAborted);
    cover (alert_o && own.out_valid && own == shadow);
  end
endmodule

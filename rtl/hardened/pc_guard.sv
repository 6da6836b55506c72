// Raises the alert, and stands between the core and the host.
//
// The host sees a word or a success only in a cycle in which both controllers and both IO buffers
// show the same. Any other fault reaches alert_o within three cycles, which is sooner than a wrong
// value can reach the IO buffer's output. The alert then holds until a reset.
module pc_guard
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,
  input  logic           start_i,
  input  outputs_t [1:0] outputs_i,      // of the shadow, and of the first
  input  orders_t  [1:0] orders_i,
  input  program_row_t   row_i,
  input  logic           flipped_i,      // a check bit of the datapath has failed
  output outputs_t       outputs_o,
  output logic           alarm_o,        // the alert's first cycle
  output logic           alert_o,
  output logic [31:0]    instructions_o
);
  // Without what nothing heeds, which has no reset and may differ.
  function automatic orders_t heeded(orders_t orders, logic running);
    if (!running) {orders.address, orders.limbs, orders.stack_flipped} = '0;
    for (int port = 0; port < ReadPorts; port++) begin
      if (!orders.reads[port].valid) orders.reads[port] = '0;
    end
    if (orders.clear || orders.tag.to == '0) orders.tag = '0;
    if (!orders.write.valid) orders.write = '0;
    if (!orders.store.valid) orders.store = '0;
    return orders;
  endfunction

  logic program_flipped, suspect_q, retired_q;

  wire running = !orders_i[1].clear && !outputs_i[1].wiping;
  wire agree = outputs_i[0] == outputs_i[1];
  wire detects = !agree || suspect_q || program_flipped;

  pc_program_check u_program_check (
    .clk_i, .rst_ni, .running_i(running), .address_i(orders_i[1].address), .row_i,
    .flipped_o(program_flipped)
  );

  always_comb begin
    outputs_o = outputs_i[0];
    outputs_o.wiping |= outputs_i[1].wiping || alarm_o;
    if (!agree || alert_o) begin
      {outputs_o.in_ready, outputs_o.out_valid, outputs_o.out_data} = '0;
      outputs_o.error = FaultAlert;
    end
  end

  // Only the first fault restarts the wipe, or a lasting one would keep it from ever ending.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {suspect_q, alarm_o, alert_o, retired_q, instructions_o} <= '0;
    end else begin
      suspect_q <= heeded(orders_i[0], running) != heeded(orders_i[1], running)
                || (running && (flipped_i || orders_i[0].stack_flipped));
      alarm_o   <= detects && !alert_o;
      alert_o   <= detects || alert_o || outputs_i[0].error == FaultAlert;
      retired_q <= orders_i[0].retires;
      if (start_i && !outputs_i[0].busy) instructions_o <= '0;
      else if (retired_q) instructions_o <= instructions_o + 1'b1;
    end
  end
endmodule

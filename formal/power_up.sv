// Resets a core for one cycle, and runs a job on it, for a simulator that knows unknown values.
//
// `digest_q` takes in every output of every cycle, so one unknown bit leaves it unknown for good.
module power_up
  import pc_config_pkg::*;
(
  input logic clk_i
);
  logic [15:0] cycle_q = '0;
  logic digest_q = 1'b0, ended_q = 1'b0, sent_q = 1'b0;

  logic busy_o, done_o, wiping_o, in_ready_o, out_valid_o, entropy_ready_o, wants_entropy_o, alert_o;
  logic [ErrorBits-1:0] error_o;
  logic [IoWordBits-1:0] out_data_o;
  logic [31:0] instructions_o;

  pc_core u_core (
    .*, .rst_ni(cycle_q != '0), .load_i('0),
    .start_i(cycle_q == 16'd2), .entry_i('0), .options_i('0), .items_i('0), .abort_i(1'b0),
    .in_valid_i(1'b1), .in_data_i('0), .out_ready_i(1'b1),
    .entropy_valid_i(1'b1), .entropy_i(IoWordBits'(cycle_q))
  );

  always_ff @(posedge clk_i) begin
    cycle_q  <= cycle_q + 1'b1;
    digest_q <= ^{
      digest_q, busy_o, done_o, error_o, wiping_o, in_ready_o, out_valid_o, out_data_o,
      entropy_ready_o, wants_entropy_o, alert_o, instructions_o
    };
    ended_q  <= ended_q || (done_o && error_o == FaultNone);
    sent_q   <= sent_q || out_data_o != '0;
  end
endmodule

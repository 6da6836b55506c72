// Runs one job on the core, and prints "cycle row value" for each signal that waveform.py draws.
//
// Cycle 0 is the one with start_i. The core must have one beat, and the HMM multiplier.
module waveform
  import pc_config_pkg::*;
  import pc_pkg::*;
;
  localparam int ResetCycles = 2;
  localparam int StartCycle = 1000;  // well after the wipe that follows the reset

  logic clk = 1'b0, done;
  int now = 0;

  always #1 clk = !clk;

  pc_core u_core (
    .clk_i(clk), .rst_ni(now >= ResetCycles),
    .start_i(now == StartCycle), .entry_i('0), .options_i('0), .items_i('0), .abort_i(1'b0),
    .busy_o(), .done_o(done), .error_o(), .wiping_o(), .load_i('0),
    .in_valid_i(1'b0), .in_ready_o(), .in_data_i('0),
    .out_valid_o(), .out_ready_i(1'b1), .out_data_o(),
    .entropy_valid_i(1'b0), .entropy_ready_o(), .entropy_i('0),
    .wants_entropy_o(), .alert_o(), .instructions_o()
  );

  function automatic void show(string row, logic active, int value);
    if (active && now >= StartCycle) $display("%0d %s %0d", now - StartCycle, row, value);
  endfunction

  `define CONTROLLER u_core.u_controller
  `define MULTIPLIER u_core.u_multiplier.g_width

  always @(posedge clk) begin
    now <= now + 1;
    show("fetch", `CONTROLLER.u_fetch.moves, int'(`CONTROLLER.following));
    show("instruction", `CONTROLLER.running && `CONTROLLER.valid, int'(u_core.instruction.opcode));
    show("read", u_core.reads[0][0].valid, int'(u_core.reads[0][0].address));
    show("issue", `CONTROLLER.issues, int'(u_core.instruction.opcode));
    show("operand", u_core.tags[0].to[UnitMultiplier], int'(u_core.tags[0].last));
    show("round", `MULTIPLIER.start, int'(`MULTIPLIER.next_q));
    show("multiply", `MULTIPLIER.u_fp_mult.begins != '0, $clog2(`MULTIPLIER.u_fp_mult.begins));
    show("result", `MULTIPLIER.route != '0, int'(`MULTIPLIER.route));
    show("write", u_core.writes[0].valid, int'(u_core.writes[0].address));
    show("store", u_core.stores[0].valid, int'(u_core.stores[0].address));
    if (done || now == 2 * StartCycle) $finish;
  end
endmodule

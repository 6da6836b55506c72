// A core that does anything at any pace, and that raises an alert as pc_controller does when
// `upset`. Its words count up from 1, so that a lost or repeated one shows. The harness drives
// `any` and `upset`.
module pc_core
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,
  parameter     ProgramFile  = "",
  parameter     ConstantFile = ""
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic                  start_i,
  input  logic [ EntryBits-1:0] entry_i,
  input  logic [OptionBits-1:0] options_i,
  input  logic [  ItemBits-1:0] items_i,
  input  logic                  abort_i,
  output logic                  busy_o,
  output logic                  done_o,
  output logic [ ErrorBits-1:0] error_o,
  output logic                  wiping_o,
  input  load_t                 load_i,
  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [IoWordBits-1:0] in_data_i,
  output logic                  out_valid_o,
  input  logic                  out_ready_i,
  output logic [IoWordBits-1:0] out_data_o,
  input  logic                  entropy_valid_i,
  output logic                  entropy_ready_o,
  input  logic [IoWordBits-1:0] entropy_i,
  output logic                  wants_entropy_o,
  output logic                  alert_o,
  output logic [31:0]           instructions_o
);
  logic [7:0] any;
  logic upset, wiping_q, asks_q, offers_q;
  logic [1:0] word_q;
  logic [ErrorBits-1:0] error_q;

  wire running = busy_o && !wiping_q;
  wire waits = (asks_q && !in_valid_i) || (offers_q && !out_ready_i);
  wire [ErrorBits-1:0] fault = abort_i ? FaultAborted : any[7:4];
  wire ends = busy_o && (abort_i || (running && any[0] && (fault != FaultNone || !waits)));
  wire succeeds = ends && fault == FaultNone && !upset;

  assign error_o     = upset ? FaultAlert : error_q;
  assign wiping_o    = wiping_q || upset;
  assign in_ready_o  = asks_q;
  assign out_valid_o = offers_q;
  assign out_data_o  = offers_q ? IoWordBits'(word_q) : '0;
  assign {entropy_ready_o, wants_entropy_o, alert_o, instructions_o} = '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {busy_o, done_o, wiping_q, asks_q, offers_q, error_q} <= '0;
      word_q <= 2'd1;
    end else begin
      busy_o   <= !upset && (busy_o ? !ends : start_i);
      done_o   <= upset || ends;
      wiping_q <= upset || (running && ends) || (wiping_q && any[1]);
      error_q  <= upset ? FaultAlert : ends ? fault : start_i && !busy_o ? FaultNone : error_q;
      word_q   <= word_q + 2'(offers_q && out_ready_i);
      if (upset || ends || !running) {asks_q, offers_q} <= '0;
      else if (!waits) {asks_q, offers_q} <= {any[2], any[3] && !any[2]};
    end
  end
endmodule

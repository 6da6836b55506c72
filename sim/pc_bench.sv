// Runs the job in pc_job_pkg, and checks its result and its cycle count.
//
// It uses only the core's ports: define NETLIST to run it on a mapped netlist. The host never
// stalls. Inputs change on the falling edge and outputs are read just before the rising one.
module pc_bench
  import pc_config_pkg::*;
  import pc_job_pkg::*;
#(
  parameter RomFolder = "."
);
  localparam ProgramFile = {RomFolder, "/program.hex"};
  localparam ConstantFile = {RomFolder, "/constants.hex"};
  localparam int Patience = Cycles + Cycles / 8;

  logic clk_i = 0, rst_ni = 1, start_i = 0, in_valid_i = 0;
  logic busy_o, done_o, in_ready_o, out_valid_o;
  logic [ErrorBits-1:0] error_o;
  logic [IoWordBits-1:0] in_data_i = '0, out_data_o;
  wire abort_i = 1'b0, out_ready_i = 1'b1;
  wire [EntryBits-1:0] entry_i = EntryBits'(Entry);
  wire [OptionBits-1:0] options_i = OptionBits'(Options);
  wire [ItemBits-1:0] items_i = ItemBits'(Items);

  int sent = 0, received = 0, cycles = 0;

`ifdef PC_HARDENED
  logic entropy_ready_o, alert_o;
  logic [31:0] entropy_i, instructions_o;
  wire entropy_valid_i = 1'b1;
  wire unused_count = ^instructions_o;

  pc_entropy_source #(.Seed(EntropySeed)) u_source (.ready_i(entropy_ready_o), .word_o(entropy_i), .*);
  always @(negedge clk_i) if (cycles > 0 && alert_o) $fatal(1, "FAIL: the core raised its alert");
`endif

`ifdef NETLIST
  paircore u_core (.*);
`else
  paircore #(.ProgramFile(ProgramFile), .ConstantFile(ConstantFile)) u_core (.*);

  // $readmemh only warns of a missing file.
  initial if ($fopen(ProgramFile, "r") == 0 || $fopen(ConstantFile, "r") == 0) begin
    $fatal(1, "FAIL: no ROM images in %s; run in their folder, or set RomFolder", RomFolder);
  end
`endif

  task automatic tick();
    clk_i = 1;
    #5 clk_i = 0;
  endtask

  task automatic check_word();
    if (received == ResultWords) $fatal(1, "FAIL: more than %0d result words", received);
    if (out_data_o !== Results[received]) begin
      $fatal(1, "FAIL: result word %0d is %h, not %h", received, out_data_o, Results[received]);
    end
    received++;
  endtask

  initial begin
    #5 rst_ni = 0;
    repeat (2) #5 tick();
    rst_ni = 1;
    repeat (WipeCycles) #5 tick();

    for (int elapsed = 0; ; elapsed++) begin
      start_i = elapsed == 0;
      in_valid_i = sent < OperandWords;
      in_data_i = in_valid_i ? Operands[sent] : '0;
      #5;
      if (done_o) break;
      if (elapsed > Patience) $fatal(1, "FAIL: timed out after %0d cycles", elapsed);
      if (busy_o) cycles++;
      if (in_valid_i && in_ready_o) sent++;
      if (out_valid_o) check_word();
      tick();
    end

    if (error_o !== FaultNone) $fatal(1, "FAIL: the core stopped with fault %0d", error_o);
    if (sent != OperandWords || received != ResultWords) begin
      $fatal(1, "FAIL: the core took %0d words and gave %0d", sent, received);
    end
    if (cycles != Cycles) $fatal(1, "FAIL: %0d cycles, not %0d", cycles, Cycles);
    $display("PASS: %0d result words are right, after %0d cycles", received, cycles);
    $finish;
  end
endmodule

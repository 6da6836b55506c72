// Runs the job in pc_job_pkg on the AXI top, and checks its result and its cycle count.
//
// Control goes by AXI4-Lite and data by AXI4-Stream, and the interrupt says when a job is done.
// With ProgramRam, an image file is loaded first. Inputs change on the falling edge.
module pc_axi_bench
  import pc_job_pkg::*;
  import pc_axi_pkg::*;
#(
  parameter bit ProgramRam = 1'b0,
  parameter     RomFolder  = "."
);
  localparam ProgramFile = {RomFolder, "/program.hex"};
  localparam ConstantFile = {RomFolder, "/constants.hex"};
  localparam ImageFile = {RomFolder, "/", ImageName};

  typedef logic [BusAddressBits-1:0] address_t;
  localparam address_t Id = 'h00, Image = 'h14, Job = 'h20, Command = 'h24, IrqEnable = 'h2c;
  localparam address_t Error = 'h30, CycleCount = 'h34;
  localparam int Start = 1 << 0, Load = 1 << 1, Done = 1 << 1, StreamIn = 1 << 8, StreamOut = 1 << 9;

  logic clk_i = 0, rst_ni = 1, irq_o;
  logic s_axil_awvalid = 0, s_axil_wvalid = 0, s_axil_arvalid = 0, s_axis_tvalid = 0, s_axis_tlast;
  logic s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  logic s_axis_tready, m_axis_tvalid, m_axis_tlast;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic [31:0] s_axil_wdata, s_axil_rdata, s_axis_tdata, m_axis_tdata;
  address_t s_axil_awaddr, s_axil_araddr;
  wire s_axil_bready = 1'b1, s_axil_rready = 1'b1, m_axis_tready = 1'b1;
  wire [3:0] s_axil_wstrb = '1;

`ifdef PC_HARDENED
  logic entropy_ready_o, alert_o;
  logic [31:0] entropy_i;
  wire entropy_valid_i = 1'b1;
  wire unused_alert = alert_o;  // the error register shows it too

  pc_entropy_source #(.Seed(EntropySeed)) u_source (.ready_i(entropy_ready_o), .word_o(entropy_i), .*);
`endif

  paircore_axi #(
    .ProgramRam(ProgramRam), .ProgramFile(ProgramFile), .ConstantFile(ConstantFile)
  ) u_top (.*);

  logic [31:0] to_send[$];
  int received = 0, idle = 0;

  // One cycle, in which both streams move if they can.
  task automatic tick();
    s_axis_tvalid = to_send.size() > 0;
    s_axis_tlast  = to_send.size() == 1;
    s_axis_tdata  = s_axis_tvalid ? to_send[0] : '0;
    #5;
    if (++idle > 2 * (Cycles + WipeCycles)) $fatal(1, "FAIL: timed out");
    if (s_axis_tvalid && s_axis_tready) begin
      void'(to_send.pop_front());
      idle = 0;
    end
    if (m_axis_tvalid) check_word();
    clk_i = 1;
    #5 clk_i = 0;
  endtask

  function automatic void check_word();
    if (m_axis_tlast && m_axis_tdata !== '0) $fatal(1, "FAIL: error word %h", m_axis_tdata);
    if (m_axis_tlast !== (received == ResultWords)) $fatal(1, "FAIL: TLAST at %0d", received);
    if (!m_axis_tlast && m_axis_tdata !== Results[received]) begin
      $fatal(1, "FAIL: result word %0d is %h, not %h", received, m_axis_tdata, Results[received]);
    end
    received++;
  endfunction

  task automatic write(address_t address, logic [31:0] word);
    {s_axil_awvalid, s_axil_wvalid, s_axil_awaddr, s_axil_wdata} = {2'b11, address, word};
    while (!(s_axil_awready && s_axil_wready)) tick();
    tick();
    {s_axil_awvalid, s_axil_wvalid} = '0;
    while (!s_axil_bvalid) tick();
    if (s_axil_bresp !== '0) $fatal(1, "FAIL: a write to %h was refused", address);
    tick();
  endtask

  task automatic read(address_t address, output logic [31:0] word);
    {s_axil_arvalid, s_axil_araddr} = {1'b1, address};
    while (!s_axil_arready) tick();
    tick();
    s_axil_arvalid = 0;
    while (!s_axil_rvalid) tick();
    if (s_axil_rresp !== '0) $fatal(1, "FAIL: a read of %h was refused", address);
    word = s_axil_rdata;
    tick();
  endtask

  task automatic check(address_t address, logic [31:0] expected);
    logic [31:0] word;
    read(address, word);
    if (word !== expected) $fatal(1, "FAIL: register %h is %h, not %h", address, word, expected);
  endtask

  task automatic run(int job, int command);
    write(Job, job);
    write(Command, command);
    while (!irq_o) tick();
    check(Error, 0);
  endtask

  // $readmemh only warns of a missing file.
  function automatic int open(string name);
    open = $fopen(name, "rb");
    if (open == 0) $fatal(1, "FAIL: no %s; run in its folder, or set RomFolder", name);
  endfunction

  task automatic load();
    int file = open(ImageFile);
    logic [31:0] words, word;
    read(Image, words);
    repeat (words) begin
      repeat (4) word = {8'($fgetc(file)), word[31:8]};
      to_send.push_back(word);
    end
    $fclose(file);
    run(StreamIn, Load);
  endtask

  // The job register holds the entry and the options in two parts each.
  localparam int LowBits = Options % 16 << 4 | Entry % 16;
  localparam int HighBits = Options / 16 << 12 | Entry / 16 << 10;

  initial begin
    #5 rst_ni = 0;
    repeat (2) tick();
    rst_ni = 1;
    check(Id, "PAIR");
    write(IrqEnable, Done);
    if (ProgramRam) load();
    else if (open(ProgramFile) != 0) void'(open(ConstantFile));

    for (int i = 0; i < OperandWords; i++) to_send.push_back(Operands[i]);
    run(Items << 16 | HighBits | StreamOut | (OperandWords > 0 ? StreamIn : 0) | LowBits, Start);
    check(CycleCount, Cycles);
    if (received != ResultWords + 1) $fatal(1, "FAIL: the core gave %0d words", received);
    $display("PASS: %0d result words are right, after %0d cycles", ResultWords, Cycles);
    $finish;
  end
endmodule

// The AXI top under one fault, as a host sees it that makes one access at a time, and begins a job
// only when it has seen the last one done.
module bus_flips_proof
  import pc_config_pkg::*;
  import pc_axi_pkg::*;
#(
  parameter bit ProgramRam = 1'b0,
  parameter int Bits       = 1,
  parameter bit Streams    = 1'b0  // the depth reaches the end of a job with streams
) (
  input logic        clk_i,
  input logic [15:0] target_i,
  input logic [7:0]  core_i,
  input logic [2:0]  access_i,
  input logic [31:0] word_i,
  input logic        s_axil_bready,
  input logic        s_axil_rready,
  input logic        s_axis_tvalid,
  input logic [31:0] s_axis_tdata,
  input logic        s_axis_tlast,
  input logic        m_axis_tready
);
  typedef enum logic [2:0] {None, SetJob, Start, Load, Abort, GetStatus, GetError, GetWord} access_e;
  localparam logic [BusAddressBits-1:0] Offsets[8] = '{0, 'h20, 'h24, 'h24, 'h24, 'h28, 'h30, 'h44};
  localparam int Done = 1;
  localparam logic [31:0] Varied = 'h11301;  // of a job: both streams, and a bit of each field

  access_e access_q;
  logic asks_q, rst_ni, upset;
  logic [31:0] word_q, job_q;
  logic [Bits-1:0] flips;
  logic [3:0] since;

  one_strike #(Bits) u_strike (
    .clk_i, .target_i, .rst_no(rst_ni), .flips_o(flips), .upsets_o(upset), .since_o(since)
  );

  logic irq_o, s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  logic s_axis_tready, m_axis_tvalid, m_axis_tlast;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic [31:0] s_axil_rdata, m_axis_tdata;

  wire reads = access_q >= GetStatus;
  wire s_axil_awvalid = asks_q && !reads, s_axil_wvalid = s_axil_awvalid;
  wire s_axil_arvalid = asks_q && reads;
  wire [BusAddressBits-1:0] s_axil_awaddr = Offsets[access_q], s_axil_araddr = s_axil_awaddr;
  wire [31:0] s_axil_wdata = access_q == SetJob ? word_q : 32'd1 << 2'(access_q - Start);
  wire [3:0] s_axil_wstrb = '1;

  paircore_axi #(.ProgramRam(ProgramRam)) dut (.*);
  assign {dut.u_core.any, dut.u_core.upset} = {core_i, upset};

  // The host. It has no image, so a load must fail and a RAM must stay without a program.
  wire accepted = asks_q && (reads ? s_axil_arready : s_axil_awready);
  wire answered = access_q != None && !asks_q
               && (reads ? s_axil_rvalid && s_axil_rready : s_axil_bvalid && s_axil_bready);
  wire okay = answered && s_axil_rresp == Okay;
  wire begins = accepted && access_q inside {Start, Load};
  wire sees_done = okay && access_q == GetStatus && s_axil_rdata[Done];
  wire streams = m_axis_tvalid && m_axis_tready;
  wire reads_word = okay && access_q == GetWord, streams_word = streams && !m_axis_tlast;

  logic open_q, ever_q, started_q, right_q, good_q, secret_q, spoilt_q;
  logic [1:0] due_q;
  logic [2:0] stuck_q;

  always_comb assume (s_axis_tdata != ImageMagic && !(open_q && access_i inside {SetJob, Start, Load}));

  wire core_starts = dut.u_core.start_i && !dut.u_core.busy_o;
  wire quiet = !dut.u_core.busy_o && !dut.u_core.wiping_o;
  wire as_written = dut.u_core.entry_i == {job_q[11:10], job_q[3:0]} && dut.u_core.items_i == job_q[31:16]
                 && dut.u_core.options_i == {job_q[15:12], job_q[7:4]};
  wire waits = dut.u_wrapper.in_ready || s_axis_tready || m_axis_tvalid;

  always_ff @(posedge clk_i) begin
    if (access_q == None) begin
      {asks_q, word_q} <= {access_i != None, word_i & Varied};
      access_q <= access_e'(access_i);
    end
    if (accepted) asks_q <= 1'b0;
    if (answered) access_q <= None;
    if (accepted && access_q == SetJob) job_q <= word_q;
    if (reads_word || streams_word) due_q <= due_q + 1'b1;
    if (sees_done) open_q <= 1'b0;
    if (dut.shown != dut.answers) spoilt_q <= 1'b1;

    if (quiet) secret_q <= 1'b0;
    if (core_starts && !started_q) {started_q, secret_q, right_q} <= {2'b11, as_written};
    if (dut.u_core.succeeds && secret_q) good_q <= right_q;
    if (begins) {open_q, ever_q, started_q, right_q, good_q} <= {2'b11, access_q == Load, 2'b00};
    stuck_q <= dut.u_wrapper.status.busy && quiet && !waits && !begins ? stuck_q + 1'b1 : '0;

    if (!rst_ni) begin
      access_q <= None;
      {asks_q, job_q, open_q, ever_q, right_q, good_q, secret_q, spoilt_q, stuck_q} <= '0;
      {started_q, due_q} <= {1'b1, 2'd1};
    end
  end

  always_comb if (rst_ni) begin
    // No success but the core's, and no end before the wipe. The response does not excuse a zero.
    if (answered && access_q == GetError && ever_q && !open_q && s_axil_rdata == '0) assert (good_q);
    if (m_axis_tvalid && m_axis_tlast && m_axis_tdata == '0) assert (good_q);
    if (sees_done || (m_axis_tvalid && m_axis_tlast)) assert (!secret_q);
    if (ProgramRam && dut.u_core.busy_o) assert (dut.u_core.abort_i);

    if (Hardened) begin
      // Every word that leaves is the next one of the job that the host wrote.
      if (reads_word) assert (right_q && s_axil_rdata == 32'(due_q));
      if (streams_word) assert (right_q && m_axis_tdata == 32'(due_q));
      // A spoilt word raises the alert, which aborts every job from then on.
      if (spoilt_q) assert (dut.alert_o && dut.u_core.abort_i);
    end else begin
      // The fault is reported, and the job ends.
      if (since[1]) assert (dut.alert);
      assert (stuck_q < 7);
    end

    cover (sees_done && since[3] && dut.alert);
    if (!ProgramRam) cover (reads_word);
    if (Streams) cover (streams && m_axis_tlast && m_axis_tdata == '0 && due_q == 2'd2);
  end
endmodule

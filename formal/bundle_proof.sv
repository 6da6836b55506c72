// A wide core's real issue logic, wiper and IO buffer, under any bundles, operands and host.
//
// A bundle reads and writes as its instructions would one after another, and asks of the register
// file only what banks_proof covers. The proof starts from a reset, or idle with any contents.
// `address` stands for every register, constant and limb.
module bundle_proof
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
  input logic                  out_ready_i
);
  logic busy_o, done_o, wiping_o;

  pc_core u_core (
    .*, .load_i('0), .error_o(), .in_ready_o(), .out_valid_o(), .out_data_o(),
    .entropy_valid_i(1'b0), .entropy_ready_o(), .entropy_i('0),
    .wants_entropy_o(), .alert_o(), .instructions_o()
  );

  `define CONTROLLER u_core.u_controller
  `define ISSUE `CONTROLLER.g_width.u_issue

  logic first_q = 1'b1;
  address_t address;

  always_ff @(posedge clk_i) {first_q, address} <= {1'b0, address};

  wire clear = u_core.clear;
  wire running = `CONTROLLER.running;
  wire bundle_t bundle = `ISSUE.bundle_q;
  wire [Slots-1:0] goes = `ISSUE.goes;
  wire takes = `ISSUE.ready_o && `ISSUE.offers_i;

  always_comb begin
    if (first_q) assume (!rst_ni || (`CONTROLLER.phase_q == 3'b001 && {busy_o, done_o, wiping_o} == '0));
    assert (`CONTROLLER.phase_q inside {3'b000, 3'b001, 3'b101, 3'b110} && !`CONTROLLER.flipped);
    if (!clear) assert (!u_core.io_free || u_core.u_io_buffer.state_q == '0);
  end

  // Our own record of the bundle, and of the register. A result is booked as its slot goes, is
  // written after its unit's latency, and is stored in the next cycle.
  logic [Slots-1:0] waiting_q, books;
  logic [Slots-1:0] owing_q, storing_q;  // the slot that has the result
  logic [$clog2(Horizon):0] cycles_q;  // until the write

  wire [Slots-1:0] writing = cycles_q == '0 ? owing_q : '0;
  wire pending = owing_q != writing;

  function automatic int unit_of(int slot);
    return slot == Last ? UnitMultiplier : UnitAdder;
  endfunction

  always_ff @(posedge clk_i) begin
    waiting_q <= takes ? '1 : waiting_q & ~goes;
    {owing_q, storing_q} <= {owing_q & ~writing | books, writing};
    cycles_q <= cycles_q - 1'b1;
    for (int slot = 0; slot < Slots; slot++) begin
      if (books[slot]) cycles_q <= UnitLatency[unit_of(slot)] - 1;
    end
    if (clear) {waiting_q, owing_q, storing_q} <= '0;
  end

  logic [Limbs-1:0][LimbBits-1:0] limbs_q;
  always_ff @(posedge clk_i) limbs_q <= u_core.limbs;

  wire ports_t ports = ports_of(u_core.reads);
  logic [Slots-1:0] flying, recorded;

  always_comb if (!clear) begin
    // Each slot of each bundle goes once. With nothing to wait for, the first one does go.
    assert (`ISSUE.waiting_q == waiting_q && (goes & ~waiting_q) == '0);
    if (takes) assert (goes == waiting_q);
    if (waiting_q != '0 && flying == '0 && u_core.io_free) assert (goes != '0);

    // One slot at most has a result for the register, and never in two cycles running.
    assert ((owing_q & owing_q - 1'b1) == '0 && (storing_q & storing_q - 1'b1) == '0);
    assert (writing == '0 || storing_q == '0);
    if (goes[Last] && bundle[Last].opcode == OpHalt) assert ({owing_q, books} == '0);

    cover (running && goes == '1 && books[0] && `ISSUE.results[Last].valid);
    cover (running && books[0] && !goes[1] && `ISSUE.g_slot[1].pending[1]);
    cover (running && writing[Last] && books[0]);
  end

  for (genvar slot = 0; slot < Slots; slot++) begin : g_slot
    localparam int Latency = UnitLatency[unit_of(slot)];
    localparam logic [Slots-1:0] Earlier = (1 << slot) - 1;

    wire instruction_t instruction = bundle[slot];
    wire dispatch_t dispatch = dispatch_of(instruction.opcode);
    wire term_t [1:0] terms = instruction.immediate;
    wire holds = dispatch.has_terms && mode_has(instruction.mode, ModeHold);
    wire spares_b = dispatch.has_terms ? terms[1] == '0 : mode_has(instruction.mode, ModeSame);
    wire settled = !pending && (books & Earlier) == '0;
    wire write_t write = u_core.writes[slot];
    wire store_t store = u_core.stores[slot];
    logic [Units-1:0] to_q;

    assign books[slot] = goes[slot] && dispatch.writes && !holds && address_t'(instruction.dst) == address;

    always_ff @(posedge clk_i) to_q <= goes[slot] && dispatch.reads != '0 ? dispatch.units : '0;

    always_comb if (!clear) begin
      if ((waiting_q & Earlier) != '0) assert (waiting_q[slot]);
      if (goes[slot]) assert ((waiting_q & ~goes & Earlier) == '0);
      assert (u_core.tags[slot].to == to_q);

      // Each result is written once and stored once, on time, and by the slot that booked it.
      if (books[slot] && recorded == '1) assert (settled);
      assert ((write.valid && write.address == address) == writing[slot]);
      assert ((store.valid && store.address == address) == storing_q[slot]);
      assert (write.unit == writer_t'(unit_of(slot)));

      for (int other = 0; other < slot; other++) begin
        automatic store_t rival = u_core.stores[other];
        if (store.valid && rival.valid) assert (store.address % Banks != rival.address % Banks);
      end
    end

    // What makes that inductive: the writes in flight match our record, and no two share a bank.
    // Other assertions take `recorded` as given, which spares the solver from deriving it for each.
    always_comb begin
      {flying[slot], recorded[slot]} = 2'b01;
      for (int n = 0; n <= Latency; n++) begin
        automatic store_t own = `ISSUE.flights[slot][n];
        flying[slot] |= own.valid;
        recorded[slot] &= (own.valid && own.address == address)
                       == (n == 0 ? storing_q[slot] : owing_q[slot] && cycles_q == n - 1);
        if (!clear && n > 0) begin
          for (int other = 0; other < slot; other++) begin
            automatic store_t rival = `ISSUE.flights[other][n];
            if (own.valid && rival.valid) assert (own.address % Banks != rival.address % Banks);
          end
        end
      end
      if (owing_q[slot]) recorded[slot] &= cycles_q < Latency;
      if (!clear) assert (recorded[slot]);
    end

    for (genvar i = 0; i < ReadPorts; i++) begin : g_operand
      wire [BankBits+AddressBits-1:0] operand = i == 0 ? instruction.a : instruction.b;
      wire [BankBits-1:0] bank = operand[AddressBits+:BankBits];
      wire wanted = dispatch.reads > i && !(i == 1 && spares_b);
      wire ours = goes[slot] && wanted && address_t'(operand) == address;
      wire is_register = bank < BankConstant;
      wire read_t read = u_core.reads[slot][i];
      wire has_port = ports[ReadPorts*slot+i] != '0;
      logic took_limb_q;

      always_ff @(posedge clk_i) took_limb_q <= ours && read.limb;

      always_comb if (!clear) begin
        if (goes[slot]) assert (read.valid == wanted);
        if (ours && recorded == '1) begin
          assert (read.address == address && (read.forwarded || has_port));
          assert ({read.limb, read.constant} == (is_register ? 2'b00 : bank[0] ? 2'b10 : 2'b01));
          assert (read.forwarded == (is_register && {writing, storing_q} != '0));
          if (is_register) assert (settled);
        end
        // The limb arrives a cycle later, and is still that of the integer before this bundle.
        if (took_limb_q) assert (u_core.limbs == limbs_q);

        if (slot == Last && i == 1) begin
          cover (running && ours && read.forwarded && writing != '0);
          cover (running && ours && read.forwarded && storing_q != '0);
          cover (running && took_limb_q);
          cover (running && read.valid && !read.forwarded && !has_port);
        end
      end
    end
  end

  wipe_rule u_wipe (
    .*, .running_i(running), .spoilt_i(1'b0), .clear_i(clear),
    .stage_i(`CONTROLLER.u_wiper.stage_q), .following_i(`CONTROLLER.u_wiper.register_q),
    .scrambles_i(1'b0),
    .bundle_i(bundle), .waiting_i(waiting_q), .goes_i(goes), .register_i(address),
    .under_way_i({owing_q, storing_q} != '0), .stored_i(storing_q != '0 && !clear)
  );
endmodule

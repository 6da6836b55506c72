// Issues instructions in order, each as soon as its operands, the port and its unit allow.
//
// Decisions hold for a whole step. With one read port, two operands take two steps. What an
// opcode needs, and how long each unit takes, comes from the tables in pc_config_pkg.
module pc_issue
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                  clk_i,
  input  logic                  clear_i,
  input  logic                  step_ends_i,
  input  slice_index_t          slice_i,
  input  logic                  offers_i,
  input  instruction_t          offer_i,        // no operand is relative to a pointer
  output logic                  ready_o,
  output logic                  valid_o,
  output instruction_t          instruction_o,
  input  logic                  io_free_i,
  input  logic                  flag_i,
  output logic                  issues_o,       // the instruction leaves in this step
  output logic                  is_io_o,
  output logic                  illegal_o,
  output read_t [ReadPorts-1:0] reads_o,
  output tag_t                  tag_o,          // one cycle behind reads_o
  output write_t                write_o,
  output store_t                store_o
);
  assign ready_o = step_ends_i && (!valid_o || issues_o);

  always_ff @(posedge clk_i) begin
    if (ready_o) valid_o <= offers_i;
    if (ready_o && offers_i) instruction_o <= offer_i;
    if (clear_i) valid_o <= 1'b0;
  end

  wire [OpcodeBits-1:0] opcode = instruction_o.opcode;
  wire [1:0][BankBits-1:0] banks =
      {instruction_o.b[AddressBits+:BankBits], instruction_o.a[AddressBits+:BankBits]};
  wire address_t [Pointers-1:0] addresses =
      {address_t'(instruction_o.b), address_t'(instruction_o.a), address_t'(instruction_o.dst)};
  wire term_t [1:0] terms = instruction_o.immediate;

  wire dispatch_t dispatch = dispatch_of(opcode);

  wire reads_a = dispatch.reads != '0;
  wire spares_b = dispatch.has_terms ? terms[1] == '0 : mode_has(instruction_o.mode, ModeSame);
  wire reads_b = dispatch.reads[1] && !spares_b;
  wire writes = dispatch.writes && !(dispatch.has_terms && mode_has(instruction_o.mode, ModeHold));

  assign is_io_o = dispatch.units[UnitIo];
  assign illegal_o = dispatch.units == '0
                  || (opcode == OpCall && instruction_o.mode > RepeatFlag)
                  || (opcode == OpHorner && instruction_o.immediate[CountBits-1:0] >= 8'(Coefs));

  logic second_q, last, goes, blocked, drained;
  logic [1:0] wanted;  // which of b and a this step reads
  logic [1:0] forwarded, barred;
  logic [Pointers-1:0] pending;
  logic [Writers-1:0] full;  // the unit cannot take operands yet
  logic [Writers-1:0] clashes;  // another write has the step in which it would write
  logic [Horizon-1:1] booked;
  delay_t [Writers-1:0] backlogs;  // steps until the unit could start another round
  delay_t [Writers-1:0] delays;  // steps until the unit would write this instruction's result
  delay_t delay;
  writer_t writer;
  write_t write;
  store_t store;

  assign wanted = ReadPorts == 2 ? {reads_b, reads_a} : {second_q, reads_a && !second_q};
  assign last = ReadPorts == 2 || second_q || !reads_b;

  for (genvar unit = 0; unit < Writers; unit++) begin : g_unit
    if (UnitBacklog[unit] == 0) begin : g_never_busy
      assign backlogs[unit] = '0;
      assign delays[unit] = delay_t'(UnitLatency[unit]);
      assign clashes[unit] = booked[UnitLatency[unit]];
    end else begin : g_paced
      delay_t backlog_d, backlog_q;
      logic clash;
      wire delay_t rounds = delay_t'(rounds_on(writer_t'(unit), opcode));

      assign backlog_d = backlog_q + rounds * delay_t'(UnitInterval[unit]);
      assign backlogs[unit] = backlog_q;
      assign delays[unit] = backlog_d + delay_t'(UnitLatency[unit] - UnitInterval[unit]);
      assign clashes[unit] = clash;

      // This is booked[delays[unit]], case by case, so that issue does not wait for the adders.
      always_comb begin
        clash = 1'b0;
        for (int n = 1; n < 1 << $bits(dispatch.rounds); n++) begin
          for (int backlog = 0; backlog <= UnitLead[unit]; backlog++) begin
            automatic int due = backlog + (n - 1) * UnitInterval[unit] + UnitLatency[unit];
            if (due < Horizon && rounds == delay_t'(n) && backlog_q == delay_t'(backlog)) begin
              clash |= booked[due];
            end
          end
        end
      end

      always_ff @(posedge clk_i) begin
        if (step_ends_i) begin
          if (issues_o && dispatch.units[unit]) backlog_q <= backlog_d - 1'b1;
          else if (backlog_q != '0) backlog_q <= backlog_q - 1'b1;
        end
        if (clear_i) backlog_q <= '0;
      end
    end

    assign full[unit] = backlogs[unit] > delay_t'(UnitLead[unit]);
  end

  always_comb begin
    {writer, delay} = {writer_t'(0), delays[0]};
    for (int unit = 1; unit < Writers; unit++) begin
      if (dispatch.units[unit]) {writer, delay} = {writer_t'(unit), delays[unit]};
    end
  end

  always_comb begin
    blocked = (dispatch.units[Writers-1:0] & full) != '0
           || (writes && last && (pending[0] || (dispatch.units[Writers-1:0] & clashes) != '0))
           || (dispatch.waits_for_io && !io_free_i)
           || (opcode == OpHalt && !drained);
    for (int i = 0; i < 2; i++) begin
      if (wanted[i] && banks[i] < BankConstant) blocked |= pending[i+1] || barred[i];
      else if (wanted[i]) blocked |= banks[i][0] && !io_free_i;
    end
  end

  assign goes     = valid_o && !clear_i && !blocked;
  assign issues_o = goes && last;
  assign write_o  = '{valid: write.valid && !clear_i, unit: write.unit, address: write.address};
  assign store_o  = '{valid: store.valid && !clear_i, address: store.address};

  pc_scoreboard u_scoreboard (
    .clk_i, .clear_i, .step_ends_i,
    .addresses_i(addresses),
    .pending_o(pending),
    .forwarded_o(forwarded),
    .barred_o(barred),
    .ram_reads_i(reads_ram(reads_o[0])),
    .booked_o(booked),
    .reserve_i(issues_o && writes),
    .delay_i(delay),
    .unit_i(writer),
    .write_o(write),
    .store_o(store),
    .empty_o(drained)
  );

  for (genvar port = 0; port < ReadPorts; port++) begin : g_port
    wire is_b = ReadPorts == 2 ? port == 1 : second_q;
    wire outside = banks[is_b] >= BankConstant;
    // SELECT adds both operands, one of them times zero.
    wire dropped = opcode == OpSelect && flag_i == is_b;

    assign reads_o[port] = '{
      valid: goes && wanted[is_b],
      constant: outside && !banks[is_b][0],
      limb: outside && banks[is_b][0],
      forwarded: wanted[is_b] && !outside && forwarded[is_b],
      address: addresses[is_b ? 2 : 1]
    };

    always_ff @(posedge clk_i) tag_o.terms[port] <= dropped ? '0 : terms[is_b];
  end

  always_ff @(posedge clk_i) begin
    tag_o.to     <= dispatch.units & {Units{reads_a}} & {Units{goes}};
    tag_o.first  <= !second_q;
    tag_o.last   <= last;
    tag_o.slice  <= slice_i;
    tag_o.opcode <= opcode;
    tag_o.mode   <= instruction_o.mode;

    if (step_ends_i && goes) second_q <= !last;
    if (clear_i) second_q <= 1'b0;
  end

  wire unused_fields = ^{instruction_o, dispatch.rounds, booked};
endmodule

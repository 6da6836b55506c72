// A wide core's register file: banks, constants and limbs, and a crossbar to the slots' operands.
//
// The lowest bits of an address choose its bank. An operand arrives one cycle after its read.
// The issue logic lets a slot go only if its reads have ports, and its write will have one.
module pc_banked_regfile
  import pc_config_pkg::*;
  import pc_pkg::*;
#(
  parameter bit ProgramRam   = 1'b0,
  parameter     ConstantFile = "constants.hex"
) (
  input  logic                           clk_i,
  input  load_t                          load_i,
  input  read_t  [Slots*ReadPorts-1:0]   reads_i,
  input  logic [Limbs-1:0][LimbBits-1:0] limbs_i,
  output slice_t [Slots*ReadPorts-1:0]   operands_o,
  input  slice_t [Slots-1:0]             write_data_i,  // in the cycle of its store
  input  store_t [Slots-1:0]             store_i
);
  // What each bank offers to the crossbar, after its ports. Bank number Banks is not of registers.
  localparam int Entering = ReadPorts, Stored = ReadPorts + 1, Taps = ReadPorts + 2;
  localparam int Operands = Slots * ReadPorts;

  ram_row_t [Slots-1:0] forwarded;  // each slot's newest result
  ram_row_t [Banks:0][Taps-1:0] rows;
  logic [Operands-1:0][Banks:0][Taps-1:0] picks;
  reads_t [Banks:0] reads;  // at each port

  wire ports_t ports = ports_of(reads_i);

  always_comb begin
    {picks, reads} = '0;
    for (int n = 0; n < Operands; n++) begin
      automatic read_t read = reads_i[n];
      automatic logic is_stored = 1'b0;
      for (int slot = 0; slot < Slots; slot++) begin
        is_stored |= store_i[slot].valid && store_i[slot].address == read.address;
      end
      for (int bank = 0; bank <= Banks; bank++) begin
        if (bank == (read.constant || read.limb ? Banks : bank_of(read.address))) begin
          picks[n][bank] = {{is_stored, !is_stored} & {2{read.valid && read.forwarded}}, ports[n]};
        end
        for (int port = 0; port < ReadPorts; port++) begin
          reads[bank][port] |= read & {$bits(read){picks[n][bank][port]}};
        end
      end
    end
  end

  for (genvar slot = 0; slot < Slots; slot++) begin : g_result
    assign forwarded[slot] = ram_row_of(write_data_i[slot]);
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    store_t [Slots-1:0] stores;
    address_t [ReadPorts-1:0] addresses;

    always_comb begin
      stores = store_i;
      for (int slot = 0; slot < Slots; slot++) begin
        stores[slot].valid &= bank_of(store_i[slot].address) == bank;
      end
      for (int port = 0; port < ReadPorts; port++) addresses[port] = reads[bank][port].address;
    end

    pc_bank u_bank (
      .clk_i, .addresses_i(addresses), .rows_o(rows[bank][ReadPorts-1:0]),
      .store_i(stores), .results_i(forwarded),
      .entering_o(rows[bank][Entering]), .stored_o(rows[bank][Stored])
    );
  end

  ram_row_t [ReadPorts-1:0] constants;

  logic [ReadPorts-1:0] unused_flipped;

  pc_constants #(.ProgramRam(ProgramRam), .ConstantFile(ConstantFile)) u_constants (
    .clk_i, .load_i, .slice_i('0), .reads_i(reads[Banks]), .constants_o(constants),
    .flipped_o(unused_flipped)
  );

  for (genvar port = 0; port < ReadPorts; port++) begin : g_outside
    read_t read_q;
    ram_row_t row;

    always_ff @(posedge clk_i) read_q <= reads[Banks][port];

    always_comb begin
      row = constants[port] & {$bits(row){read_q.constant}};
      for (int i = 0; i < Limbs; i++) begin
        if (read_q.limb && read_q.address == address_t'(i)) begin
          row[CoefBits-1:0] |= CoefBits'(limbs_i[i]);
        end
      end
    end

    assign rows[Banks][port] = row;
    wire unused_flags = ^read_q;
  end

  assign rows[Banks][Stored:Entering] = '0;

  for (genvar n = 0; n < Operands; n++) begin : g_operand
    logic [Banks:0][Taps-1:0] picks_q;
    ram_row_t row;

    always_ff @(posedge clk_i) picks_q <= picks[n];

    always_comb begin
      row = '0;
      for (int bank = 0; bank <= Banks; bank++) begin
        for (int tap = 0; tap < Taps; tap++) row |= rows[bank][tap] & {$bits(row){picks_q[bank][tap]}};
      end
    end

    assign operands_o[n] = slice_of(row);
  end

  wire unused_flags = ^reads;
endmodule

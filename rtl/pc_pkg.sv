// Types shared by the core's modules. Their sizes come from the generated pc_config_pkg.
package pc_pkg;
  import pc_config_pkg::*;

  // A wide core issues bundles. Their last slot has every unit but an adder, and each other slot
  // has an adder. It runs at a lower clock, and leaves out about half of the pipeline's registers.
  localparam bit Wide = Slots > 1;
  localparam int Last = Slots - 1;
  localparam int Adders = Wide ? Slots - 1 : 1;
  localparam int Bundles = ProgramWords / Slots;

  localparam int PcBits = $clog2(Bundles);
  localparam int SliceCoefs = Coefs / Beats;
  localparam int SliceBits = Beats > 1 ? $clog2(Beats) : 1;

  typedef logic [AddressBits-1:0] address_t;
  typedef logic [PcBits-1:0] pc_t;  // counts bundles
  typedef logic [$clog2(ProgramWords)-1:0] word_address_t;  // counts instructions, as listings do
  typedef instruction_t [Slots-1:0] bundle_t;
  typedef logic [ProgramCheckBits+$bits(bundle_t)-1:0] program_row_t;
  typedef logic [SliceBits-1:0] slice_index_t;
  typedef logic [$clog2(Writers)-1:0] writer_t;  // a unit whose results go to registers
  typedef logic [$clog2(Horizon)-1:0] delay_t;  // in steps

  // A word is two lanes of Coefs signed coefficients. It crosses the register file's port in
  // Beats slices, top slice first, because the normaliser needs the top coefficient first.
  typedef logic [SliceCoefs-1:0][1:0][CoefBits-1:0] slice_t;
  typedef logic [Coefs-1:0][1:0][CoefBits-1:0] word_t;

  // A slice as a RAM holds it: coefficient i of each lane in RamBits[i] bits, with no gaps.
  typedef logic [RamRowBits-1:0] ram_row_t;

  function automatic ram_row_t ram_row_of(slice_t slice);
    ram_row_t row = '0;
    for (int n = 2 * SliceCoefs - 1; n >= 0; n--) begin
      row = row << RamBits[n/2] | (ram_row_t'(slice[n/2][n%2]) & ~(~ram_row_t'(0) << RamBits[n/2]));
    end
    return row;
  endfunction

  function automatic slice_t slice_of(ram_row_t row);
    slice_t slice;
    for (int n = 0; n < 2 * SliceCoefs; n++) begin
      int spare = CoefBits - RamBits[n/2];
      slice[n/2][n%2] = $signed(CoefBits'(row) << spare) >>> spare;
      row >>= RamBits[n/2];
    end
    return slice;
  endfunction

  // A row with a hardened core's check bits on top. Neighbouring bits go to different check bits.
  typedef logic [RowCheckBits+RamRowBits-1:0] checked_row_t;

  function automatic checked_row_t checked(ram_row_t row);
    ram_row_t check = '0;
    for (int low = 0; low < RamRowBits; low += Hardened ? RowCheckBits : RamRowBits) begin
      check ^= row >> low;
    end
    return checked_row_t'({check, row});
  endfunction

  // One lane on its way into the multiplier, and on its way to the normaliser. Coefficient i
  // needs only XBits[i], YBits[i] or LooseBits[i] bits, and is sign-extended.
  typedef logic [Coefs-1:0][MaxXBits-1:0] x_t;
  typedef logic [Coefs-1:0][MaxYBits-1:0] y_t;
  typedef logic [Coefs-1:0][MaxLooseBits-1:0] loose_t;

  // Both lanes of an Fp2 product have one Fp product in common. That one has no result of its own.
  typedef struct packed {
    logic is_common;
    logic adds_common;
  } role_t;

  // The multiple of the modulus that the normaliser takes away.
  typedef logic signed [QuotientBits-1:0] quotient_t;

  // The IO buffer's plain integer.
  typedef logic [IntegerWords-1:0][IoWordBits-1:0] integer_t;

  // One step of the inverter, on a pair (x, y). It ends by halving y.
  typedef struct packed {
    logic odd;    // x is added to y
    logic swap;   // with `odd`: x is subtracted instead, and the old y replaces it
    logic evens;  // the modulus is added too, which makes the sum even
  } divstep_t;

  // The converter takes a piece of the integer. Its result has the carry into the next above it.
  localparam int PieceBits = WholeIntegers ? $bits(integer_t) : IoWordBits;
  localparam int CarryBits = CoefBits + 1;
  typedef logic [PieceBits-1:0] piece_t;
  typedef logic signed [CarryBits+PieceBits-1:0] horner_t;

  // The lanes that take an Fp product. With both, the lower takes it and the upper is zeroed.
  typedef logic [1:0] route_t;

  // x = (0, 1 or -1) a0 + (0, 1, -1, 2 or beta) a1 and y = (0 or 1) b0 + (0 or 1) b1.
  typedef struct packed {
    logic   plus_a0, minus_a0;
    logic   plus_a1, minus_a1, twice_a1, beta_a1;
    logic   b0, b1;
    role_t  role;
    route_t route;
  } recipe_t;

  typedef struct packed {
    logic negative;
    logic two;
    logic one;
  } digit_t;

  // The factor ones + 4 * fours + turn * i, where i maps lanes (x, y) to (-y, x).
  typedef struct packed {
    logic [1:0] lanes;
    digit_t turn;
    digit_t fours;
    digit_t ones;
  } term_t;

  typedef struct packed {
    logic valid;
    logic constant;
    logic limb;
    logic forwarded;  // a register that was just written, and needs no port
    address_t address;
  } read_t;

  typedef read_t [ReadPorts-1:0] reads_t;  // of one slot

  typedef struct packed {
    logic valid;
    writer_t unit;
    address_t address;
  } write_t;  // from the normaliser to the write-back register

  typedef struct packed {
    logic valid;
    address_t address;
  } store_t;  // from there to the RAM

  // A write to a row of the program RAM, or of the constant RAM.
  localparam int LoadRowBits = $clog2(Bundles > ConstantRows ? Bundles : ConstantRows);
  localparam int LoadWords = BundleWords > SliceWords ? BundleWords : SliceWords;

  typedef struct packed {
    logic instruction;
    logic constant;
    logic [LoadRowBits-1:0] row;
    logic [LoadWords-1:0][IoWordBits-1:0] data;
  } load_t;

  // Travels beside the operands, and says what to do with them.
  typedef struct packed {
    logic [Units-1:0] to;  // the unit that takes them
    logic first;  // the instruction's first read
    logic last;
    slice_index_t slice;
    logic [OpcodeBits-1:0] opcode;
    logic [ModeBits-1:0] mode;
    term_t [ReadPorts-1:0] terms;
  } tag_t;

  // What the host sees of a controller and its IO buffer.
  typedef struct packed {
    logic busy, done, wiping, in_ready, out_valid, wants_entropy;
    logic [ErrorBits-1:0] error;
    logic [IoWordBits-1:0] out_data;
  } outputs_t;

  // What the memories and the datapath see of them, on a hardened core.
  typedef struct packed {
    logic clear, scrambles, retires, stack_flipped;
    pc_t address;
    reads_t reads;
    tag_t tag;
    write_t write;
    store_t store;
    logic [Limbs-1:0][LimbBits-1:0] limbs;
  } orders_t;

  function automatic logic mode_has(logic [ModeBits-1:0] mode, int flag);
    return (int'(mode) & flag) != 0;
  endfunction

  function automatic logic reads_ram(read_t read);
    logic unused_address = ^read.address;
    return read.valid && !read.constant && !read.limb && !read.forwarded;
  endfunction

  function automatic int bank_of(address_t address);
    return int'(address) % Banks;
  endfunction

  // Which port of its bank each read gets, if any is left. Reads of one word share a port.
  // Constants and limbs count as one more bank.
  typedef logic [Slots*ReadPorts-1:0][ReadPorts-1:0] ports_t;

  function automatic ports_t ports_of(read_t [Slots*ReadPorts-1:0] reads);
    ports_t ports = '0;
    logic [Slots*ReadPorts-1:0] asks, outside, leads;
    for (int n = 0; n < Slots * ReadPorts; n++) begin
      asks[n]    = reads[n].valid && !reads[n].forwarded;
      outside[n] = reads[n].constant || reads[n].limb;
    end
    for (int port = 0; port < ReadPorts; port++) begin
      leads = asks;
      for (int n = 0; n < Slots * ReadPorts; n++) begin
        for (int m = 0; m < n; m++) begin
          logic same_bank = outside[m] == outside[n]
                         && (outside[n] || bank_of(reads[m].address) == bank_of(reads[n].address));
          leads[n] &= !(asks[m] && same_bank);
        end
        for (int m = 0; m <= n; m++) ports[n][port] |= leads[m] && reads[m] == reads[n];
      end
      for (int n = 0; n < Slots * ReadPorts; n++) asks[n] &= !ports[n][port];
    end
    return ports;
  endfunction

  // 0 if the opcode is for another unit.
  function automatic int rounds_on(writer_t unit, logic [OpcodeBits-1:0] opcode);
    /* verilator lint_off UNUSEDSIGNAL */
    dispatch_t dispatch = dispatch_of(opcode);
    /* verilator lint_on UNUSEDSIGNAL */
    return (dispatch.units & Units'(1) << unit) != '0 ? int'(dispatch.rounds) : 0;
  endfunction
endpackage

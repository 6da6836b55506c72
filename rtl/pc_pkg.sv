// Types shared by the core's modules. Their sizes come from the generated pc_config_pkg.
package pc_pkg;
  import pc_config_pkg::*;

  localparam int PcBits = $clog2(ProgramWords);
  localparam int SliceCoefs = Coefs / Beats;
  localparam int SliceBits = Beats > 1 ? $clog2(Beats) : 1;

  typedef logic [AddressBits-1:0] address_t;
  typedef logic [PcBits-1:0] pc_t;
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

  // The converter's result: an IO word, and above it the carry into the next.
  localparam int CarryBits = CoefBits + 1;
  typedef logic signed [CarryBits+IoWordBits-1:0] horner_t;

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
    logic forwarded;  // a register that the write-back register holds
    address_t address;
  } read_t;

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
  localparam int LoadRowBits = $clog2(ProgramWords > ConstantRows ? ProgramWords : ConstantRows);
  localparam int LoadWords = InstructionWords > SliceWords ? InstructionWords : SliceWords;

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

  function automatic logic mode_has(logic [ModeBits-1:0] mode, int flag);
    return (int'(mode) & flag) != 0;
  endfunction

  function automatic logic reads_ram(read_t read);
    logic unused_address = ^read.address;
    return read.valid && !read.constant && !read.limb && !read.forwarded;
  endfunction

  // 0 if the opcode is for another unit.
  function automatic int rounds_on(writer_t unit, logic [OpcodeBits-1:0] opcode);
    /* verilator lint_off UNUSEDSIGNAL */
    dispatch_t dispatch = dispatch_of(opcode);
    /* verilator lint_on UNUSEDSIGNAL */
    return (dispatch.units & Units'(1) << unit) != '0 ? int'(dispatch.rounds) : 0;
  endfunction
endpackage

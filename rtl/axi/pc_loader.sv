// Takes an image into the program RAM. To the host it is a job like the core's, with no output.
//
// paircore/machine/loading.py lays the words out. A wrong header leaves the old program in place;
// past the header there is no program until the CRC has matched. Nor is there one after the
// check bit of the loader's state has failed.
module pc_loader
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_registers_pkg::*;
  import pc_axi_pkg::*;
(
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic                  start_i,
  input  logic                  abort_i,
  output logic                  done_o,
  output error_t                error_o,        // with done_o
  output logic                  has_program_o,
  output logic                  flipped_o,
  input  logic                  in_valid_i,
  output logic                  in_ready_o,
  input  logic [IoWordBits-1:0] in_data_i,
  output load_t                 load_o
);
  localparam logic [3:0][31:0] Header = {ProfileId, CurveId, ImageVersion, ImageMagic};
  localparam logic [31:0] CrcPolynomial = 32'hedb88320;  // as in zlib

  typedef enum logic [2:0] {Idle, InHeader, InProgram, InConstants, AtCrc} state_e;
  typedef logic [$clog2(LoadWords)-1:0] word_index_t;
  typedef logic [LoadRowBits-1:0] row_t;

  function automatic logic [31:0] crc_after(logic [31:0] crc, logic [31:0] word);
    crc ^= word;
    for (int i = 0; i < 32; i++) crc = (crc >> 1) ^ (crc[0] ? CrcPolynomial : '0);
    return crc;
  endfunction

  state_e state_d, state_q;
  row_t row_q, last_row;
  word_index_t word_q, last_word;
  logic [LoadWords-1:0][IoWordBits-1:0] data_q;
  logic [31:0] crc_q;
  logic full_q, takes, ends;  // a full row takes a cycle of its own
  logic has_program, odd_q;
  error_t error;

  assign flipped_o  = ^{odd_q, state_q, done_o, has_program_o, error_o};
  assign in_ready_o = state_q != Idle && !full_q;
  assign takes      = in_ready_o && in_valid_i;
  assign load_o     = '{
    instruction: full_q && state_q == InProgram,
    constant: full_q && state_q == InConstants,
    row: row_q,
    data: data_q
  };

  always_comb begin
    case (state_q)
      InProgram: {last_row, last_word} = {row_t'(Bundles - 1), word_index_t'(BundleWords - 1)};
      InConstants: {last_row, last_word} = {row_t'(ConstantRows - 1), word_index_t'(SliceWords - 1)};
      default: {last_row, last_word} = {row_t'(3), word_index_t'(0)};
    endcase

    error = '0;
    if (abort_i) begin
      error.fault = FaultAborted;
    end else if (takes && state_q == InHeader && in_data_i != Header[row_q[1:0]]) begin
      case (row_q[1:0])
        2'd0: error.cause = cause__not_an_image;
        2'd1: error.cause = cause__wrong_version;
        2'd2: error.cause = cause__wrong_curve;
        2'd3: error.cause = cause__wrong_profile;
      endcase
    end else if (takes && state_q == AtCrc && in_data_i != ~crc_q) begin
      error.cause = cause__damaged_image;
    end
    ends = state_q != Idle && (error != '0 || (takes && state_q == AtCrc));

    state_d     = state_q;
    has_program = has_program_o;
    if (ends) state_d = Idle;
    else if (state_q == Idle ? start_i : full_q && row_q == last_row) begin
      state_d = state_e'(state_q + 1'b1);
    end
    if (state_q == InProgram) has_program = 1'b0;
    if (state_q == AtCrc && ends) has_program = error == '0;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      {done_o, has_program_o, error_o, odd_q} <= '0;
    end else begin
      state_q <= flipped_o ? Idle : state_d;
      {done_o, has_program_o, error_o} <= flipped_o ? '0 : {ends, has_program, error};
      odd_q <= !flipped_o && ^{state_d, ends, has_program, error};
    end
  end

  always_ff @(posedge clk_i) begin
    full_q <= takes && word_q == last_word;
    if (takes) begin
      data_q[word_q] <= in_data_i;
      word_q         <= word_q + 1'b1;
      crc_q          <= crc_after(crc_q, in_data_i);
    end
    if (full_q) begin
      word_q <= '0;
      row_q  <= row_q == last_row ? '0 : row_q + 1'b1;
    end
    if (state_q == Idle) {row_q, word_q, crc_q} <= {row_t'(0), word_index_t'(0), ~32'b0};
  end
endmodule

// A signed multiplier that takes y in Passes digits, lowest first.
//
// Bit n of turn_i says that x_i and y_i were there n cycles ago. The product is in product_o
// when n is HalfLatency - 1. On a wide core, turns 0 and 1 are the same cycle.
module pc_word_mult
  import pc_config_pkg::*;
  import pc_pkg::Wide;
#(
  parameter int XWidth = 66,
  parameter int YWidth = 66
) (
  input  logic                            clk_i,
  input  logic        [  HalfLatency-2:0] turn_i,
  input  logic signed [       XWidth-1:0] x_i,
  input  logic signed [       YWidth-1:0] y_i,
  output logic signed [XWidth+YWidth-1:0] product_o,
  output logic                            flipped_o
);
  localparam int DigitBits = (YWidth + Passes - 1) / Passes;
  localparam int DigitWidth = DigitBits + int'(Passes > 1);  // with a sign
  localparam int LowBits = Passes * DigitBits;
  typedef logic signed [XWidth+DigitBits-1:0] row_t;

  logic signed [XWidth-1:0] x_q;
  logic [LowBits-1:0] y_q;
  logic signed [DigitWidth-1:0] digit;
  row_t row;
  logic x_flipped, y_flipped, row_flipped, product_flipped;

  assign flipped_o = x_flipped || y_flipped || row_flipped || product_flipped;

  wire multiplies = turn_i[Passes:1] != '0;

  if (Wide) begin : g_at_once
    assign {x_q, y_q} = {x_i, LowBits'(y_i)};
    assign {x_flipped, y_flipped} = '0;
    wire unused_turn = turn_i[0];
  end else begin : g_held
    wire y_moves = turn_i[0] || (Passes > 1 && multiplies);
    wire [LowBits-1:0] y_d = Passes == 1 || turn_i[0] ? LowBits'(y_i) : y_q >> DigitBits;

    always_ff @(posedge clk_i) begin
      if (turn_i[0]) x_q <= x_i;
      if (y_moves) y_q <= y_d;
    end

    pc_parity #(XWidth) u_x_parity (
      .clk_i, .enable_i(turn_i[0]), .d_i(x_i), .q_i(x_q), .flipped_o(x_flipped)
    );

    pc_parity #(LowBits) u_y_parity (
      .clk_i, .enable_i(y_moves), .d_i(y_d), .q_i(y_q), .flipped_o(y_flipped)
    );
  end

  // Only the last digit is signed.
  assign digit = DigitWidth'({turn_i[Passes] && y_q[DigitBits-1], y_q[DigitBits-1:0]});

  if (DeepPipeline) begin : g_blocks
    pc_dsp_mult #(.XWidth(XWidth), .YWidth(DigitWidth), .Width($bits(row_t))) u_blocks (
      .clk_i, .x_i(x_q), .y_i(digit), .product_o(row)
    );

    assign row_flipped = 1'b0;
  end else if (Tiles == 1) begin : g_whole
    assign row = row_t'(x_q) * row_t'(digit);
    assign row_flipped = 1'b0;
  end else begin : g_tiled
    localparam int TileBits = (DigitWidth / Tiles - 1) | 1;  // with a sign, whole radix-4 digits
    row_t [Tiles-1:0] tiles;
    logic [Tiles-1:0] flipped;

    assign row_flipped = flipped != '0;

    for (genvar n = 0; n < Tiles; n++) begin : g_tile
      localparam int Bits = n < Tiles - 1 ? TileBits : DigitWidth - n * TileBits;
      typedef logic signed [XWidth+Bits-1:0] tile_t;

      wire [Bits-1:0] slice = digit[n*TileBits+:Bits];
      wire signed [Bits:0] factor = {n == Tiles - 1 && slice[Bits-1], slice};
      wire tile_t tile_d = tile_t'(x_q) * tile_t'(factor);
      tile_t tile_q;

      always_ff @(posedge clk_i) if (multiplies) tile_q <= tile_d;

      pc_parity #($bits(tile_t)) u_parity (
        .clk_i, .enable_i(multiplies), .d_i(tile_d), .q_i(tile_q), .flipped_o(flipped[n])
      );

      assign tiles[n] = row_t'(tile_q) << n * TileBits;
    end

    always_comb begin
      row = '0;
      for (int n = 0; n < Tiles; n++) row += tiles[n];
    end
  end

  if (Passes == 1 && Tiles > 1) begin : g_one_row
    assign {product_o, product_flipped} = {row, 1'b0};
  end else begin : g_rows
    localparam int First = HalfLatency - 1 - Passes;  // the turn of the first row
    logic [XWidth+LowBits-1:0] product_d, product_q;

    wire signed [XWidth-1:0] so_far = Passes == 1 || turn_i[First] ? '0 : product_q[LowBits+:XWidth];
    wire row_t sum = row_t'(so_far) + row;
    wire adds = turn_i[First+:Passes] != '0;

    assign product_d = (XWidth + LowBits)'({sum, product_q[LowBits-1:0]} >> DigitBits);

    always_ff @(posedge clk_i) if (adds) product_q <= product_d;

    pc_parity #($bits(product_q)) u_parity (
      .clk_i, .enable_i(adds), .d_i(product_d), .q_i(product_q), .flipped_o(product_flipped)
    );

    assign product_o = product_q[XWidth+YWidth-1:0];
  end
endmodule

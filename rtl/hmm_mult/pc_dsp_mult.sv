// A signed product, a cycle after its operands, in tiles that each fit an FPGA's DSP block.
//
// The register comes straight after the blocks, since they lie far from the adders.
module pc_dsp_mult #(
  parameter int XWidth = 66,
  parameter int YWidth = 35,
  parameter int Width  = XWidth + YWidth
) (
  input  logic                     clk_i,
  input  logic signed [XWidth-1:0] x_i,
  input  logic signed [YWidth-1:0] y_i,
  output logic signed [ Width-1:0] product_o
);
  localparam int Step = 17;  // a block takes 18 bits with the sign, which only a top slice has
  localparam int XTop = (XWidth - 2) / Step, YTop = (YWidth - 2) / Step;
  typedef logic signed [Width-1:0] product_t;

  product_t [XTop:0][YTop:0] tiles;

  for (genvar i = 0; i <= XTop; i++) begin : g_x
    for (genvar j = 0; j <= YTop; j++) begin : g_y
      localparam int XSlice = i < XTop ? Step : XWidth - i * Step;
      localparam int YSlice = j < YTop ? Step : YWidth - j * Step;
      typedef logic signed [XSlice+YSlice-1:0] tile_t;

      wire signed [XSlice:0] x = {i == XTop && x_i[XWidth-1], x_i[i*Step+:XSlice]};
      wire signed [YSlice:0] y = {j == YTop && y_i[YWidth-1], y_i[j*Step+:YSlice]};
      tile_t tile_q;

      always_ff @(posedge clk_i) tile_q <= tile_t'(x) * tile_t'(y);

      wire negative = (i == XTop || j == YTop) && tile_q[$bits(tile_t)-1];
      assign tiles[i][j] = product_t'($signed({negative, tile_q})) << (i + j) * Step;
    end
  end

  always_comb begin
    product_o = '0;
    for (int i = 0; i <= XTop; i++) for (int j = 0; j <= YTop; j++) product_o += tiles[i][j];
  end
endmodule

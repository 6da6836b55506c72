// A Yosys technology map: a product with a sparse constant becomes shifts and additions, which
// leaves the DSP blocks to the real multipliers.
(* techmap_celltype = "$mul" *)
module constant_mul (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTVAL_A_ = 0;
  parameter _TECHMAP_CONSTMSK_B_ = 0, _TECHMAP_CONSTVAL_B_ = 0;
  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;

  localparam MostTerms = 8;
  localparam ConstantA = &_TECHMAP_CONSTMSK_A_, ConstantB = &_TECHMAP_CONSTMSK_B_;
  localparam Signed = A_SIGNED && B_SIGNED;
  localparam Bits = ConstantA ? A_WIDTH : B_WIDTH;
  localparam [Bits-1:0] Given = ConstantA ? _TECHMAP_CONSTVAL_A_ : _TECHMAP_CONSTVAL_B_;

  // The non-adjacent form of c: 3c - c, bit by bit, halved.
  localparam [Y_WIDTH:0] Once = {{(Y_WIDTH + 1){Signed && Given[Bits-1]}}, Given};
  localparam [Y_WIDTH:0] Thrice = 3 * Once;
  localparam [Y_WIDTH-1:0] Plus = (Thrice & ~Once) >> 1, Minus = (Once & ~Thrice) >> 1;

  wire _TECHMAP_FAIL_ = !(ConstantA || ConstantB) || $countones(Plus | Minus) > MostTerms;

  wire [Y_WIDTH-1:0] factor = ConstantA ? {{Y_WIDTH{Signed && B[B_WIDTH-1]}}, B}
                                        : {{Y_WIDTH{Signed && A[A_WIDTH-1]}}, A};

  genvar i;
  for (i = 0; i <= Y_WIDTH; i = i + 1) begin : below
    wire [Y_WIDTH-1:0] sum;
    if (i == 0) assign sum = 0;
    else if (Plus[i-1]) assign sum = below[i-1].sum + (factor << i - 1);
    else if (Minus[i-1]) assign sum = below[i-1].sum - (factor << i - 1);
    else assign sum = below[i-1].sum;
  end

  assign Y = below[Y_WIDTH].sum;
endmodule

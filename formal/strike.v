// For techmap: a register stores the opposite of each bit whose `flips` is high.
(* techmap_celltype = "$dff" *)
module struck_without_reset (CLK, D, Q);
  parameter WIDTH = 1, CLK_POLARITY = 1;
  input CLK;
  input [WIDTH-1:0] D;
  output [WIDTH-1:0] Q;
  wire [WIDTH-1:0] flips;

  \$dff #(.WIDTH(WIDTH), .CLK_POLARITY(CLK_POLARITY)) register (.CLK(CLK), .D(D ^ flips), .Q(Q));
endmodule

(* techmap_celltype = "$aldff" *)
module struck_with_reset (CLK, ALOAD, AD, D, Q);
  parameter WIDTH = 1, CLK_POLARITY = 1, ALOAD_POLARITY = 1;
  input CLK, ALOAD;
  input [WIDTH-1:0] AD, D;
  output [WIDTH-1:0] Q;
  wire [WIDTH-1:0] flips;

  \$aldff #(.WIDTH(WIDTH), .CLK_POLARITY(CLK_POLARITY), .ALOAD_POLARITY(ALOAD_POLARITY)) register (
    .CLK(CLK), .ALOAD(ALOAD), .AD(AD), .D(D ^ flips), .Q(Q)
  );
endmodule

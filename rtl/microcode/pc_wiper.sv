// The wipe: a fixed program that is in no memory, so that no image can leave it out.
//
// It writes zero to every register, then pushes zeros through the multiplier and the IO buffer.
// No flip-flop of the datapath needs a reset or a clear. A hardened core first does all that with
// noise in place of zero, so that no secret is ever replaced by a known value.
module pc_wiper
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic    clk_i,
  input  logic    clear_i,
  input  logic    advance_i,
  output bundle_t bundle_o,
  output logic    scrambles_o,  // a limb must read as noise
  output logic    flipped_o     // its state fails its check bit
);
  typedef enum logic [2:0] {Zero, Multiply, Convert, Test, Halt} stage_e;

  stage_e stage_d, stage_q;
  address_t register_d, register_q;  // the first that the adders write; it ends by wrapping round
  logic zeroes_d, zeroes_q, odd_q;

  assign scrambles_o = Hardened && !clear_i && !zeroes_q;
  assign flipped_o   = ^{odd_q, stage_q, register_q, zeroes_q};

  always_comb begin
    bundle_o = '0;
    for (int slot = 0; slot < Slots; slot++) begin
      bundle_o[slot].opcode = OpNop;
      bundle_o[slot].dst[AddressBits-1:0] = register_q + address_t'(slot);
      if (stage_q == Zero && slot < Adders) begin
        bundle_o[slot].opcode = OpAdd;
        bundle_o[slot].a = {BankLimb, {AddressBits{1'b1}}};  // past the last limb, which reads as 0
        bundle_o[slot].immediate[0] = scrambles_o;  // times 1
      end
    end
    case (stage_q)
      Zero: ;
      Multiply: bundle_o[Last].opcode = OpMul;
      Convert: begin
        bundle_o[Last].opcode = OpHorner;
        bundle_o[Last].immediate[CountBits-1:0] = CountBits'(Coefs - 1);
      end
      Test: bundle_o[Last].opcode = OpTest;
      default: bundle_o[Last].opcode = OpHalt;
    endcase
  end

  wire wraps = register_q >= address_t'(Registers - Adders);

  always_comb begin
    {register_d, zeroes_d} = {register_q, Hardened && zeroes_q};
    stage_d = stage_q != Zero || wraps ? stage_e'(stage_q + 1'b1) : stage_q;
    if (stage_q == Zero) register_d = register_q + address_t'(Adders);
    if (stage_q == Test && scrambles_o) {stage_d, zeroes_d} = {Zero, 1'b1};
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      stage_q <= Zero;
      {register_q, zeroes_q, odd_q} <= '0;
    end else if (advance_i) begin
      stage_q <= stage_d;
      {register_q, zeroes_q, odd_q} <= {register_d, zeroes_d, ^{stage_d, register_d, zeroes_d}};
    end
  end
endmodule

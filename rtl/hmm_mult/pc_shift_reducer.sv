// From half products to a result, for t = 2^RadixBits + RadixOffset with a small offset s.
//
// As Fan et al. do, it divides each column by t at once: a high part h * 2^m is h in the next
// column, and -s * h in its own. result_o is valid two cycles after the last phase, or
// three in a deep pipeline.
module pc_shift_reducer
  import pc_config_pkg::*;
  import pc_pkg::*;
  import pc_hmm_pkg::*;
(
  input  logic              clk_i,
  input  beat_t             beat_i,
  input  part_t [Parts-1:0] parts_i,
  output loose_t            result_o,
  output logic              flipped_o
);
  input_t [Parts-1:0] inputs;
  columns_t columns;
  logic [Parts-1:0][Inputs-1:0] input_flipped;
  logic columns_flipped;

  assign flipped_o = columns_flipped || input_flipped != '0;

  for (genvar n = 0; n < Parts; n++) begin : g_part
    wire [Inputs:0][MaxPartBits-1:0] padded = {MaxPartBits'(0), parts_i[n], MaxPartBits'(0)};

    for (genvar k = 0; k < Inputs; k++) begin : g_input
      typedef logic signed [InputBits[k]-1:0] column_t;
      column_t column_q;

      wire column_t low = column_t'(padded[k+1][RadixBits-1:0]);
      wire column_t high = column_t'($signed(padded[k+1][MaxPartBits-1:RadixBits]));
      wire column_t carried = column_t'($signed(padded[k][MaxPartBits-1:RadixBits]));
      wire column_t column_d = low - high * column_t'(RadixOffset) + carried;

      always_ff @(posedge clk_i) if (beat_i.phase != '0) column_q <= column_d;

      pc_parity #(InputBits[k]) u_parity (
        .clk_i, .enable_i(beat_i.phase != '0), .d_i(column_d), .q_i(column_q),
        .flipped_o(input_flipped[n][k])
      );

      assign inputs[n][k] = MaxInputBits'(column_q);
    end

    wire unused_padding = ^padded;
  end

  pc_hmm_columns u_columns (
    .clk_i, .beat_i, .inputs_i(inputs), .columns_o(columns), .flipped_o(columns_flipped)
  );

  // The last Montgomery step. Unlike the others it reduces its quotient digit first, modulo t,
  // which is what keeps the top coefficient of the result small.
  // That digit is low - s * carry; its parts are scaled apart, to keep an adder off this path.
  wire [RadixBits-1:0] low = columns[0][RadixBits-1:0];
  wire signed [ColumnBits[0]-RadixBits-1:0] carry = columns[0][ColumnBits[0]-1:RadixBits];

  for (genvar i = 0; i < Coefs; i++) begin : g_coef
    typedef logic signed [LooseBits[i]-1:0] result_t;
    localparam result_t CarryFactor =
        result_t'(RadixOffset) * result_t'(Polynomial[i+1]) + result_t'(i == 0);
    result_t result;

    assign result = result_t'($signed(columns[i+1])) - result_t'(low) * result_t'(Polynomial[i+1])
                  + result_t'(carry) * CarryFactor;
    assign result_o[i] = MaxLooseBits'(result);
  end

  wire unused_sign_bits = ^columns;
endmodule

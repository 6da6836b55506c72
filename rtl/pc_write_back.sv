// Holds the newest result, between the normaliser and the RAM. A normaliser of whole words holds
// it already, in pc_midway, unless the pipeline is deep.
//
// With several beats the word circles through it, a slice each cycle, which needs no multiplexers
// to pick a slice: each is the next to leave at its own beat, and the last to have entered after it.
module pc_write_back
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic     clk_i,
  input  logic     write_i,
  input  ram_row_t write_data_i,
  output ram_row_t store_data_o,  // this beat's slice of the word held until now
  output ram_row_t forwarded_o    // the previous beat's slice of the newest word
);
  if (Beats == 1 && !DeepPipeline) begin : g_held
    assign {store_data_o, forwarded_o} = {2{write_data_i}};
    wire unused_control = ^{clk_i, write_i};
  end else begin : g_ring
    ram_row_t [Beats-1:0] slices_q;

    assign store_data_o = slices_q[Beats-1];
    assign forwarded_o  = slices_q[0];

    always_ff @(posedge clk_i) begin
      slices_q[0] <= write_i ? write_data_i : slices_q[Beats-1];
      for (int i = 1; i < Beats; i++) slices_q[i] <= slices_q[i-1];
    end
  end
endmodule

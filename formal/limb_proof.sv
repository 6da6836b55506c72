// A limb operand is that slice of the received integer, in the lowest coefficient of the lower lane.
module limb_proof
  import pc_config_pkg::*;
  import pc_pkg::*;
  import bounds_pkg::*;
(
  input logic                      clk_i,
  input load_t                     load_i,
  input slice_index_t              slice_i,
  input read_t [ReadPorts-1:0]     reads_i,
  input logic [Limbs*LimbBits-1:0] limbs_i,
  input logic                      write_i,
  input store_t                    store_i,
  input slice_t                    write_data_i
);
  slice_t [ReadPorts-1:0] operands_o;
  pc_regfile #(.ProgramRam(1'b1)) dut (.*, .noise_i('0), .flipped_o());

  logic started_q = 1'b0;
  slice_index_t slice_q;
  read_t [ReadPorts-1:0] reads_q;

  always_ff @(posedge clk_i) {started_q, slice_q, reads_q} <= {1'b1, slice_i, reads_i};

  for (genvar port = 0; port < ReadPorts; port++) begin : g_port
    wire read_t read = reads_q[port];
    wire [LimbBits-1:0] limb = LimbBits'(limbs_i >> read.address * LimbBits);

    always_comb begin
      if (started_q && read.valid && read.limb && !read.constant && !read.forwarded) begin
        assert (operands_o[port] == (Beats == 1 || slice_q == '0 ? slice_t'(limb) : '0));
        cover (read.address == Limbs - 1 && operands_o[port][0][0][LimbBits-1]);
      end
    end
  end
endmodule

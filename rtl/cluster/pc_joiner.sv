// Makes one core's input: the host's packet, then each child's, as a single packet.
//
// The end follows the last word in a parcel of its own. A dealt job has no children.
module pc_joiner
  import pc_cluster_pkg::*;
#(
  parameter int Children = 1
) (
  input  logic                   clk_i,
  input  logic                   clear_i,
  input  logic                   dealt_i,
  input  parcel_t                host_i,
  output logic                   host_ready_o,
  input  parcel_t [Children-1:0] children_i,
  output logic    [Children-1:0] children_ready_o,
  output parcel_t                out_o,
  input  logic                   out_ready_i
);
  typedef logic [$clog2(Children+2)-1:0] source_t;
  localparam source_t Host = '0, Close = source_t'(Children + 1);

  source_t source_q;
  parcel_t [Children+1:0] sources;
  wire parcel_t offer = sources[source_q];

  assign sources[Host]       = host_i;
  assign sources[Children:1] = children_i;
  assign sources[Close]      = EndOfPacket;

  assign {children_ready_o, host_ready_o} = (Children + 1)'(out_ready_i) << source_q;
  assign out_o = '{ends: source_q == Close, has_word: offer.has_word, word: offer.word};

  always_ff @(posedge clk_i) begin
    if (clear_i) source_q <= Host;
    else if (offer.ends && out_ready_i) begin
      source_q <= source_q == Close ? Host : dealt_i ? Close : source_q + 1'b1;
    end
  end
endmodule

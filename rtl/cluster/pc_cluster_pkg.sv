// What the cluster's links carry.
package pc_cluster_pkg;
  import pc_config_pkg::*;

  // A word, the end of a packet, or a word and then the end. All zeros is nothing.
  typedef struct packed {
    logic ends;
    logic has_word;
    logic [IoWordBits-1:0] word;
  } parcel_t;

  localparam parcel_t EndOfPacket = '{ends: 1'b1, default: '0};
endpackage

// A hardened top's second wrapper. It gets the same inputs as the first, and drives nothing but the
// comparison in pc_bus_guard. Synthesis must not merge it with the first.
(* keep_hierarchy, dont_touch = "true" *)
module pc_bus_shadow
  import pc_pkg::*;
  import pc_axi_pkg::*;
#(
  parameter bit ProgramRam = 1'b0
) (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  from_host_t host_i,
  output to_host_t   host_o,
  input  from_core_t core_i,
  output to_core_t   core_o,
  output load_t      load_o,
  output logic       alert_o,
  input  logic       distrusted_i
);
  logic [31:0] unused_in_data;  // core_o.job chooses it, and is compared

  pc_wrapper #(.ProgramRam(ProgramRam)) u_wrapper (.in_data_o(unused_in_data), .*);
endmodule

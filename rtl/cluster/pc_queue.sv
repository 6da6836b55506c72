// A link of the cluster: parcels in order, one a cycle, each a cycle after it came in.
//
// No output depends on an input of the same cycle. The slots are flip-flops, not a pc_ram, so that
// one cycle of clear_i erases them all.
module pc_queue
  import pc_cluster_pkg::*;
#(
  parameter int Depth = 2
) (
  input  logic    clk_i,
  input  logic    clear_i,
  input  parcel_t in_i,
  output logic    in_ready_o,
  output parcel_t out_o,
  input  logic    out_ready_i,
  output logic    empty_o
);
  if (Depth < 2) begin : g_refuse
    $error("a queue's depth must be at least 2");
  end

  typedef logic [$clog2(Depth)-1:0] index_t;
  typedef logic [$clog2(Depth+1)-1:0] count_t;

  parcel_t [Depth-1:0] slots_q;
  index_t head_q, tail_q;
  count_t count_q;

  function automatic index_t after(index_t index);
    return index == index_t'(Depth - 1) ? '0 : index + 1'b1;
  endfunction

  assign in_ready_o = count_q != count_t'(Depth);
  assign empty_o    = count_q == '0;
  assign out_o      = empty_o ? '0 : slots_q[head_q];

  wire pushes = in_ready_o && (in_i.has_word || in_i.ends);
  wire pops = out_ready_i && !empty_o;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      slots_q <= '0;
      {head_q, tail_q, count_q} <= '0;
    end else begin
      if (pushes) slots_q[tail_q] <= in_i;
      if (pushes) tail_q <= after(tail_q);
      if (pops) head_q <= after(head_q);
      count_q <= count_q + count_t'(pushes) - count_t'(pops);
    end
  end
endmodule

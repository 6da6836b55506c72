// Knows where each register's newest value is: in a unit, in the write-back register, or in the RAM.
//
// A booked write counts down to the step in which its result passes the normaliser. From that step
// until the next result's, reads of it are forwarded. The RAM stores it in the first step that
// leaves the port free, and takes the port for that only when the next result pushes it out.
//
// A deep pipeline's normaliser takes two steps, so there write_o.unit is that of the next step.
module pc_scoreboard
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                    clk_i,
  input  logic                    clear_i,
  input  logic                    step_ends_i,
  input  address_t [Pointers-1:0] addresses_i,  // of dst, a and b
  output logic     [Pointers-1:0] pending_o,    // each is written in a later step
  output logic     [1:0]          forwarded_o,  // b and a are the newest result
  output logic     [1:0]          barred_o,     // a store keeps the RAM from reading them
  input  logic                    ram_reads_i,
  output logic     [Horizon-1:1]  booked_o,     // the step that many ahead has a write
  input  logic                    reserve_i,
  input  delay_t                  delay_i,      // steps until dst is written; at least 1
  input  writer_t                 unit_i,
  output write_t                  write_o,      // this step's, or else not valid and the last one
  output store_t                  store_o,
  output logic                    empty_o
);
  write_t [PendingWrites-1:0] writes_q;
  delay_t [PendingWrites-1:0] delays_q;
  logic [PendingWrites-1:0] used, staying, chosen;
  write_t reserved, next_write;
  store_t unstored_q;  // the word in the write-back register
  writer_t unit_after_next;
  logic at_once;

  assign reserved = '{valid: reserve_i, unit: unit_i, address: addresses_i[0]};
  assign chosen   = ~staying & (staying + 1'b1);  // there is always a free slot
  assign empty_o  = used == '0 && !write_o.valid;
  assign store_o  = '{
    valid: unstored_q.valid && !(SharedPort && ram_reads_i), address: unstored_q.address
  };

  always_comb begin
    {pending_o, booked_o, at_once} = '0;
    for (int unit = 0; unit < Writers; unit++) begin
      at_once |= UnitLatency[unit] == 1 && unit_i == writer_t'(unit);
    end
    for (int slot = 0; slot < PendingWrites; slot++) begin
      used[slot]    = writes_q[slot].valid;
      staying[slot] = used[slot] && delays_q[slot] != delay_t'(1);
      if (used[slot]) begin
        for (int i = 0; i < Pointers; i++) pending_o[i] |= writes_q[slot].address == addresses_i[i];
        for (int i = 1; i < Horizon; i++) booked_o[i] |= delays_q[slot] == delay_t'(i);
      end
    end
    for (int i = 0; i < 2; i++) begin
      forwarded_o[i] = addresses_i[i+1] == write_o.address;
      barred_o[i] = write_o.valid && unstored_q.valid && !forwarded_o[i]
                 && (SharedPort || addresses_i[i+1] == unstored_q.address);
    end
  end

  always_comb begin
    next_write = at_once && reserve_i ? reserved : '0;
    unit_after_next = '0;
    for (int slot = 0; slot < PendingWrites; slot++) begin
      if (used[slot] && !staying[slot]) next_write |= writes_q[slot];
      if (used[slot] && delays_q[slot] == delay_t'(2)) unit_after_next |= writes_q[slot].unit;
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_ends_i) begin
      write_o.valid <= 1'b0;
      if (next_write.valid) write_o <= next_write;
      if (DeepPipeline) write_o.unit <= unit_after_next;
      if (write_o.valid) unstored_q <= '{valid: 1'b1, address: write_o.address};
      else if (store_o.valid) unstored_q.valid <= 1'b0;
      for (int slot = 0; slot < PendingWrites; slot++) begin
        delays_q[slot] <= (chosen[slot] ? delay_i : delays_q[slot]) - 1'b1;
        if (chosen[slot]) writes_q[slot] <= reserved;
        writes_q[slot].valid <= chosen[slot] ? reserve_i && !at_once : staying[slot];
      end
    end
    if (clear_i) begin
      {write_o.valid, unstored_q.valid} <= '0;
      for (int slot = 0; slot < PendingWrites; slot++) writes_q[slot].valid <= 1'b0;
    end
  end
endmodule

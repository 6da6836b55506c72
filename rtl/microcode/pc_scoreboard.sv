// The writes that are on their way, each counting down the steps until it takes the port.
module pc_scoreboard
  import pc_config_pkg::*;
  import pc_pkg::*;
(
  input  logic                    clk_i,
  input  logic                    clear_i,
  input  logic                    step_ends_i,
  input  address_t [Pointers-1:0] addresses_i,  // of dst, a and b
  output logic     [Pointers-1:0] pending_o,    // each has a write on its way
  input  delay_t                  delay_i,      // steps until dst would be written; at least 1
  output logic                    clashes_o,    // another write has that step
  input  logic                    reserve_i,
  input  writer_t                 unit_i,
  output write_t                  write_o,      // this step's
  output logic                    empty_o
);
  write_t [PendingWrites-1:0] writes_q;
  delay_t [PendingWrites-1:0] delays_q;
  logic [PendingWrites-1:0] used, chosen;
  write_t reserved, next_write;

  assign reserved = '{valid: reserve_i, unit: unit_i, address: addresses_i[0]};
  assign chosen   = ~used & (used + 1'b1);  // there is always a free slot
  assign empty_o  = used == '0;

  always_comb begin
    {pending_o, clashes_o} = '0;
    next_write = '0;
    for (int unit = 0; unit < Writers; unit++) begin
      if (UnitLatency[unit] == 1 && reserve_i && unit_i == writer_t'(unit)) next_write = reserved;
    end
    for (int slot = 0; slot < PendingWrites; slot++) begin
      used[slot] = writes_q[slot].valid;
      if (used[slot]) begin
        for (int i = 0; i < Pointers; i++) pending_o[i] |= writes_q[slot].address == addresses_i[i];
        clashes_o |= delays_q[slot] == delay_i;
        if (delays_q[slot] == delay_t'(1)) next_write |= writes_q[slot];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_ends_i) begin
      write_o <= next_write;
      for (int slot = 0; slot < PendingWrites; slot++) begin
        delays_q[slot] <= (chosen[slot] ? delay_i : delays_q[slot]) - 1'b1;
        if (chosen[slot]) writes_q[slot] <= reserved;
        else if (delays_q[slot] == '0) writes_q[slot].valid <= 1'b0;
      end
    end
    if (clear_i) begin
      write_o.valid <= 1'b0;
      for (int slot = 0; slot < PendingWrites; slot++) writes_q[slot].valid <= 1'b0;
    end
  end
endmodule

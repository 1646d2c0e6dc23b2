// The core's 64-bit counters: how the array spends the cycles of matrix instructions, how long each
// unit is busy, and the workload MACs that retired instructions account for. Reset clears them.
//
// Timing: an event shows on the next cycle.
module counters (
    input logic clk_i,
    input logic rst_ni,

    input logic        mac_i,
    input logic        weight_wait_i,
    input logic        bank_wait_i,
    input logic        matrix_busy_i,
    input logic        vector_busy_i,
    input logic        matrix_done_i,
    input logic [63:0] matrix_macs_i,
    input logic        vector_done_i,
    input logic [63:0] vector_macs_i,

    output logic [63:0] mac_cycles_o,
    output logic [63:0] weight_wait_cycles_o,
    output logic [63:0] bank_wait_cycles_o,
    output logic [63:0] matrix_cycles_o,
    output logic [63:0] vector_cycles_o,
    output logic [63:0] matrix_macs_o,
    output logic [63:0] vector_macs_o
);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      mac_cycles_o         <= '0;
      weight_wait_cycles_o <= '0;
      bank_wait_cycles_o   <= '0;
      matrix_cycles_o      <= '0;
      vector_cycles_o      <= '0;
      matrix_macs_o        <= '0;
      vector_macs_o        <= '0;
    end else begin
      if (mac_i) mac_cycles_o <= mac_cycles_o + 1;
      if (weight_wait_i) weight_wait_cycles_o <= weight_wait_cycles_o + 1;
      if (bank_wait_i) bank_wait_cycles_o <= bank_wait_cycles_o + 1;
      if (matrix_busy_i) matrix_cycles_o <= matrix_cycles_o + 1;
      if (vector_busy_i) vector_cycles_o <= vector_cycles_o + 1;
      if (matrix_done_i) matrix_macs_o <= matrix_macs_o + matrix_macs_i;
      if (vector_done_i) vector_macs_o <= vector_macs_o + vector_macs_i;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (rst_ni) begin
      one_class_a_cycle : assert (2'(mac_i) + 2'(weight_wait_i) + 2'(bank_wait_i) <= 2'(matrix_busy_i));
    end
  end
`endif

endmodule

// One level of a loop nest: an index, and the source and target offsets that go with it.
//
// Timing: a step shows on the next cycle. The step that leaves the last index returns to zero, so
// a finished nest is ready for the next instruction.
// The caller holds the count and the steps still while the index is not zero.
module loop_axis (
    input logic clk_i,
    input logic rst_ni,

    input logic [31:0] count_i,
    input logic [31:0] source_step_i,
    input logic [31:0] target_step_i,

    input  logic        step_i,
    output logic        last_o,
    output logic [31:0] source_o,
    output logic [31:0] target_o
);

  logic [31:0] index_q, source_q, target_q;

  assign last_o   = index_q + 1 == count_i;
  assign source_o = source_q;
  assign target_o = target_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || (step_i && last_o)) begin
      index_q  <= '0;
      source_q <= '0;
      target_q <= '0;
    end else if (step_i) begin
      index_q  <= index_q + 1;
      source_q <= source_q + source_step_i;
      target_q <= target_q + target_step_i;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (rst_ni && step_i) begin
      in_range : assert (index_q < count_i);
    end
  end
`endif

endmodule

// The arithmetic of the vector unit: one multiplier and one 32-bit sum a lane, with the depthwise
// weights and the look-up table that feed them.
//
// Timing: one tap a cycle; the sums include it on the next. Weights and table rows count from the
// cycle after they are written.
module vector_lanes #(
    parameter int unsigned Lanes = 32
) (
    input logic clk_i,

    input logic [31:0] op_i,

    // Row `write_row_i` of the depthwise weights, or of the table.
    input logic               write_weights_i,
    input logic               write_table_i,
    input logic [        7:0] write_row_i,
    input logic [Lanes*8-1:0] write_data_i,
    input logic [Lanes*8-1:0] weight_zero_i,

    input  logic                valid_i,
    input  logic                restart_i,
    input  logic [         5:0] tap_i,
    input  logic [         7:0] zero_i,
    input  logic [        31:0] gain_i,
    input  logic [ Lanes*8-1:0] data_i,
    output logic [Lanes*32-1:0] sums_o
);

  localparam int unsigned TableRows = (256 + Lanes - 1) / Lanes;

  logic [Lanes*8-1:0] weights_q[isa_pkg::DepthwiseTaps];
  logic [TableRows*Lanes*8-1:0] table_q;

  function automatic logic [31:0] term(input int unsigned lane);
    logic [7:0] value;
    logic [31:0] gain;
    value = data_i[8*lane+:8];
    if (op_i == isa_pkg::VectorLookup) value = table_q[8*value+:8];
    gain = gain_i;
    if (op_i == isa_pkg::VectorDepthwise) begin
      gain = 32'(weights_q[tap_i][8*lane+:8]) - 32'(weight_zero_i[8*lane+:8]);
    end
    term = (32'(value) - 32'(zero_i)) * gain;
  endfunction

  function automatic logic [Lanes*32-1:0] reduce(input logic [Lanes*32-1:0] sums);
    logic [31:0] sum, next;
    for (int unsigned lane = 0; lane < Lanes; lane++) begin
      sum  = sums[32*lane+:32];
      next = term(lane);
      if (restart_i) sum = next;
      else if (op_i != isa_pkg::VectorMax) sum = sum + next;
      else if ($signed(next) > $signed(sum)) sum = next;
      reduce[32*lane+:32] = sum;
    end
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_i) sums_o <= reduce(sums_o);
    if (write_weights_i) weights_q[write_row_i[5:0]] <= write_data_i;
    if (write_table_i) begin
      // A variable part-select here would synthesise to two shifters as wide as the table.
      for (int unsigned row = 0; row < TableRows; row++) begin
        if (write_row_i == 8'(row)) table_q[Lanes*8*row+:Lanes*8] <= write_data_i;
      end
    end
  end

endmodule

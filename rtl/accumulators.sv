// Depth rows of Lanes 32-bit running sums, and one more sum a row for the inputs. A beat adds to a
// row, or replaces it when `restart_i`. A beat marked `finish_i` passes its totals on instead of
// storing them, so repeating it gives the same totals again.
//
// Timing: one beat a cycle, to any row; totals stand on the outputs from the next cycle.
module accumulators #(
    parameter int unsigned Lanes = 32,
    parameter int unsigned Depth = 256
) (
    input logic clk_i,

    input logic                     valid_i,
    input logic                     restart_i,
    input logic                     finish_i,
    input logic [$clog2(Depth)-1:0] row_i,
    input logic [     Lanes*32-1:0] sums_i,
    input logic [             31:0] input_sum_i,

    output logic [Lanes*32-1:0] totals_o,
    output logic [        31:0] input_total_o
);

  logic [Lanes*32-1:0] rows_q[Depth];
  logic [31:0] input_rows_q[Depth];
  logic [Lanes*32-1:0] totals_d, totals_q;
  logic [31:0] input_total_d, input_total_q;

  always_comb begin
    totals_d      = sums_i;
    input_total_d = input_sum_i;
    if (valid_i && !restart_i) begin
      for (int unsigned lane = 0; lane < Lanes; lane++) begin
        totals_d[32*lane+:32] = sums_i[32*lane+:32] + rows_q[row_i][32*lane+:32];
      end
      input_total_d = input_sum_i + input_rows_q[row_i];
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid_i && !finish_i) begin
      rows_q[row_i]       <= totals_d;
      input_rows_q[row_i] <= input_total_d;
    end
    if (valid_i && finish_i) begin
      totals_q      <= totals_d;
      input_total_q <= input_total_d;
    end
  end

  assign totals_o      = totals_q;
  assign input_total_o = input_total_q;

endmodule

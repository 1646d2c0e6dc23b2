// The arithmetic of the matrix unit: array, accumulators, channel table and output stage, with the
// control bits that travel beside each input vector.
//
// Timing: a beat is described in the cycle of its issue, and its vector follows two cycles later.
// The bytes of a finishing beat are out six cycles after issue. It never stalls.
// The caller holds `input_zero_i`, `raw_i` and `activation_i` still until `busy_o` falls.
module matrix_datapath #(
    parameter int unsigned Rows     = 32,
    parameter int unsigned Cols     = 32,
    parameter int unsigned LoadRows = 1,
    parameter int unsigned Depth    = 256
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [7:0]           input_zero_i,
    input logic                 raw_i,
    input isa_pkg::activation_t activation_i,

    input logic                       data_set_i,
    input logic                       load_valid_i,
    input logic                       load_restart_i,
    input logic [               31:0] load_row_i,
    input logic [               31:0] load_count_i,
    input logic                       plane_valid_i,
    input logic [                3:0] plane_i,
    input logic [LoadRows*Cols*8-1:0] load_data_i,

    input logic                     issue_i,
    input logic                     set_i,
    input logic                     restart_i,
    input logic                     finish_i,
    input logic [              1:0] raw_byte_i,
    input logic [$clog2(Depth)-1:0] position_i,
    input logic [             15:0] rows_i,
    input logic [       Rows*8-1:0] vector_i,

    output logic              busy_o,
    output logic              result_valid_o,
    output logic [Cols*8-1:0] result_o
);

  typedef struct packed {
    logic                     valid;
    logic                     weight_set;
    logic                     restart;
    logic                     finish;
    logic [1:0]               raw_byte;
    logic [$clog2(Depth)-1:0] position;
    logic [15:0]              rows;
  } beat_t;

  beat_t fetch_q, multiply_q, sum_q;
  logic finish_q, sums_valid;
  logic [1:0] raw_byte_q;
  logic [Cols*32-1:0] weight_sums, sums, totals, bias, scale;
  logic [Cols*8-1:0] weight_zero;
  logic [31:0] input_sum, input_total;

  always_ff @(posedge clk_i) begin
    fetch_q    <= {issue_i, set_i, restart_i, finish_i, raw_byte_i, position_i, rows_i};
    multiply_q <= fetch_q;
    sum_q      <= multiply_q;
    finish_q   <= sum_q.valid && sum_q.finish;
    raw_byte_q <= sum_q.raw_byte;
  end

  assign busy_o = fetch_q.valid || multiply_q.valid || sum_q.valid;

  mac_array #(
      .Rows(Rows),
      .Cols(Cols),
      .LoadRows(LoadRows)
  ) u_array (
      .clk_i,
      .rst_ni,
      .load_valid_i,
      .load_set_i     (data_set_i),
      .load_restart_i,
      .load_row_i,
      .load_count_i,
      .load_data_i,
      .weight_sums_o  (weight_sums),
      .in_valid_i     (multiply_q.valid),
      .in_set_i       (multiply_q.weight_set),
      .in_data_i      (vector_i),
      .out_valid_o    (sums_valid),
      .out_sums_o     (sums),
      .out_input_sum_o(input_sum)
  );

  accumulators #(
      .Lanes(Cols),
      .Depth(Depth)
  ) u_accumulators (
      .clk_i,
      .valid_i      (sums_valid),
      .restart_i    (sum_q.restart),
      .finish_i     (sum_q.finish),
      .row_i        (sum_q.position),
      .sums_i       (sums),
      .input_sum_i  (input_sum - 32'(sum_q.rows) * 32'(input_zero_i)),
      .totals_o     (totals),
      .input_total_o(input_total)
  );

  channel_table #(
      .Lanes(Cols)
  ) u_table (
      .clk_i,
      .plane_valid_i,
      .plane_set_i   (data_set_i),
      .plane_i,
      .plane_data_i  (load_data_i[Cols*8-1:0]),
      .input_zero_i,
      .weight_sums_i (weight_sums),
      .select_valid_i(sum_q.valid && sum_q.finish && sum_q.position == '0),
      .select_set_i  (sum_q.weight_set),
      .uniform_valid_i(1'b0),
      .uniform_scale_i('0),
      .bias_o        (bias),
      .scale_o       (scale),
      .weight_zero_o (weight_zero)
  );

  output_stage #(
      .Lanes(Cols)
  ) u_output (
      .clk_i,
      .rst_ni,
      .activation_i,
      .valid_i      (finish_q),
      .raw_i,
      .raw_byte_i   (raw_byte_q),
      .sums_i       (totals),
      .input_sum_i  (input_total),
      .bias_i       (bias),
      .scale_i      (scale),
      .weight_zero_i(weight_zero),
      .valid_o      (result_valid_o),
      .data_o       (result_o)
  );

endmodule

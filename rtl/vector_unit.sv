// Runs vector instructions. For every block of Lanes channels and every output position it reduces
// the taps of a window, one tap a cycle, and requantises the result.
//
// Timing: see docs/instruction-set.md.
// The caller holds the instruction still from `start_i` to `done_o`.
module vector_unit #(
    parameter int unsigned Lanes = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input  isa_pkg::vector_t instruction_i,
    input  logic             start_i,
    output logic             busy_o,
    output logic             done_o,

    output logic                                    read_valid_o,
    output logic [                            31:0] read_address_o,
    output logic [                            31:0] read_length_o,
    input  logic                                    read_grant_i,
    input  logic [(Lanes < 4 ? 32 : Lanes * 8)-1:0] read_data_i,

    output logic               write_valid_o,
    output logic [       31:0] write_address_o,
    output logic [       31:0] write_length_o,
    output logic [Lanes*8-1:0] write_data_o,
    input  logic               write_grant_i
);

  typedef struct packed {
    logic       valid;
    logic       restart;
    logic       finish;
    logic [5:0] tap;
  } beat_t;

  beat_t fetch_q, reduce_q;
  logic busy_q, finish_q;

  logic control_busy, per_channel, stream, control_valid, table_valid, plane_valid, weights_valid;
  logic [31:0] control_address, control_length, source_offset, target_offset, channel, channels;
  logic [7:0] row;

  logic issue, tap_last, position_last, window_valid, add;
  logic [31:0] tap, tap_y_offset, tap_x_offset, image_offset, y_offset, x_offset, position_target;
  logic [31:0] operand_offset, window_address, window_length, gain;
  logic [7:0] zero;

  logic [Lanes*8-1:0] read_data, vector, weight_zero, result;
  logic [Lanes*32-1:0] sums, bias, scale;
  logic result_valid, result_space, results_empty;

  vector_control #(
      .Lanes(Lanes)
  ) u_control (
      .clk_i,
      .rst_ni,
      .instruction_i,
      .start_i,
      .busy_o         (control_busy),
      .per_channel_o  (per_channel),
      .read_valid_o   (control_valid),
      .read_address_o (control_address),
      .read_length_o  (control_length),
      .read_grant_i,
      .read_data_i    (read_data_i[31:0]),
      .table_valid_o  (table_valid),
      .plane_valid_o  (plane_valid),
      .weights_valid_o(weights_valid),
      .row_o          (row),
      .stream_o       (stream),
      .source_offset_o(source_offset),
      .target_offset_o(target_offset),
      .channel_o      (channel),
      .channels_o     (channels),
      .block_done_i   (issue && tap_last && position_last)
  );

  position_walker u_positions (
      .clk_i,
      .rst_ni,
      .positions_i    (instruction_i.positions),
      .step_i         (issue && tap_last),
      .last_o         (position_last),
      .image_offset_o (image_offset),
      .y_offset_o     (y_offset),
      .x_offset_o     (x_offset),
      .target_offset_o(position_target)
  );

  tap_walker u_taps (
      .clk_i,
      .rst_ni,
      .taps_y_i  (instruction_i.taps_y),
      .taps_x_i  (instruction_i.taps_x),
      .step_i    (issue),
      .last_o    (tap_last),
      .index_o   (tap),
      .y_offset_o(tap_y_offset),
      .x_offset_o(tap_x_offset)
  );

  window_reader #(
      .Lanes(Lanes)
  ) u_reader (
      .clk_i,
      .source_i      (instruction_i.source),
      .fill_i        (instruction_i.op == isa_pkg::VectorMax ? '0 : instruction_i.source_zero[7:0]),
      .valid_i       (stream && (result_space || !tap_last)),
      .base_offset_i (source_offset + operand_offset + image_offset),
      .y_offset_i    (y_offset + tap_y_offset),
      .x_offset_i    (x_offset + tap_x_offset + channel),
      .length_i      (channels),
      .taken_o       (issue),
      .read_valid_o  (window_valid),
      .read_address_o(window_address),
      .read_length_o (window_length),
      .read_grant_i,
      .read_data_i   (read_data),
      .data_o        (vector)
  );

  vector_lanes #(
      .Lanes(Lanes)
  ) u_lanes (
      .clk_i,
      .op_i           (instruction_i.op),
      .write_weights_i(weights_valid),
      .write_table_i  (table_valid),
      .write_row_i    (row),
      .write_data_i   (read_data),
      .weight_zero_i  (weight_zero),
      .valid_i        (reduce_q.valid),
      .restart_i      (reduce_q.restart),
      .tap_i          (reduce_q.tap),
      .zero_i         (zero),
      .gain_i         (gain),
      .data_i         (vector),
      .sums_o         (sums)
  );

  // A block's last taps leave before the next block's records are in, so one set is enough.
  channel_table #(
      .Lanes(Lanes)
  ) u_table (
      .clk_i,
      .plane_valid_i (plane_valid),
      .plane_set_i   (1'b0),
      .plane_i       (row[3:0]),
      .plane_data_i  (read_data),
      .input_zero_i  ('0),
      .weight_sums_i ('0),
      .select_valid_i(busy_q && per_channel),
      .select_set_i  (1'b0),
      .uniform_valid_i(start_i && !per_channel),
      .uniform_scale_i(instruction_i.scale),
      .bias_o        (bias),
      .scale_o       (scale),
      .weight_zero_o (weight_zero)
  );

  output_stage #(
      .Lanes(Lanes)
  ) u_output (
      .clk_i,
      .rst_ni,
      .activation_i (instruction_i.activation),
      .valid_i      (finish_q),
      .raw_i        (1'b0),
      .raw_byte_i   ('0),
      .sums_i       (sums),
      .input_sum_i  ('0),
      .bias_i       (bias),
      .scale_i      (scale),
      .weight_zero_i('0),
      .valid_o      (result_valid),
      .data_o       (result)
  );

  booked_fifo #(
      .DataBits(Lanes * 8)
  ) u_results (
      .clk_i,
      .rst_ni,
      .space_o  (result_space),
      .book_i   (issue && tap_last),
      .tag_i    ({instruction_i.target + target_offset + position_target + channel, channels}),
      .deliver_i(result_valid),
      .data_i   (result),
      .valid_o  (write_valid_o),
      .tag_o    ({write_address_o, write_length_o}),
      .data_o   (write_data_o),
      .pop_i    (write_grant_i),
      .empty_o  (results_empty)
  );

  assign read_valid_o = control_valid || window_valid;
  assign read_address_o = stream ? window_address : control_address;
  assign read_length_o = stream ? window_length : control_length;
  assign read_data = read_data_i[Lanes*8-1:0];

  // An add has two taps, one in each operand.
  assign add = instruction_i.op == isa_pkg::VectorAdd;
  assign operand_offset =
      add && tap != 0 ? instruction_i.second_address - instruction_i.source.address : '0;

  always_comb begin
    zero = instruction_i.source_zero[7:0];
    gain = instruction_i.gain;
    if (add && !reduce_q.restart) begin
      zero = instruction_i.second_zero[7:0];
      gain = instruction_i.second_gain;
    end else if (instruction_i.op == isa_pkg::VectorCombine) begin
      gain = 32'd1 << {reduce_q.tap[1:0], 3'b0};
    end
  end

  assign busy_o = busy_q;
  assign done_o = busy_q && !control_busy && results_empty;

  always_ff @(posedge clk_i) begin
    fetch_q  <= {issue, tap == 0, tap_last, tap[5:0]};
    reduce_q <= fetch_q;
    finish_q <= reduce_q.valid && reduce_q.finish;
    if (!rst_ni) busy_q <= 1'b0;
    else if (start_i || done_o) busy_q <= start_i;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (rst_ni && start_i) begin
      starts_when_idle : assert (!busy_q);
    end
  end
`endif

endmodule

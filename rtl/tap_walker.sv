// Walks the taps of a window, row by row, and numbers them from zero.
//
// Timing: one tap a step, shown on the next cycle; it returns to the first after the last.
module tap_walker (
    input logic clk_i,
    input logic rst_ni,

    input isa_pkg::taps_t taps_y_i,
    input isa_pkg::taps_t taps_x_i,

    input  logic        step_i,
    output logic        last_o,
    output logic [31:0] index_o,
    output logic [31:0] y_offset_o,
    output logic [31:0] x_offset_o
);

  logic y_last, x_last;
  logic [31:0] y_index, x_index;

  loop_axis u_y (
      .clk_i,
      .rst_ni,
      .count_i      (taps_y_i.count),
      .source_step_i(taps_y_i.source_step),
      .target_step_i(taps_x_i.count),
      .step_i       (step_i && x_last),
      .last_o       (y_last),
      .source_o     (y_offset_o),
      .target_o     (y_index)
  );

  loop_axis u_x (
      .clk_i,
      .rst_ni,
      .count_i      (taps_x_i.count),
      .source_step_i(taps_x_i.source_step),
      .target_step_i(32'd1),
      .step_i,
      .last_o       (x_last),
      .source_o     (x_offset_o),
      .target_o     (x_index)
  );

  assign last_o  = y_last && x_last;
  assign index_o = y_index + x_index;

endmodule

// Walks an instruction's output positions: images, then rows, then columns.
//
// Timing: one position a step, shown on the next cycle; it returns to the first after the last.
module position_walker (
    input logic clk_i,
    input logic rst_ni,

    input isa_pkg::positions_t positions_i,

    input  logic        step_i,
    output logic        last_o,
    output logic [31:0] image_offset_o,
    output logic [31:0] y_offset_o,
    output logic [31:0] x_offset_o,
    output logic [31:0] target_offset_o
);

  logic image_last, y_last, x_last;
  logic [31:0] image_target, y_target, x_target;

  loop_axis u_image (
      .clk_i,
      .rst_ni,
      .count_i      (positions_i.image.count),
      .source_step_i(positions_i.image.source_step),
      .target_step_i(positions_i.image.target_step),
      .step_i       (step_i && x_last && y_last),
      .last_o       (image_last),
      .source_o     (image_offset_o),
      .target_o     (image_target)
  );

  loop_axis u_y (
      .clk_i,
      .rst_ni,
      .count_i      (positions_i.y.count),
      .source_step_i(positions_i.y.source_step),
      .target_step_i(positions_i.y.target_step),
      .step_i       (step_i && x_last),
      .last_o       (y_last),
      .source_o     (y_offset_o),
      .target_o     (y_target)
  );

  loop_axis u_x (
      .clk_i,
      .rst_ni,
      .count_i      (positions_i.x.count),
      .source_step_i(positions_i.x.source_step),
      .target_step_i(positions_i.x.target_step),
      .step_i,
      .last_o       (x_last),
      .source_o     (x_offset_o),
      .target_o     (x_target)
  );

  assign last_o          = image_last && y_last && x_last;
  assign target_offset_o = image_target + y_target + x_target;

endmodule

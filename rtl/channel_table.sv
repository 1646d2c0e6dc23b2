// Two sets of per-channel constants for the output stage. A set arrives as RecordBytes planes,
// plane n holding byte n of every lane's record. On the way in, the bias takes up the term that
// the input's zero point adds: bias - input_zero x the sum of the channel's weights.
//
// Timing: a set is complete two cycles after its last plane, and `weight_sums_i` is read in the
// cycle between. A selected set stands on the outputs from the next cycle.
module channel_table #(
    parameter int unsigned Lanes = 32
) (
    input logic clk_i,

    input logic               plane_valid_i,
    input logic               plane_set_i,
    input logic [        3:0] plane_i,
    input logic [Lanes*8-1:0] plane_data_i,

    input logic [         7:0] input_zero_i,
    input logic [Lanes*32-1:0] weight_sums_i,

    input  logic                select_valid_i,
    input  logic                select_set_i,
    output logic [Lanes*32-1:0] bias_o,
    output logic [Lanes*32-1:0] scale_o,
    output logic [ Lanes*8-1:0] weight_zero_o
);

  logic [Lanes*8-1:0] planes_q[isa_pkg::RecordBytes];
  logic complete_q, set_q;
  logic [Lanes*32-1:0] bias_d, scale_d, bias_q, scale_q;
  logic [Lanes*8-1:0] weight_zero_q;
  logic [Lanes*32-1:0] bias_sets_q[2], scale_sets_q[2];
  logic [Lanes*8-1:0] weight_zero_sets_q[2];

  always_comb begin
    bias_d  = '0;
    scale_d = '0;
    if (complete_q) begin
      for (int unsigned lane = 0; lane < Lanes; lane++) begin
        for (int unsigned plane = 0; plane < 4; plane++) begin
          bias_d[32*lane+8*plane+:8]  = planes_q[plane][8*lane+:8];
          scale_d[32*lane+8*plane+:8] = planes_q[4+plane][8*lane+:8];
        end
        bias_d[32*lane+:32] = bias_d[32*lane+:32] - 32'(input_zero_i) * weight_sums_i[32*lane+:32];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    complete_q <= plane_valid_i && 32'(plane_i) == isa_pkg::RecordBytes - 1;
    if (plane_valid_i) begin
      planes_q[plane_i] <= plane_data_i;
      set_q             <= plane_set_i;
    end
    if (complete_q) begin
      bias_sets_q[set_q]        <= bias_d;
      scale_sets_q[set_q]       <= scale_d;
      weight_zero_sets_q[set_q] <= planes_q[isa_pkg::RecordBytes-1];
    end
    if (select_valid_i) begin
      bias_q        <= bias_sets_q[select_set_i];
      scale_q       <= scale_sets_q[select_set_i];
      weight_zero_q <= weight_zero_sets_q[select_set_i];
    end
  end

  assign bias_o        = bias_q;
  assign scale_o       = scale_q;
  assign weight_zero_o = weight_zero_q;

endmodule

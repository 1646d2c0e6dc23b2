// One MAC of the baseline array: it passes its input to the right and its sum downwards.
//
// Timing: both come out on the next cycle.
module systolic_cell (
    input logic clk_i,

    input logic              load_i,
    input logic signed [7:0] weight_i,

    input  logic signed [ 7:0] a_i,
    input  logic signed [31:0] p_i,
    output logic signed [ 7:0] a_o,
    output logic signed [31:0] p_o
);

  logic signed [7:0] weight_q;

  always_ff @(posedge clk_i) begin
    if (load_i) weight_q <= weight_i;
    a_o <= a_i;
    p_o <= p_i + a_i * weight_q;
  end

endmodule

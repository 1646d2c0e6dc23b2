// The yardstick for simulation speed: a bare 32 x 32 systolic array written the usual way, with one
// module instance a MAC, and no memory or control around it.
//
// Timing: a row's input reaches column c after c cycles, and a sum takes 32 cycles to the bottom.
module systolic_array #(
    localparam int unsigned Size = 32
) (
    input logic clk_i,

    input logic [  Size-1:0] load_i,     // the rows that take `weights_i`
    input logic [Size*8-1:0] weights_i,

    input  logic [ Size*8-1:0] inputs_i,
    output logic [Size*32-1:0] sums_o
);

  // verilator lint_off UNUSEDSIGNAL
  logic signed [7:0] a[Size][Size+1];  // the last column's input goes nowhere
  // verilator lint_on UNUSEDSIGNAL
  logic signed [31:0] p[Size+1][Size];

  for (genvar edge_index = 0; edge_index < Size; edge_index++) begin : g_edge
    assign a[edge_index][0]          = inputs_i[8*edge_index+:8];
    assign p[0][edge_index]          = '0;
    assign sums_o[32*edge_index+:32] = p[Size][edge_index];
  end

  for (genvar row = 0; row < Size; row++) begin : g_row
    for (genvar col = 0; col < Size; col++) begin : g_col
      systolic_cell u_cell (
          .clk_i,
          .load_i  (load_i[row]),
          .weight_i(weights_i[8*col+:8]),
          .a_i     (a[row][col]),
          .p_i     (p[row][col]),
          .a_o     (a[row][col+1]),
          .p_o     (p[row+1][col])
      );
    end
  end

endmodule

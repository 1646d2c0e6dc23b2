// Passes a rising edge only if `enable_i` was high before it. An ASIC flow puts its library's gating
// cell here. A block that is not clocked also costs the simulator nothing.
//
// The caller gates only edges that would change no register.
module clock_gate (
    input  logic clk_i,
    input  logic enable_i,
    output logic clk_o
);

  logic enable_q;

  always_latch begin
    if (!clk_i) enable_q = enable_i;
  end

  assign clk_o = clk_i && enable_q;

endmodule

// Turns 32-bit sums into bytes. For each lane:
//
//   v = sum + bias - weight_zero x input_sum
//   v = round(v x slope / 2^16), if v is negative
//   y = clamp(round(v x multiplier / 2^shift) + zero, low, high)
//
// Rounding is half to even. A scale holds the multiplier in bits 23:0 and the shift, at most 62,
// above it. With `raw_i`, y is instead byte `raw_byte_i` of the first v.
//
// Timing: one beat a cycle, out two cycles later. It never stalls.
// The caller holds `activation_i` still until the last beat is out.
module output_stage #(
    parameter int unsigned Lanes = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input isa_pkg::activation_t activation_i,

    input logic                valid_i,
    input logic                raw_i,
    input logic [         1:0] raw_byte_i,
    input logic [Lanes*32-1:0] sums_i,
    input logic [        31:0] input_sum_i,
    input logic [Lanes*32-1:0] bias_i,
    input logic [Lanes*32-1:0] scale_i,
    input logic [ Lanes*8-1:0] weight_zero_i,

    output logic               valid_o,
    output logic [Lanes*8-1:0] data_o
);

  logic [Lanes*32-1:0] values_d, values_q, scale_q;
  logic [Lanes*8-1:0] data_d, data_q;
  logic valid_q, raw_q, out_valid_q;
  logic [1:0] raw_byte_q;
  logic [31:0] value;
  logic signed [63:0] leaked, product, rounded;
  logic [5:0] shift;

  always_comb begin
    values_d = '0;
    value    = '0;
    leaked   = '0;
    if (valid_i) begin
      for (int unsigned lane = 0; lane < Lanes; lane++) begin
        value = sums_i[32*lane+:32] + bias_i[32*lane+:32] -
            32'(weight_zero_i[8*lane+:8]) * input_sum_i;
        leaked = {{32{value[31]}}, value} * 64'(activation_i.slope);
        leaked = leaked + 64'h7fff + 64'(leaked[16]);
        values_d[32*lane+:32] = value[31] && !raw_i ? leaked[47:16] : value;
      end
    end
  end

  always_comb begin
    data_d  = '0;
    shift   = '0;
    product = '0;
    rounded = '0;
    if (valid_q) begin
      for (int unsigned lane = 0; lane < Lanes; lane++) begin
        shift = scale_q[32*lane+24+:6];
        product = {{32{values_q[32*lane+31]}}, values_q[32*lane+:32]} * 64'(scale_q[32*lane+:24]);
        // Doubling first makes one formula serve a shift of zero too.
        rounded = (product << 1) + (64'd1 << shift) - 64'd1 + 64'(product[shift]);
        rounded = rounded >>> (shift + 6'd1);
        rounded = rounded + 64'(activation_i.zero);
        if (raw_q) data_d[8*lane+:8] = values_q[32*lane+8*raw_byte_q+:8];
        else if (rounded[63] || rounded < 64'(activation_i.low)) begin
          data_d[8*lane+:8] = activation_i.low[7:0];
        end else if (rounded > 64'(activation_i.high)) data_d[8*lane+:8] = activation_i.high[7:0];
        else data_d[8*lane+:8] = rounded[7:0];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    valid_q     <= rst_ni && valid_i;
    out_valid_q <= rst_ni && valid_q;
    if (valid_i) begin
      values_q   <= values_d;
      scale_q    <= scale_i;
      raw_q      <= raw_i;
      raw_byte_q <= raw_byte_i;
    end
    if (valid_q) data_q <= data_d;
  end

  assign valid_o = out_valid_q;
  assign data_o  = data_q;

`ifndef SYNTHESIS
  clamp_is_a_byte_range :
  assert property (@(posedge clk_i) rst_ni && valid_i |->
      activation_i.low <= activation_i.high && activation_i.high < 256);
`endif

endmodule

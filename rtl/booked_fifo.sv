// A queue for the end of a pipeline that cannot stall. The producer books a place, with the tag
// that is known at issue, and delivers the data any number of cycles later, in the same order.
//
// Timing: data shows at the head on the cycle after delivery. A place is free again on the cycle
// after it is popped.
// The caller books only when there is space, and pops only a valid head.
module booked_fifo #(
    parameter int unsigned TagBits  = 64,
    parameter int unsigned DataBits = 256,
    parameter int unsigned Depth    = 8
) (
    input logic clk_i,
    input logic rst_ni,

    output logic               space_o,
    input  logic               book_i,
    input  logic [TagBits-1:0] tag_i,

    input logic                deliver_i,
    input logic [DataBits-1:0] data_i,

    output logic                valid_o,
    output logic [ TagBits-1:0] tag_o,
    output logic [DataBits-1:0] data_o,
    input  logic                pop_i,

    output logic empty_o  // nothing booked
);

  localparam int unsigned Bits = $clog2(Depth);

  if (Depth < 2 || Depth != 1 << Bits) begin : g_bad_depth
    $error("booked_fifo needs a Depth that is a power of two");
  end

  logic [TagBits-1:0] tags_q[Depth];
  logic [DataBits-1:0] data_q[Depth];
  logic [Bits:0] booked_q, delivered_q, popped_q;

  assign space_o = booked_q - popped_q != (Bits + 1)'(Depth);
  assign valid_o = delivered_q != popped_q;
  assign empty_o = booked_q == popped_q;
  assign tag_o   = tags_q[popped_q[Bits-1:0]];
  assign data_o  = data_q[popped_q[Bits-1:0]];

  always_ff @(posedge clk_i) begin
    if (book_i) tags_q[booked_q[Bits-1:0]] <= tag_i;
    if (deliver_i) data_q[delivered_q[Bits-1:0]] <= data_i;
    if (!rst_ni) begin
      booked_q    <= '0;
      delivered_q <= '0;
      popped_q    <= '0;
    end else begin
      if (book_i) booked_q <= booked_q + 1'b1;
      if (deliver_i) delivered_q <= delivered_q + 1'b1;
      if (pop_i) popped_q <= popped_q + 1'b1;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (rst_ni && book_i) begin
      books_with_space : assert (space_o);
    end
    if (rst_ni && deliver_i) begin
      delivers_what_was_booked : assert (delivered_q != booked_q);
    end
    if (rst_ni && pop_i) begin
      pops_a_valid_head : assert (valid_o);
    end
  end
`endif

endmodule

// Runs receive or load instructions. Starting one opens a slot for its range of SRAM, and slots
// are numbered in turn. Beats name their slot and fill it from the front, so several transfers
// can be under way at once. They retire in order.
//
// Timing: one beat a cycle, written on the next. `retire_o` comes on the cycle after the last
// write. `active_o` is low when only a new beat or a start can change anything.
// The caller starts only when `ready_o`, and sends each open slot exactly its bytes.
module inbound_dma #(
    parameter int unsigned WordBytes = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic [31:0] address_i,
    input  logic [31:0] bytes_i,
    output logic        ready_o,
    input  logic        start_i,
    output logic        retire_o,
    output logic        active_o,

    input  logic                                     in_valid_i,
    input  logic [$clog2(isa_pkg::InboundSlots)-1:0] in_slot_i,
    input  logic [                             31:0] in_length_i,
    input  logic [                  WordBytes*8-1:0] in_data_i,
    output logic                                     in_ready_o,

    output logic                   write_valid_o,
    output logic [           31:0] write_address_o,
    output logic [           31:0] write_length_o,
    output logic [WordBytes*8-1:0] write_data_o,
    input  logic                   write_grant_i
);

  localparam int unsigned Bits = $clog2(isa_pkg::InboundSlots);

  logic [31:0] next_q[isa_pkg::InboundSlots], end_q[isa_pkg::InboundSlots];
  logic [Bits:0] opened_q, retired_q;
  logic [Bits-1:0] slot_q, oldest;

  assign oldest          = retired_q[Bits-1:0];
  assign ready_o         = opened_q - retired_q != (Bits + 1)'(isa_pkg::InboundSlots);
  assign retire_o        = opened_q != retired_q && next_q[oldest] == end_q[oldest];
  assign active_o        = write_valid_o || retire_o;
  assign in_ready_o      = !write_valid_o || write_grant_i;
  assign write_address_o = next_q[slot_q];

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      slot_q         <= in_slot_i;
      write_length_o <= in_length_i;
      write_data_o   <= in_data_i;
    end
    if (write_grant_i) next_q[slot_q] <= write_address_o + write_length_o;
    if (start_i) begin
      next_q[opened_q[Bits-1:0]] <= address_i;
      end_q[opened_q[Bits-1:0]]  <= address_i + bytes_i;
    end

    if (!rst_ni) begin
      write_valid_o <= 1'b0;
      opened_q      <= '0;
      retired_q     <= '0;
    end else begin
      if (in_ready_o) write_valid_o <= in_valid_i;
      if (start_i) opened_q <= opened_q + 1'b1;
      if (retire_o) retired_q <= retired_q + 1'b1;
    end
  end

`ifndef SYNTHESIS
  logic [31:0] slot_end;
  assign slot_end = end_q[slot_q];

  always_ff @(posedge clk_i) begin
    if (rst_ni && start_i) begin
      starts_when_ready : assert (ready_o);
    end
    if (rst_ni && write_valid_o) begin
      beat_fits_an_open_slot : assert ({1'b0, slot_q - oldest} < opened_q - retired_q &&
            write_address_o + write_length_o <= slot_end);
    end
  end
`endif

endmodule

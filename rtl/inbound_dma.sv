// Runs receive or load instructions. Starting one opens a slot for its range of SRAM, and slots
// are numbered in turn. Beats name their slot and fill it from the front, run by run, so several
// transfers can be under way at once. They retire in order.
//
// Timing: one beat a cycle, written on the next. `retire_o` comes on the cycle after the last
// write. `active_o` is low when only a new beat or a start can change anything.
// The caller starts only when `ready_o`, and sends each open slot exactly its bytes, in beats that
// do not cross the end of a run.
module inbound_dma #(
    parameter int unsigned WordBytes = 32
) (
    input logic clk_i,
    input logic rst_ni,

    input  isa_pkg::range_t range_i,
    output logic            ready_o,
    input  logic            start_i,
    output logic            retire_o,
    output logic            active_o,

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

  localparam int unsigned Slots = isa_pkg::InboundSlots, Bits = $clog2(Slots);

  logic [31:0] next_q[Slots], run_end_q[Slots], left_q[Slots], gap_q[Slots], pitch_q[Slots];
  logic [Bits:0] opened_q, retired_q;
  logic [Bits-1:0] slot_q, oldest, vacant;
  logic [31:0] write_end;

  assign oldest          = retired_q[Bits-1:0];
  assign vacant          = opened_q[Bits-1:0];
  assign ready_o         = opened_q - retired_q != (Bits + 1)'(Slots);
  assign retire_o        = opened_q != retired_q && left_q[oldest] == 0;
  assign active_o        = write_valid_o || retire_o;
  assign in_ready_o      = !write_valid_o || write_grant_i;
  assign write_address_o = next_q[slot_q];
  assign write_end       = write_address_o + write_length_o;

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      slot_q         <= in_slot_i;
      write_length_o <= in_length_i;
      write_data_o   <= in_data_i;
    end
    if (write_grant_i) begin
      left_q[slot_q] <= left_q[slot_q] - write_length_o;
      if (write_end == run_end_q[slot_q]) begin
        next_q[slot_q]    <= write_end + gap_q[slot_q];
        run_end_q[slot_q] <= write_end + pitch_q[slot_q];
      end else begin
        next_q[slot_q] <= write_end;
      end
    end
    if (start_i) begin
      next_q[vacant]    <= range_i.address;
      run_end_q[vacant] <= range_i.address + range_i.run;
      left_q[vacant]    <= range_i.bytes;
      gap_q[vacant]     <= range_i.pitch - range_i.run;
      pitch_q[vacant]   <= range_i.pitch;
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
  logic [31:0] slot_left, run_end;
  assign slot_left = left_q[slot_q];
  assign run_end   = run_end_q[slot_q];

  always_ff @(posedge clk_i) begin
    if (rst_ni && start_i) begin
      starts_when_ready : assert (ready_o);
      has_whole_runs : assert (range_i.run != 0 && range_i.bytes % range_i.run == 0);
    end
    if (rst_ni && write_valid_o) begin
      beat_fits_an_open_slot : assert ({1'b0, slot_q - oldest} < opened_q - retired_q &&
            write_length_o <= slot_left);
      beat_stays_in_its_run : assert (write_end <= run_end);
    end
  end
`endif

endmodule

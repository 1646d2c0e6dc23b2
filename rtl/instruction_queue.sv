// Holds the instruction at the head of one queue, and starts it once its waits are met. The waits
// are the instruction's top bits. Counts are compared modulo 2^32.
//
// Timing: an instruction can start on the cycle after it is taken, and on the cycle after the
// retirement that it waits for. The next is taken on the cycle after `release_i`.
module instruction_queue #(
    parameter int unsigned Bits = 256
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic            valid_i,
    input  logic [Bits-1:0] instruction_i,
    output logic            ready_o,

    input logic [isa_pkg::Queues*32-1:0] retired_i,
    input logic [   isa_pkg::Queues-1:0] retire_i,

    output logic [Bits-1:0] instruction_o,
    input  logic            unit_ready_i,
    output logic            start_o,
    input  logic            release_i
);

  localparam int unsigned WaitsLsb = Bits - isa_pkg::Queues * 32;

  logic held_q, waiting_q, met_q;
  logic [Bits-1:0] instruction_q;

  function automatic logic met(input logic [isa_pkg::Queues*32-1:0] waits);
    met = 1'b1;
    for (int unsigned queue = 0; queue < isa_pkg::Queues; queue++) begin
      if (retired_i[32*queue+:32] + 32'(retire_i[queue]) - waits[32*queue+:32] >= 32'h8000_0000) begin
        met = 1'b0;
      end
    end
  endfunction

  assign start_o       = waiting_q && met_q && unit_ready_i;
  assign ready_o       = !held_q;
  assign instruction_o = instruction_q;

  always_ff @(posedge clk_i) begin
    if (valid_i && ready_o) begin
      instruction_q <= instruction_i;
      met_q         <= met(instruction_i[Bits-1:WaitsLsb]);
    end else if (retire_i != '0) begin
      met_q <= met(instruction_q[Bits-1:WaitsLsb]);
    end

    if (!rst_ni) begin
      held_q    <= 1'b0;
      waiting_q <= 1'b0;
    end else if (valid_i && ready_o) begin
      held_q    <= 1'b1;
      waiting_q <= 1'b1;
    end else begin
      if (start_o) waiting_q <= 1'b0;
      if (release_i) held_q <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (rst_ni && release_i) begin
      releases_what_has_started : assert (held_q && (start_o || !waiting_q));
    end
  end
`endif

endmodule

// The six instruction queues, and the semaphores that order them: each queue counts the
// instructions it has retired, and any instruction can wait for any of those counts.
// Vectors of Queues bits, and the four transfer instructions, are in the order of isa_pkg.
//
// Timing: as instruction_queue. Queues run independently, and all may start in one cycle.
module sequencer (
    input logic clk_i,
    input logic rst_ni,

    input  logic             [             isa_pkg::Queues-1:0] valid_i,
    output logic             [             isa_pkg::Queues-1:0] ready_o,
    input  isa_pkg::matrix_t                                    matrix_i,
    input  isa_pkg::vector_t                                    vector_i,
    input  logic             [4*(isa_pkg::Queues + 4) * 32-1:0] transfers_i,

    output isa_pkg::matrix_t                       matrix_o,
    output isa_pkg::vector_t                       vector_o,
    output logic             [         4*4*32-1:0] ranges_o,
    input  logic             [isa_pkg::Queues-1:0] unit_ready_i,
    output logic             [isa_pkg::Queues-1:0] start_o,
    input  logic             [isa_pkg::Queues-1:0] release_i,
    input  logic             [isa_pkg::Queues-1:0] retire_i
);

  localparam int unsigned WaitsBits = isa_pkg::Queues * 32, RangeBits = 4 * 32;
  localparam int unsigned TransferBits = WaitsBits + RangeBits;

  logic [isa_pkg::Queues*32-1:0] retired;

  for (genvar queue = 0; queue < isa_pkg::Queues; queue++) begin : g_semaphore
    logic [31:0] count_q;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) count_q <= '0;
      else if (retire_i[queue]) count_q <= count_q + 1;
    end

    assign retired[32*queue+:32] = count_q;
  end

  instruction_queue #(
      .Bits($bits(matrix_i))
  ) u_matrix (
      .clk_i,
      .rst_ni,
      .valid_i      (valid_i[isa_pkg::MatrixQueue]),
      .instruction_i(matrix_i),
      .ready_o      (ready_o[isa_pkg::MatrixQueue]),
      .retired_i    (retired),
      .retire_i,
      .instruction_o(matrix_o),
      .unit_ready_i (unit_ready_i[isa_pkg::MatrixQueue]),
      .start_o      (start_o[isa_pkg::MatrixQueue]),
      .release_i    (release_i[isa_pkg::MatrixQueue])
  );

  instruction_queue #(
      .Bits($bits(vector_i))
  ) u_vector (
      .clk_i,
      .rst_ni,
      .valid_i      (valid_i[isa_pkg::VectorQueue]),
      .instruction_i(vector_i),
      .ready_o      (ready_o[isa_pkg::VectorQueue]),
      .retired_i    (retired),
      .retire_i,
      .instruction_o(vector_o),
      .unit_ready_i (unit_ready_i[isa_pkg::VectorQueue]),
      .start_o      (start_o[isa_pkg::VectorQueue]),
      .release_i    (release_i[isa_pkg::VectorQueue])
  );

  for (genvar index = 0; index < 4; index++) begin : g_transfer
    localparam int unsigned Queue = isa_pkg::SendQueue + index;

    logic [WaitsBits-1:0] unused_waits;

    instruction_queue #(
        .Bits(TransferBits)
    ) u_queue (
        .clk_i,
        .rst_ni,
        .valid_i      (valid_i[Queue]),
        .instruction_i(transfers_i[TransferBits*index+:TransferBits]),
        .ready_o      (ready_o[Queue]),
        .retired_i    (retired),
        .retire_i,
        .instruction_o({unused_waits, ranges_o[RangeBits*index+:RangeBits]}),
        .unit_ready_i (unit_ready_i[Queue]),
        .start_o      (start_o[Queue]),
        .release_i    (release_i[Queue])
    );
  end

endmodule

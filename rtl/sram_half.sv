// The even or the odd words of every bank: one memory a bank, each with a read port and a masked
// write port, and the crossbar that joins them to the SRAM's ports.
//
// Timing: a read returns on the next cycle, with the data from before any write in its own cycle.
// The caller has arbitrated: each enabled memory names the one port that owns it.
module sram_half #(
    parameter int unsigned Banks      = 8,
    parameter int unsigned BankRows   = 64,
    parameter int unsigned WordBytes  = 32,
    parameter int unsigned ReadPorts  = 2,
    parameter int unsigned WritePorts = 2
) (
    input logic clk_i,

    input  logic [                Banks-1:0] read_enable_i,
    input  logic [              Banks*8-1:0] read_owner_i,
    input  logic [            ReadPorts-1:0] read_grant_i,
    input  logic [         ReadPorts*32-1:0] read_bank_i,
    input  logic [         ReadPorts*32-1:0] read_row_i,
    output logic [ReadPorts*WordBytes*8-1:0] read_data_o,

    input logic [                 Banks-1:0] write_enable_i,
    input logic [               Banks*8-1:0] write_owner_i,
    input logic [         WritePorts*32-1:0] write_row_i,
    input logic [WritePorts*WordBytes*8-1:0] write_data_i,
    input logic [WritePorts*WordBytes*8-1:0] write_mask_i
);

  localparam int unsigned Width = WordBytes * 8;
  localparam int unsigned RowBits = BankRows > 1 ? $clog2(BankRows) : 1;
  localparam int unsigned BankBits = Banks > 1 ? $clog2(Banks) : 1;

  logic [Width-1:0] words_q[Banks];
  logic [Width-1:0] write_data[WritePorts], write_mask[WritePorts];

  for (genvar port = 0; port < WritePorts; port++) begin : g_write
    assign write_data[port] = write_data_i[Width*port+:Width];
    assign write_mask[port] = write_mask_i[Width*port+:Width];
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    localparam int unsigned PortBits = WritePorts > 1 ? $clog2(WritePorts) : 1;

    logic [Width-1:0] memory_q[BankRows];
    logic [RowBits-1:0] read_row, write_row;
    logic [PortBits-1:0] writer;

    assign writer    = write_owner_i[8*bank+:PortBits];
    assign read_row  = read_row_i[32*read_owner_i[8*bank+:8]+:RowBits];
    assign write_row = write_row_i[32*write_owner_i[8*bank+:8]+:RowBits];

    always_ff @(posedge clk_i) begin
      if (read_enable_i[bank]) words_q[bank] <= memory_q[read_row];
      if (write_enable_i[bank]) begin
        memory_q[write_row] <= memory_q[write_row] & ~write_mask[writer] |
            write_data[writer] & write_mask[writer];
      end
    end
  end

  for (genvar port = 0; port < ReadPorts; port++) begin : g_read
    logic [BankBits-1:0] bank_q;

    always_ff @(posedge clk_i) begin
      if (read_grant_i[port]) bank_q <= BankBits'(read_bank_i[32*port+:32]);
    end

    assign read_data_o[Width*port+:Width] = words_q[bank_q];
  end

endmodule

// A banked, byte-addressed SRAM. A port moves 1 to WordBytes bytes at any alignment, lowest address
// in the lowest bits. Each bank serves one read and one write a cycle, to the lowest-numbered port
// that asks.
//
// It is built with BankRows rows of two words a bank, of which the first `bank_rows_i` are in use,
// so one build serves every smaller size.
//
// Timing: a grant comes in the cycle of the request. Read data is valid on the next cycle only, and
// its bytes past the length are undefined. A write is seen by reads from the next cycle on.
// The caller stays within the rows in use.
module sram #(
    parameter int unsigned Banks      = 8,
    parameter int unsigned BankRows   = 64,
    parameter int unsigned WordBytes  = 32,
    parameter int unsigned ReadPorts  = 2,
    parameter int unsigned WritePorts = 2
) (
    input logic clk_i,

    input logic [31:0] bank_rows_i,

    input  logic [            ReadPorts-1:0] read_valid_i,
    input  logic [         ReadPorts*32-1:0] read_address_i,
    input  logic [         ReadPorts*32-1:0] read_length_i,
    output logic [            ReadPorts-1:0] read_grant_o,
    output logic [ReadPorts*WordBytes*8-1:0] read_data_o,

    input  logic [            WritePorts-1:0] write_valid_i,
    input  logic [         WritePorts*32-1:0] write_address_i,
    input  logic [         WritePorts*32-1:0] write_length_i,
    input  logic [WritePorts*WordBytes*8-1:0] write_data_i,
    output logic [            WritePorts-1:0] write_grant_o
);

  localparam int unsigned Width = WordBytes * 8;
  localparam int unsigned WordBits = $clog2(WordBytes);

  if (WordBytes < 4 || WordBytes != 1 << WordBits) begin : g_bad_word
    $error("sram needs a WordBytes that is a power of two, and at least 4");
  end

  logic [ReadPorts*32-1:0] read_even_bank, read_even_row, read_odd_bank, read_odd_row;
  logic [WritePorts*32-1:0] unused_even_bank, write_even_row, unused_odd_bank, write_odd_row;
  logic [Banks-1:0] read_even_enable, read_odd_enable, write_even_enable, write_odd_enable;
  logic [Banks*8-1:0] read_owner, write_owner;
  logic [ReadPorts*Width-1:0] read_even, read_odd;
  logic [WritePorts*Width-1:0] write_even, write_odd, mask_even, mask_odd;

  bank_arbiter #(
      .Ports(ReadPorts),
      .Banks(Banks),
      .WordBytes(WordBytes)
  ) u_read_arbiter (
      .bank_rows_i,
      .valid_i      (read_valid_i),
      .address_i    (read_address_i),
      .length_i     (read_length_i),
      .grant_o      (read_grant_o),
      .even_bank_o  (read_even_bank),
      .even_row_o   (read_even_row),
      .odd_bank_o   (read_odd_bank),
      .odd_row_o    (read_odd_row),
      .even_enable_o(read_even_enable),
      .odd_enable_o (read_odd_enable),
      .owner_o      (read_owner)
  );

  bank_arbiter #(
      .Ports(WritePorts),
      .Banks(Banks),
      .WordBytes(WordBytes)
  ) u_write_arbiter (
      .bank_rows_i,
      .valid_i      (write_valid_i),
      .address_i    (write_address_i),
      .length_i     (write_length_i),
      .grant_o      (write_grant_o),
      .even_bank_o  (unused_even_bank),
      .even_row_o   (write_even_row),
      .odd_bank_o   (unused_odd_bank),
      .odd_row_o    (write_odd_row),
      .even_enable_o(write_even_enable),
      .odd_enable_o (write_odd_enable),
      .owner_o      (write_owner)
  );

  sram_half #(
      .Banks(Banks),
      .BankRows(BankRows),
      .WordBytes(WordBytes),
      .ReadPorts(ReadPorts),
      .WritePorts(WritePorts)
  ) u_even (
      .clk_i,
      .read_enable_i (read_even_enable),
      .read_owner_i  (read_owner),
      .read_grant_i  (read_grant_o),
      .read_bank_i   (read_even_bank),
      .read_row_i    (read_even_row),
      .read_data_o   (read_even),
      .write_enable_i(write_even_enable),
      .write_owner_i (write_owner),
      .write_row_i   (write_even_row),
      .write_data_i  (write_even),
      .write_mask_i  (mask_even)
  );

  sram_half #(
      .Banks(Banks),
      .BankRows(BankRows),
      .WordBytes(WordBytes),
      .ReadPorts(ReadPorts),
      .WritePorts(WritePorts)
  ) u_odd (
      .clk_i,
      .read_enable_i (read_odd_enable),
      .read_owner_i  (read_owner),
      .read_grant_i  (read_grant_o),
      .read_bank_i   (read_odd_bank),
      .read_row_i    (read_odd_row),
      .read_data_o   (read_odd),
      .write_enable_i(write_odd_enable),
      .write_owner_i (write_owner),
      .write_row_i   (write_odd_row),
      .write_data_i  (write_odd),
      .write_mask_i  (mask_odd)
  );

  for (genvar port = 0; port < ReadPorts; port++) begin : g_read
    logic valid_q, odd_first_q;
    logic [WordBits-1:0] skip_q;
    logic [Width-1:0] even, odd, data;

    always_ff @(posedge clk_i) begin
      valid_q <= read_grant_o[port];
      if (read_grant_o[port]) {odd_first_q, skip_q} <= read_address_i[32*port+:WordBits+1];
    end

    assign even = read_even[Width*port+:Width];
    assign odd  = read_odd[Width*port+:Width];

    always_comb begin
      if (!valid_q) data = '0;
      else if (skip_q == '0) data = odd_first_q ? odd : even;
      else data = Width'((odd_first_q ? {even, odd} : {odd, even}) >> {skip_q, 3'b0});
    end

    assign read_data_o[Width*port+:Width] = data;
  end

  for (genvar port = 0; port < WritePorts; port++) begin : g_write
    logic odd_first;
    logic [WordBits-1:0] skip;
    logic [2*Width-1:0] data, mask;

    assign {odd_first, skip} = write_address_i[32*port+:WordBits+1];

    always_comb begin
      data = '0;
      mask = '0;
      if (write_valid_i[port]) begin
        data = (2 * Width)'(write_data_i[Width*port+:Width]) << {skip, 3'b0};
        mask = ~(~mask << 8 * write_length_i[32*port+:32]) << {skip, 3'b0};
        if (odd_first) begin
          data = {data[0+:Width], data[Width+:Width]};
          mask = {mask[0+:Width], mask[Width+:Width]};
        end
      end
    end

    assign {write_odd[Width*port+:Width], write_even[Width*port+:Width]} = data;
    assign {mask_odd[Width*port+:Width], mask_even[Width*port+:Width]}   = mask;
  end

`ifndef SYNTHESIS
  logic [31:0] size;
  assign size = bank_rows_i * Banks * 2 * WordBytes;

  for (genvar port = 0; port < ReadPorts; port++) begin : g_read_contract
    in_range :
    assert property (@(posedge clk_i) read_valid_i[port] |->
        read_length_i[32*port+:32] - 1 < WordBytes &&
        read_address_i[32*port+:32] <= size - read_length_i[32*port+:32]);
  end
  for (genvar port = 0; port < WritePorts; port++) begin : g_write_contract
    in_range :
    assert property (@(posedge clk_i) write_valid_i[port] |->
        write_length_i[32*port+:32] - 1 < WordBytes &&
        write_address_i[32*port+:32] <= size - write_length_i[32*port+:32]);
  end
`endif

endmodule

// Decides which ports reach their banks this cycle. Banks are contiguous address ranges; an access
// that crosses a boundary needs both. The lowest-numbered port wins.
//
// A row of a bank is an even word and an odd word, held in separate memories, so any WordBytes
// consecutive bytes lie in one word of each. For every memory the arbiter names the owning port,
// and for every port the bank and row of its even and its odd word.
//
// Timing: combinational.
module bank_arbiter #(
    parameter int unsigned Ports     = 4,
    parameter int unsigned Banks     = 8,
    parameter int unsigned WordBytes = 32
) (
    input logic [31:0] bank_rows_i,

    input  logic [   Ports-1:0] valid_i,
    input  logic [Ports*32-1:0] address_i,
    input  logic [Ports*32-1:0] length_i,
    output logic [   Ports-1:0] grant_o,

    output logic [Ports*32-1:0] even_bank_o,
    output logic [Ports*32-1:0] even_row_o,
    output logic [Ports*32-1:0] odd_bank_o,
    output logic [Ports*32-1:0] odd_row_o,

    output logic [  Banks-1:0] even_enable_o,
    output logic [  Banks-1:0] odd_enable_o,
    output logic [Banks*8-1:0] owner_o
);

  localparam int unsigned WordBits = $clog2(WordBytes);

  logic [31:0] first_word, last_word, first_bank, first_row, last_bank, last_row;
  logic [Banks-1:0] wanted, taken;

  always_comb begin
    {first_word, last_word} = '0;
    {first_bank, first_row} = '0;
    {last_bank, last_row}   = '0;
    wanted                  = '0;
    taken                   = '0;
    grant_o                 = '0;
    even_bank_o             = '0;
    even_row_o              = '0;
    odd_bank_o              = '0;
    odd_row_o               = '0;
    even_enable_o           = '0;
    odd_enable_o            = '0;
    owner_o                 = '0;

    for (int unsigned port = 0; port < Ports; port++) begin
      if (valid_i[port]) begin
        first_word = address_i[32*port+:32] >> WordBits;
        last_word  = (address_i[32*port+:32] + length_i[32*port+:32] - 1) >> WordBits;

        first_bank = '0;
        for (int unsigned bank = 1; bank < Banks; bank++) begin
          first_bank = first_bank + 32'(first_word >> 1 >= bank * bank_rows_i);
        end
        first_row = (first_word >> 1) - first_bank * bank_rows_i;
        last_bank = first_bank;
        last_row  = first_row + (last_word >> 1) - (first_word >> 1);
        if (last_row == bank_rows_i) begin
          last_bank = first_bank + 1;
          last_row  = '0;
        end

        wanted = Banks'(1) << first_bank | Banks'(1) << last_bank;
        if ((wanted & taken) == '0) begin
          grant_o[port]            = 1'b1;
          taken                    = taken | wanted;
          owner_o[8*first_bank+:8] = 8'(port);
          owner_o[8*last_bank+:8]  = 8'(port);
          // If the access has two rows, its odd word is in the first and its even word in the last.
          odd_bank_o[32*port+:32]  = first_bank;
          odd_row_o[32*port+:32]   = first_row;
          even_bank_o[32*port+:32] = last_bank;
          even_row_o[32*port+:32]  = last_row;
          if (first_word[0] || last_word[0]) odd_enable_o = odd_enable_o | Banks'(1) << first_bank;
          if (!first_word[0] || !last_word[0]) begin
            even_enable_o = even_enable_o | Banks'(1) << last_bank;
          end
        end
      end
    end
  end

endmodule

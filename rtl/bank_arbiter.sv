// Decides which ports reach their banks this cycle. Banks are contiguous address ranges; an access
// that crosses a boundary needs both. The lowest-numbered port wins.
//
// A row of a bank is an even word and an odd word, held in separate memories, so any WordBytes
// consecutive bytes lie in one word of each. For every memory the arbiter names the owning port,
// and for every port the place of its even and its odd word: the bank in the top byte, and the row.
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
    output logic [Ports*32-1:0] even_place_o,
    output logic [Ports*32-1:0] odd_place_o,

    output logic [  Banks-1:0] even_enable_o,
    output logic [  Banks-1:0] odd_enable_o,
    output logic [Banks*4-1:0] owner_o
);

  localparam int unsigned WordBits = $clog2(WordBytes);

  // Long division, one bit of the bank's number a step.
  function automatic logic [31:0] place_of(input logic [31:0] row);
    logic [31:0] rest, bank;
    rest = row;
    bank = '0;
    for (int unsigned step = $clog2(Banks); step > 0; step--) begin
      bank = bank << 1 | 32'(rest >= bank_rows_i << (step - 1));
      if (bank[0]) rest = rest - (bank_rows_i << (step - 1));
    end
    place_of = bank << 24 | rest;
  endfunction

  for (genvar port = 0; port < Ports; port++) begin : g_port
    logic [31:0] first_word, last_word, odd_place, even_place;
    logic [Banks-1:0] odd_bank, even_bank;
    logic grant;
    // What this port and those before it have claimed.
    logic [Banks-1:0] odds_before, evens_before, odds, evens;
    logic [Banks*4-1:0] owners_before, owners;

    if (port == 0) begin : g_first
      assign odds_before   = '0;
      assign evens_before  = '0;
      assign owners_before = '0;
    end else begin : g_next
      assign odds_before   = g_port[port-1].odds;
      assign evens_before  = g_port[port-1].evens;
      assign owners_before = g_port[port-1].owners;
    end

    always_comb begin
      first_word = '0;
      last_word  = '0;
      odd_place  = '0;
      even_place = '0;
      odd_bank   = '0;
      even_bank  = '0;
      grant      = 1'b0;
      odds       = odds_before;
      evens      = evens_before;
      owners     = owners_before;
      if (valid_i[port]) begin
        // If the access has two rows, its odd word is in the first and its even word in the last.
        first_word = address_i[32*port+:32] >> WordBits;
        last_word  = (address_i[32*port+:32] + length_i[32*port+:32] - 1) >> WordBits;
        odd_place  = place_of(first_word >> 1);
        even_place = odd_place + (last_word >> 1) - (first_word >> 1);
        if (32'(even_place[23:0]) == bank_rows_i) even_place = {odd_place[31:24] + 8'd1, 24'd0};

        odd_bank  = Banks'(first_word[0] || last_word[0]) << odd_place[31:24];
        even_bank = Banks'(!first_word[0] || !last_word[0]) << even_place[31:24];
        grant     = ((odd_bank | even_bank) & (odds | evens)) == '0;
        if (grant) begin
          odds = odds | odd_bank;
          evens = evens | even_bank;
          owners = owners | (Banks * 4)'(port) << 4 * odd_place[31:24] |
              (Banks * 4)'(port) << 4 * even_place[31:24];
        end
      end
    end

    assign grant_o[port]             = grant;
    assign odd_place_o[32*port+:32]  = odd_place;
    assign even_place_o[32*port+:32] = even_place;
  end

  assign odd_enable_o  = g_port[Ports-1].odds;
  assign even_enable_o = g_port[Ports-1].evens;
  assign owner_o       = g_port[Ports-1].owners;

endmodule

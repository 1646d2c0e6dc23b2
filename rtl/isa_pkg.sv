// The instruction set. This is the one definition of the encoding: the build generates the host's
// structs from it (cmake/Isa.cmake), so keep to one field or constant a line. Every field is a
// 32-bit word, and addresses, steps and limits are in bytes. docs/instruction-set.md has the rules.
package isa_pkg;
  // verilator lint_off UNUSEDPARAM

  typedef logic [31:0] word_t;

  // The queues. Each runs its instructions in order, and counts those it has retired.
  localparam word_t MatrixQueue = 0;
  localparam word_t VectorQueue = 1;
  localparam word_t SendQueue = 2;
  localparam word_t ReceiveQueue = 3;
  localparam word_t LoadQueue = 4;
  localparam word_t StoreQueue = 5;
  localparam word_t Queues = 6;

  // What the vector unit does with the taps of a window.
  localparam word_t VectorSum = 0;
  localparam word_t VectorMax = 1;
  localparam word_t VectorAdd = 2;
  localparam word_t VectorDepthwise = 3;
  localparam word_t VectorCombine = 4;
  localparam word_t VectorLookup = 5;

  // Which address of a vector instruction is moved by a word read from SRAM.
  localparam word_t IndirectNone = 0;
  localparam word_t IndirectSource = 1;
  localparam word_t IndirectTarget = 2;

  // A channel record is a bias (4 bytes), a multiplier (3), a shift and the weights' zero point.
  localparam word_t RecordBytes = 9;
  localparam word_t DepthwiseTaps = 64;
  localparam word_t InboundSlots = 8;

  // An instruction starts once each queue has retired this many.
  typedef struct packed {
    word_t stores;
    word_t loads;
    word_t receives;
    word_t sends;
    word_t vectors;
    word_t matrices;
  } waits_t;

  typedef struct packed {
    word_t count;
    word_t source_step;
    word_t target_step;
  } axis_t;

  typedef struct packed {
    word_t count;
    word_t source_step;
  } taps_t;

  // The output positions, outermost first.
  typedef struct packed {
    axis_t image;
    axis_t y;
    axis_t x;
  } positions_t;

  // The input. A byte whose offset lies outside [0, limit) on either axis is padding.
  typedef struct packed {
    word_t address;
    word_t y_origin;
    word_t y_limit;
    word_t x_origin;
    word_t x_limit;
    word_t ring_end;
    word_t ring_size;
  } source_t;

  // What follows requantisation. `slope` scales negative sums, in units of 2^-16.
  typedef struct packed {
    word_t slope;
    word_t zero;
    word_t low;
    word_t high;
  } activation_t;

  typedef struct packed {
    waits_t waits;
    positions_t positions;
    taps_t taps_y;
    taps_t taps_x;
    source_t source;
    word_t source_zero;
    word_t run;
    axis_t groups;
    word_t channels;
    word_t weights;
    word_t weight_pitch;
    word_t weight_block_step;
    word_t records;
    word_t resume;
    word_t hold;
    word_t raw;
    activation_t activation;
    word_t target;
    word_t macs_high;
    word_t macs_low;
  } matrix_t;

  typedef struct packed {
    waits_t waits;
    word_t op;
    positions_t positions;
    taps_t taps_y;
    taps_t taps_x;
    source_t source;
    word_t source_zero;
    word_t gain;
    word_t second_address;
    word_t second_zero;
    word_t second_gain;
    word_t channels;
    word_t constants;
    word_t scale;
    word_t indirect;
    word_t offset_address;
    activation_t activation;
    word_t target;
    word_t macs_high;
    word_t macs_low;
  } vector_t;

  // The SRAM side of a transfer: `bytes` in all, in whole runs of `run` that lie `pitch` apart.
  typedef struct packed {
    word_t address;
    word_t bytes;
    word_t run;
    word_t pitch;
  } range_t;

  typedef struct packed {
    waits_t waits;
    range_t range;
  } transfer_t;

  // verilator lint_on UNUSEDPARAM
endpackage

#include "spec/beats.hpp"

#include <catch2/catch.hpp>

#include "core/draw.hpp"

namespace chiplane {
namespace {

Beats beats_of_runs(Count runs, Bytes run) {
  Transfer transfer;
  transfer.remote.run = runs * run;
  transfer.run = run;
  transfer.pitch = run + 1;
  return {Runs(transfer), 32};
}

TEST_CASE("each run ends a beat") {
  const Beats beats = beats_of_runs(10, 70);
  CHECK(beats.count() == 30);
  CHECK(beats.covering(70) == 3);
  CHECK(beats.covering(71) == 4);
  CHECK(beats.bytes_in(5) == 134);
  CHECK(beats.runs().address_of(140) == 142);
}

TEST_CASE("the beats of a train are those counted byte by byte") {
  Draw draw(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Bytes run = draw.between(1, draw.among({8, 600}));
    const Bytes payload = draw.among({1, 7, 32, 100, 256});
    const Count packets = draw.between(1, 200);
    const Bytes offset = draw.between(0, 50) * payload;
    Count expected = 0;
    for (Bytes byte = offset, room = 0; byte < offset + packets * payload; ++byte, --room) {
      if (room == 0 || byte % run == 0 || byte % payload == 0) {
        ++expected;
        room = 32;
      }
    }
    CAPTURE(run, payload, packets, offset);
    CHECK(beats_of_runs(100'000, run).of_packets(offset, payload, packets) == expected);
  }
}

}  // namespace
}  // namespace chiplane

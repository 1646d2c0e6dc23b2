#include "platform/child_process.hpp"

#include <array>
#include <stdexcept>

#include <catch2/catch.hpp>
#include <unistd.h>

namespace chiplane {
namespace {

TEST_CASE("spare work is done while a child is silent") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const auto echo = [&](const Reporter&) {
    std::string heard(1, '?');
    alarm(60);
    return read(ends[0], heard.data(), 1) == 1 ? heard : "";
  };
  const auto speak = [&] { return write(ends[1], "a", 1) != 1; };
  CHECK(run_in_child(echo, {}, speak) == "a");
}

TEST_CASE("endless spare work holds up neither a child's reports nor its failure") {
  const std::string large(1'000'000, 'x');
  const auto fail = [&](const Reporter& report) -> std::string {
    report(large);
    report(large);
    throw std::runtime_error("at once");
  };
  std::string heard;
  const auto hear = [&](std::string_view report) { heard += report; };
  CHECK_THROWS_WITH(run_in_child(fail, hear, [] { return true; }), "at once");
  CHECK(heard.size() == 2 * large.size());
}

}  // namespace
}  // namespace chiplane

#include <filesystem>

#include <catch2/catch.hpp>

#include "config/text_file.hpp"
#include "fuzz/targets.hpp"
#include "support/refusal.hpp"

namespace chiplane {
namespace {

namespace fs = std::filesystem;

template <typename Check>
void for_each_seed(const Check& check) {
  for (const fs::path& folder : fs::directory_iterator(CHIPLANE_FUZZ_SEEDS)) {
    for (const fs::path& seed : fs::directory_iterator(folder)) {
      INFO(seed);
      check(folder.filename().string(), seed.filename().string(), config::read_start(seed));
    }
  }
}

TEST_CASE("every seed is read, but for those named bad") {
  for_each_seed([](const std::string& target, const std::string& name, const std::string& bytes) {
    const std::string outcome = refusal_of([&] { fuzz::parse(target, bytes); });
    INFO(outcome);
    CHECK((outcome == "accepted") != name.starts_with("bad"));
  });
}

TEST_CASE("a seed that is cut short is read or refused") {
  constexpr std::size_t kCuts = 100;
  for_each_seed(
      [](const std::string& target, const std::string& /*name*/, const std::string& bytes) {
        for (std::size_t size = 0; size < bytes.size(); size += 1 + bytes.size() / kCuts) {
          CHECK_NOTHROW(refusal_of([&] { fuzz::parse(target, bytes.substr(0, size)); }));
        }
      });
}

}  // namespace
}  // namespace chiplane

#include <catch2/catch.hpp>

#include "config/system_file.hpp"
#include "support/refusal.hpp"
#include "support/temp_dir.hpp"

namespace chiplane {
namespace {

using Catch::Contains;

struct Configured {
  SystemSpec system;
  std::string warnings;
};

Configured from_config(const std::string& text, const std::vector<Override>& overrides = {}) {
  Configured result;
  result.system = load_system(TempDir().write("s.cfg", text), overrides,
                              [&](const std::string& line) { result.warnings += line + '\n'; });
  return result;
}

/// Six lines, and then `more`.
std::string config_with(const std::string& more) {
  return "[architecture_presets]\nArrayHeight: 12\nArrayWidth: 20\nIfmapSramSzkB: 10\n"
         "FilterSramSzkB: 20\nOfmapSramSzkB: 7\n" +
         more;
}

const std::string kGivenBandwidth = "Bandwidth: 6\n[run_presets]\nInterfaceBandwidth: USER\n";

TEST_CASE("a SCALE-Sim configuration is one chip with a DRAM") {
  const auto [system, warnings] =
      from_config(config_with("Dataflow: ws\nIfmapOffset: 0\n" + kGivenBandwidth));
  CHECK(system.chips == 1);
  CHECK(system.chip.array.rows == 12);
  CHECK(system.chip.array.cols == 20);
  CHECK(system.chip.sram.size == 37 * kKiB);
  CHECK(system.chip.dram.value().bandwidth.bytes_per_second == 6 * system.chip.clock.hertz);
  CHECK(warnings.empty());
}

TEST_CASE("a SCALE-Sim configuration can be overridden and extended") {
  CHECK(from_config(config_with(""), {{"chip.array.rows", "8"}}).system.chip.array.rows == 8);
  const TempDir dir;
  dir.write("base", config_with(kGivenBandwidth));
  const SystemSpec system = load_system(dir.write("s.yaml", "extends: base\nchips: 3"));
  CHECK(system.chips == 3);
  CHECK(system.chip.array.cols == 20);
}

TEST_CASE("a first-version configuration is read however it was typed") {
  const auto [system, warnings] = from_config(
      "My design\r\n[general]\r\nrun_name = \"a\"\r\n; sizes\r\n [ Architecture_Presets ] \r\n"
      "arrayheight = 8, 64\r\n\tARRAYWIDTH:\t\"4\" # columns\r\nIfmapSramSz: 1 ; kB\r\n"
      "FilterSramSz=2\r\nOfmapSramSz:3");
  CHECK(system.chip.array.rows == 8);
  CHECK(system.chip.array.cols == 4);
  CHECK(system.chip.sram.size == 6 * kKiB);
  CHECK_THAT(warnings, Contains("s.cfg:6: ArrayHeight has several values"));
}

TEST_CASE("what a configuration asks for in vain gets a warning") {
  const std::vector<Refusal> cases = {
      {"Dataflow: os", "s.cfg:7: Dataflow os is not simulated"},
      {"Dataflow: IS", "Dataflow IS is not simulated"},
      {"[sparsity]\nSparsitySupport: true", "every layer runs dense"},
      {"[layout]\nFilterCustomLayout: True", "FilterCustomLayout is not simulated"},
      {"UseRamulatorTrace: 1", "UseRamulatorTrace is not simulated"},
      {"MemoryBanks: 2\nReadRequestBuffer: 8", "not used: MemoryBanks, ReadRequestBuffer"},
      {"Bandwidth: 5\nInterfaceBandwidth: CALC", "fixed at 5 GB/s (the file's Bandwidth"},
      {"", "fixed at 16 GB/s (the default)"}};
  for (const Refusal& row : cases) {
    CHECK_THAT(from_config(config_with(row.input)).warnings, Contains(row.message));
  }
}

TEST_CASE("a bad configuration, or another kind of file, is refused as a system") {
  const std::vector<Refusal> cases = {
      {"[architecture_presets]\nArrayHeight: 512", "s.cfg:2: ArrayHeight: found '512'"},
      {"[architecture_presets]\nArrayHeight: 8", "the key 'ArrayWidth' is missing"},
      {config_with("arraywidth: 3"), "s.cfg:7: the key 'arraywidth' is given twice"},
      {config_with("Bandwith: 3"), "(did you mean 'Bandwidth'?)"},
      {config_with("Dataflow: rs"), "expected ws, os or is"},
      {config_with("InterfaceBandwidth: USER"), "the key 'Bandwidth' is missing"},
      {config_with("Dataf"), "s.cfg:7: found 'Dataf'; expected [section] or key=value"},
      {"[general]\nrun_name: a", "found no [architecture_presets]"},
      {"[net]\nwidth=8", "found a Darknet network"},
      {"Layer,M,N,K\na,1,2,3", "SCALE-Sim topology"},
      {"input: [1, 1]\nlayers: []", "found a workload file"}};
  for (const Refusal& bad : cases) {
    CHECK_THAT(refusal_of([&] { from_config(bad.input); }), Contains(bad.message));
  }
}

}  // namespace
}  // namespace chiplane

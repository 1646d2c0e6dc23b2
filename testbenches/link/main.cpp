
#include "fabric/kernel.hpp"
#include "link/scene.hpp"
#include "spec/error.hpp"
#include "spec/waveform.hpp"

namespace chiplane::bench {
namespace {

constexpr const char* kSummary =
    "Sends tensors over links, through chains of routers and to memories, and checks their bytes\n"
    "and their timing. The waveform is a VCD file, and its name must end in .vcd.";

using TraceFile = std::unique_ptr<sc_core::sc_trace_file, void (*)(sc_core::sc_trace_file*)>;

void trace_ends(sc_core::sc_trace_file* file, const std::vector<sc_core::sc_object*>& objects) {
  for (const sc_core::sc_object* object : objects) {
    if (const auto* end = dynamic_cast<const End*>(object)) {
      sc_core::sc_trace(file, end->bytes, std::string(end->name()) + ".bytes");
    }
    trace_ends(file, object->get_child_objects());
  }
}

/// Records the bytes that have passed each end of a link. The file's picosecond is a cycle.
TraceFile open_waves(const std::string& name) {
  // SystemC adds the suffix itself.
  constexpr std::string_view kSuffix = ".vcd";
  if (!name.ends_with(kSuffix)) {
    throw InputError("the waveform's name must end in .vcd, unlike " + name);
  }
  TraceFile file(nullptr, sc_core::sc_close_vcd_trace_file);
  open_waveform(name, [&] {
    file.reset(sc_core::sc_create_vcd_trace_file(name.substr(0, name.rfind(kSuffix)).c_str()));
    return file != nullptr;
  });
  trace_ends(file.get(), sc_core::sc_get_top_level_objects());
  return file;
}

void run(Bench& bench) {
  elaborate([&] {
    Scenes scenes;
    add_link_scenes(scenes, bench.random);
    add_router_scenes(scenes, bench.random);
    add_memory_scenes(scenes, bench.random);
    const TraceFile waves = bench.waves ? open_waves(*bench.waves) : TraceFile(nullptr, nullptr);
    run_kernel();

    for (const auto& scene : scenes) {
      bench.scene = scene->name();
      bench.cycle = kernel_now();
      scene->check(bench);
    }
    bench.cycle = kernel_now();
  });
}

}  // namespace
}  // namespace chiplane::bench

int main(int argc, char** argv) {
  using namespace chiplane::bench;
  return run_bench("link_bench", kSummary, run, argc, argv);
}

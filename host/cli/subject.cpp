#include "cli/subject.hpp"

#include "config/system_file.hpp"
#include "import/workload.hpp"
#include "plan/mapping.hpp"
#include "plan/plan_file.hpp"

namespace chiplane {

std::vector<Parameter> with_subject(const std::vector<Parameter>& others) {
  std::vector<Parameter> parameters = {
      {"SYSTEM", "", "A system file, or a preset such as edge"},
      {"WORKLOAD", "", "A workload file, or a preset such as resnet50"},
      {"--set", "KEY=VALUE", "Override a key of the system or workload; may repeat", true},
      {"--plan", "FILE", "Place the layers as this plan file says"},
  };
  parameters.insert(parameters.end(), others.begin(), others.end());
  return parameters;
}

Subject load_subject(const Arguments& arguments) {
  const std::vector<Override> overrides = arguments.overrides();
  Subject subject{.system = load_system(arguments.text("SYSTEM"), overrides),
                  .model = load_workload(arguments.text("WORKLOAD"), overrides),
                  .files = {arguments.text("SYSTEM"), arguments.text("WORKLOAD")}};
  MappingSpec& mapping = subject.system.mapping;
  mapping = with_cuts_at_layers(mapping, subject.model);
  if (arguments.has("--plan")) {
    const Layout& layout =
        subject.layout.emplace(load_plan(arguments.text("--plan"), subject.model, subject.system));
    subject.files.emplace_back(arguments.text("--plan"));
    // A result's system must not claim a default that the plan has replaced.
    if (mapping.replicas) {
      mapping.replicas = layout.replicas;
    }
  }
  return subject;
}

}  // namespace chiplane

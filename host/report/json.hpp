#pragma once

#include <string>
#include <vector>

#include "config/presets.hpp"
#include "model/model.hpp"
#include "runtime/preview.hpp"
#include "runtime/result.hpp"

// Reports for scripts, described in docs/results.md. The same value always gives the same bytes.
namespace chiplane {

std::string json_report(const Result& result);
std::string json_report(const Comparison& both);
std::string json_report(const Model& model);
std::string json_report(const Preview& plan);
std::string json_report(const std::vector<Preset>& presets);

}  // namespace chiplane

#pragma once

#include <string>
#include <vector>

#include "config/presets.hpp"
#include "model/model.hpp"
#include "runtime/preview.hpp"
#include "runtime/result.hpp"

// Reports for a person. Their layout may change; scripts read JSON or CSV.
namespace chiplane {

std::string text_report(const Result& result);
std::string text_report(const Comparison& both);
std::string text_report(const Model& model);
std::string text_report(const Preview& plan);
std::string text_report(const std::vector<Preset>& presets);

}  // namespace chiplane

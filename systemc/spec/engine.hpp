#pragma once

#include <string_view>

namespace chiplane {

/// What simulates the cores.
enum class Engine { Rtl, Fast };

inline std::string_view name_of(Engine engine) { return engine == Engine::Rtl ? "rtl" : "fast"; }

}  // namespace chiplane

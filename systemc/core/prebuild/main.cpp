// Builds the default core with the project, so that a first run does not wait for it.

#include <exception>
#include <iostream>

#include "core/core_cache.hpp"

int main() {
  try {
    chiplane::core_library(chiplane::core_shape({}), false, [](const std::string&) {});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

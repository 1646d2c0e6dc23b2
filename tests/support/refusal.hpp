#pragma once

#include <string>

#include "spec/error.hpp"

namespace chiplane {

/// The message of the `InputError` that `action` throws, or "accepted".
template <typename Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// A row of a table of bad inputs.
struct Refusal {
  std::string input;
  std::string message;  // or a part of it
};

}  // namespace chiplane

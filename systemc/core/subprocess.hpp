#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

namespace chiplane {

struct CommandResult {
  bool succeeded = false;
  std::string output;  // standard output and standard error together
};

/// Runs a program from the PATH, without a shell, and waits for it.
CommandResult run_command(const std::vector<std::string>& arguments,
                          const std::filesystem::path& directory = "/");

/// Reads until the writing end closes, and closes `descriptor`.
std::string read_all(int descriptor);

/// The status with which `child` ends, as `waitpid` gives it.
int wait_for(pid_t child);

}  // namespace chiplane

#include "platform/child_process.hpp"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/subprocess.hpp"
#include "spec/error.hpp"

namespace chiplane {
namespace {

// The pipe carries any number of reports, and then one outcome whose text runs to its end.
enum class Record : char { Report = 'r', Value = 'v', BadInput = 'i', Failure = 'f' };

struct Header {
  Record record;
  std::size_t report_bytes;
};

void write_all(int descriptor, const void* data, std::size_t size) {
  for (const char* rest = static_cast<const char*>(data); size > 0;) {
    const ssize_t written = write(descriptor, rest, size);
    if (written < 0 && errno != EINTR) {
      _exit(1);
    }
    rest += std::max<ssize_t>(written, 0);
    size -= std::max<ssize_t>(written, 0);
  }
}

[[noreturn]] void be_child(int descriptor,
                           const std::function<std::string(const Reporter&)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGABRT, SIGSEGV}) {
    std::signal(signal, SIG_DFL);
  }
  dup2(STDERR_FILENO, STDOUT_FILENO);

  Header outcome{Record::Failure, 0};
  std::string text;
  try {
    text = work([&](std::string_view report) {
      const Header header{Record::Report, report.size()};
      write_all(descriptor, &header, sizeof header);
      write_all(descriptor, report.data(), report.size());
    });
    outcome.record = Record::Value;
  } catch (const InputError& error) {
    outcome.record = Record::BadInput;
    text = error.what();
  } catch (const std::bad_alloc&) {
    text = "the simulation ran out of memory";
  } catch (const std::exception& error) {
    text = error.what();
  }
  std::fflush(stdout);
  write_all(descriptor, &outcome, sizeof outcome);
  write_all(descriptor, text.data(), text.size());
  _exit(0);
}

/// Returns false if the pipe closes first.
bool read_exactly(int descriptor, void* data, std::size_t size) {
  for (char* rest = static_cast<char*>(data); size > 0;) {
    const ssize_t got = read(descriptor, rest, size);
    if (got == 0 || (got < 0 && errno != EINTR)) {
      return false;
    }
    rest += std::max<ssize_t>(got, 0);
    size -= std::max<ssize_t>(got, 0);
  }
  return true;
}

bool would_block(int descriptor) {
  pollfd watched{.fd = descriptor, .events = POLLIN};
  return poll(&watched, 1, 0) == 0;
}

}  // namespace

std::string run_in_child(const std::function<std::string(const Reporter&)>& work,
                         const Reporter& on_report, const std::function<bool()>& spare_work) {
  std::fflush(nullptr);
  std::array<int, 2> ends{};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start the simulation");
  }
  if (child == 0) {
    close(ends[0]);
    be_child(ends[1], work);
  }
  close(ends[1]);

  Header header{Record::Report, 0};
  const auto await_report = [&] {
    while (would_block(ends[0]) && spare_work()) {
    }
    return read_exactly(ends[0], &header, sizeof header) && header.record == Record::Report;
  };
  try {
    while (await_report()) {
      if (std::string report(header.report_bytes, 0);
          read_exactly(ends[0], report.data(), report.size())) {
        on_report(report);
      }
    }
  } catch (...) {
    kill(child, SIGKILL);
    close(ends[0]);
    wait_for(child);
    throw;
  }
  std::string text = read_all(ends[0]);
  const int status = wait_for(child);

  if (WIFSIGNALED(status)) {
    throw SimulationError(std::string("the simulation was stopped: ") +
                          strsignal(WTERMSIG(status)));
  }
  switch (status == 0 ? header.record : Record::Report) {
    case Record::Value: return text;
    case Record::BadInput: throw InputError(text);
    case Record::Failure: throw SimulationError(text);
    default: throw SimulationError("the simulation ended without a result");
  }
}

}  // namespace chiplane

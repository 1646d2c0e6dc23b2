#include "report/progress.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

#include "report/figures.hpp"
#include "report/typeset.hpp"

namespace chiplane {
namespace {

constexpr Seconds kSilence{1};
constexpr Seconds kBetweenBars{0.1};
constexpr Seconds kBetweenLines{5};
constexpr std::string_view kEraseRestOfLine = "\x1b[K";

std::string roughly(Seconds span) {
  const Count seconds = std::llround(std::ceil(span.count()));
  if (seconds < 60) {
    return fmt::format("{} s", seconds);
  }
  if (seconds < 3600) {
    return fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
  }
  return fmt::format("{} h {:02} min", seconds / 3600, seconds / 60 % 60);
}

}  // namespace

Progress::Progress(std::ostream& out, Style style, Clock now)
    : out_(out), style_(style), now_(std::move(now)) {}

void Progress::update(double done) {
  const Sample latest{now_(), std::clamp(done, 0.0, 1.0)};
  if (!first_) {
    first_ = latest;
    next_report_ = latest.time + kSilence;
  }
  if (latest.time < next_report_) {
    return;
  }
  const double percent_done = std::floor(100 * latest.done);
  if (style_ == Style::Bar) {
    out_ << fmt::format("\rSimulating [{}] {:3.0f}%{}{}", bar(latest.done, 25), percent_done,
                        time_left(latest), kEraseRestOfLine);
    bar_shown_ = true;
    next_report_ = latest.time + kBetweenBars;
  } else {
    out_ << fmt::format("Simulating: {:.0f}%{}\n", percent_done, time_left(latest));
    next_report_ = latest.time + std::max(kBetweenLines, (latest.time - first_->time) / 4);
  }
  out_.flush();
}

void Progress::notice(const std::string& line) {
  erase();
  out_ << printable_lines(line) << '\n' << std::flush;
  first_.reset();  // a slow step follows, which says nothing about the pace
}

Progress::Style Progress::style_for(int descriptor) {
  const char* terminal = std::getenv("TERM");
  const bool dumb = terminal != nullptr && std::string_view(terminal) == "dumb";
  return isatty(descriptor) == 1 && !dumb ? Style::Bar : Style::Lines;
}

Seconds Progress::steady_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

std::string Progress::time_left(Sample latest) const {
  const double gained = latest.done - first_->done;
  if (gained <= 0 || latest.done == 1) {
    return "";
  }
  return fmt::format(", {} left",
                     roughly((latest.time - first_->time) * (1 - latest.done) / gained));
}

void Progress::erase() {
  if (bar_shown_) {
    out_ << '\r' << kEraseRestOfLine << std::flush;
    bar_shown_ = false;
  }
}

}  // namespace chiplane

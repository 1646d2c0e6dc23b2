#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string>

#include "spec/units.hpp"

namespace chiplane {

/// Tells a waiting user how far a run has come and how long it has to go. A short run stays silent.
class Progress {
 public:
  enum class Style {
    Bar,    // redrawn in place, and erased when the run ends, however it ends
    Lines,  // for a log: a line now and then, more rarely as time passes
  };
  using Clock = std::function<Seconds()>;

  Progress(std::ostream& out, Style style, Clock now = steady_time);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  /// `done` is from 0 to 1. Cheap enough to call at any rate.
  void update(double done);
  /// Prints a line that stays.
  void notice(const std::string& line);

  static Style style_for(int descriptor);

 private:
  struct Sample {
    Seconds time;
    double done;
  };

  static Seconds steady_time();
  std::string time_left(Sample latest) const;
  void erase();

  std::ostream& out_;
  Style style_;
  Clock now_;
  std::optional<Sample> first_;  // the pace counts from here, so that set-up does not skew it
  Seconds next_report_{0};
  bool bar_shown_ = false;
};

}  // namespace chiplane

#include "core/crew.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace chiplane {
namespace {

constexpr Cycles kCyclesBetweenReports = 256;
/// How far a long stint gets ahead before SystemC's thread, having caught up with it, is woken.
constexpr Cycles kLead = 1'024;

/// Going to sleep and being woken takes longer than a brief stint, so a thread first looks on for
/// about as long as a few of those. Returns whether `happened`.
template <class Condition>
bool look_out_for(Condition happened) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::microseconds(60);
  while (!happened()) {
    if (Clock::now() > deadline) {
      return false;
    }
  }
  return true;
}

}  // namespace

Stint::~Stint() {
  if (is_out_) {
    crew_.withdraw(*this);
  }
}

void Stint::begin(Cycles from, Cycles until, bool is_brief) {
  until_ = until;
  is_brief_ = is_brief;
  is_out_ = true;
  reached_.store(from, std::memory_order_relaxed);
  has_ended_.store(false, std::memory_order_relaxed);
  crew_.offer(*this);
}

Cycles Stint::await(Cycles cycle) {
  while (!has_ended_ && (is_brief_ || reached_ < cycle)) {
    if (!crew_.lend_a_hand(cycle)) {
      crew_.wait_for(*this, is_brief_ ? kNever : cycle + kLead);
    }
  }
  is_out_ = !has_ended_;
  return reached_;
}

Crew::Crew(Count helpers) {
  try {
    while (std::ssize(helpers_) < helpers) {
      helpers_.emplace_back([this] { serve(); });
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
  }
}

Crew::~Crew() {
  const std::scoped_lock lock(mutex_);
  is_dismissed_ = true;
  on_offer_.notify_all();
}

void Crew::offer(Stint& stint) {
  if (stint.is_brief_ && kept_ == nullptr) {
    kept_ = &stint;
    return;
  }
  {
    const std::scoped_lock lock(mutex_);
    offered_.push_back(&stint);
    has_offers_ = true;
  }
  on_offer_.notify_one();
}

bool Crew::lend_a_hand(Cycles cycle) {
  Stint* stint = std::exchange(kept_, nullptr);
  if (stint == nullptr && has_offers_) {
    const std::scoped_lock lock(mutex_);
    if (const auto shortest = std::ranges::min_element(offered_, {}, &Stint::until_);
        shortest != offered_.end()) {
      stint = *shortest;
      offered_.erase(shortest);
      has_offers_ = !offered_.empty();
    }
  }
  if (stint != nullptr) {
    stint->reached_ = stint->advance_(std::min(cycle, stint->until_));
    stint->has_ended_ = true;
  }
  return stint != nullptr;
}

void Crew::wait_for(Stint& stint, Cycles cycle) {
  const auto is_there = [&] { return stint.has_ended_ || stint.reached_ >= cycle; };
  if (stint.is_brief_ && look_out_for(is_there)) {
    return;
  }
  std::unique_lock lock(mutex_);
  stint.wanted_ = cycle;
  on_progress_.wait(lock, is_there);
  stint.wanted_ = kNever;
}

void Crew::withdraw(Stint& stint) {
  stint.is_cancelled_ = true;
  std::unique_lock lock(mutex_);
  if (kept_ == &stint) {
    kept_ = nullptr;
  } else if (std::erase(offered_, &stint) == 0) {
    on_progress_.wait(lock, [&] { return stint.has_ended_.load(); });
  }
}

void Crew::serve() {
  while (Stint* stint = next_stint()) {
    carry_out(*stint);
  }
}

Stint* Crew::next_stint() {
  for (;;) {
    const bool has_seen_one = look_out_for([&] { return has_offers_.load(); });
    std::unique_lock lock(mutex_);
    if (is_dismissed_) {
      return nullptr;
    }
    if (const auto longest = std::ranges::max_element(offered_, {}, &Stint::until_);
        longest != offered_.end()) {
      Stint* stint = *longest;
      offered_.erase(longest);
      has_offers_ = !offered_.empty();
      return stint;
    }
    has_offers_ = false;
    if (!has_seen_one) {
      on_offer_.wait(lock);
    }
  }
}

void Crew::carry_out(Stint& stint) {
  for (Cycles goal = stint.reached_; goal == stint.reached_ && goal < stint.until_;) {
    if (stint.is_cancelled_) {
      break;
    }
    if (goal >= stint.wanted_) {
      const std::scoped_lock lock(mutex_);
      on_progress_.notify_one();
    }
    goal = std::min(stint.until_, goal + kCyclesBetweenReports);
    stint.reached_ = stint.advance_(goal);
  }
  const std::scoped_lock lock(mutex_);
  stint.has_ended_ = true;
  on_progress_.notify_one();
}

}  // namespace chiplane

#include "compiler/partition/search.hpp"

#include "compiler/partition/stage_choice.hpp"

namespace chiplane {
namespace {

/// Each round places most stages anew, which a longer network cannot afford often.
constexpr LayerId kShortNetwork = 400;

class Search {
 public:
  Search(Workshop& workshop, Count chips, std::span<const Portion> pinned)
      : workshop_(workshop),
        chip_(workshop.system.chip),
        chips_(chips),
        pinned_(pinned),
        placer_(workshop, no_pins_) {}

  void follow(const Outlook& outlook, bool may_split) {
    const auto rounds =
        std::clamp<Count>(static_cast<Count>(kShortNetwork / workshop_.graph.layers()), 1, 4);
    constexpr Count kMostMisfits = 6;
    StageCosts costs(workshop_, outlook);
    std::vector<std::vector<Stage>> tried;
    for (Count fits = 0, misfits = 0; fits < rounds && misfits < kMostMisfits;) {
      const std::vector<Portion> portions =
          pinned_.empty() ? portions_for_chips(workshop_, costs, chips_, may_split)
                          : std::vector(pinned_.begin(), pinned_.end());
      // Many cores that share every layer lose little to balance, and pool their SRAMs.
      constexpr Count kFewCores = 64;
      if (tried.empty() && !portions.empty() && chip_.cores > 1 && chip_.cores <= kFewCores) {
        try_stages(undivided_stages(portions, chip_), costs);
      }
      const std::vector<Stage> stages = stages_for_cores(workshop_, costs, portions);
      if (stages.empty() || std::ranges::count(tried, stages) > 0) {
        return;
      }
      ++(try_stages(tried.emplace_back(stages), costs) ? fits : misfits);
      if (outlook.counts_bytes && best_) {
        return;
      }
    }
  }

  /// Whether the stages of the best pipeline together ask more of a DRAM than it gives.
  bool is_bound_by_dram() const {
    return best_ && best_->interval > std::ranges::max(best_->stage_cycles);
  }

  bool is_won() const { return best_ && overflow(*best_) == 0; }

  std::variant<Pipeline, Misfit> result() && {
    if (best_) {
      return *std::move(best_);
    }
    return misfit_;
  }

 private:
  /// Returns whether each stage has room for all the tensors that pass it.
  bool try_stages(const std::vector<Stage>& stages, StageCosts& costs) {
    auto placed = placer_.place(stages);
    if (const Misfits* misfits = std::get_if<Misfits>(&placed)) {
      for (const Stage& stage : misfits->stages) {
        costs.rule_out(stage);
      }
      misfit_ = {misfits->layer};
      return false;
    }
    auto& pipeline = std::get<Pipeline>(placed);
    bool is_in_step = true;
    for (const StagePlan& stage : pipeline.stages) {
      costs.learn(stage);
      if (stage.passing == Passing::Forward) {
        costs.rule_out(stage.stage());
        is_in_step = false;
      }
    }
    if (!best_ ||
        std::pair(overflow(pipeline), pipeline.price) < std::pair(overflow(*best_), best_->price)) {
      best_ = std::move(pipeline);
    }
    return is_in_step;
  }

  Bytes overflow(const Pipeline& pipeline) const {
    return std::max<Bytes>(0, pipeline.dram_extent - chip_.dram.value_or(DramSpec{}).size);
  }

  Workshop& workshop_;
  const ChipSpec& chip_;
  Count chips_;
  std::span<const Portion> pinned_;
  Layout no_pins_;
  PipelinePlacer placer_;
  std::optional<Pipeline> best_;
  Misfit misfit_{kInput + 1};
};

}  // namespace

std::variant<Pipeline, Misfit> search_pipeline(Workshop& workshop, Count chips,
                                               std::span<const Portion> pinned) {
  const ChipSpec& chip = workshop.system.chip;
  Search search(workshop, chips, pinned);
  search.follow({}, true);
  if (chip.dram && chips * chip.cores > 1 && workshop.graph.layers() <= kShortNetwork) {
    search.follow({.uses_dram = false}, true);
  }
  if (chip.dram && chip.cores > 1) {
    search.follow({.has_whole_dram = true}, true);
    if (search.is_bound_by_dram()) {
      search.follow({.has_whole_dram = true, .takes_turns = true}, true);
    }
  }
  // Gives up speed for room, a step at a time.
  for (const auto& [outlook, may_split] :
       {std::pair{Outlook{.streams = false}, true},
        {Outlook{.streams = true, .counts_bytes = true}, true},
        {Outlook{.streams = false, .counts_bytes = true}, true},
        {Outlook{.streams = true, .counts_bytes = true}, false},
        {Outlook{.streams = false, .counts_bytes = true}, false}}) {
    if (!search.is_won()) {
      search.follow(outlook, may_split);
    }
  }
  return std::move(search).result();
}

}  // namespace chiplane

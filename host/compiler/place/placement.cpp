#include "compiler/place/placement.hpp"

#include <numeric>
#include <utility>

#include "compiler/place/doorways.hpp"
#include "compiler/place/policies.hpp"
#include "compiler/place/sram_map.hpp"

namespace chiplane {
namespace {

/// Keeps the best plan of a stage among the policies that it tries.
class Contest {
 public:
  Contest(Workshop& workshop, const Stage& stage, Streaming streaming, const Layout& layout)
      : workshop_(workshop),
        chip_(workshop.system.chip),
        stage_(stage),
        streaming_(streaming),
        layout_(layout),
        misfit_{stage.first} {}

  void try_sharing(std::span<const SplitChoice> choices, Passing passing) {
    std::vector<Split> splits;
    Bytes weights = 0;
    for (const SplitChoice& choice : choices) {
      splits.push_back(choice.split);
      weights += choice.weights;
    }
    const Holdings holdings = share_tensors(workshop_.graph, stage_, splits, passing);
    if (!chip_.dram && weights > chip_.core_sram()) {
      blame_weights(holdings, choices);
      return;
    }
    RunCosts costs(workshop_, holdings, choices);
    const Policies policies(workshop_, holdings, streaming_, layout_, weights);
    Entry entry{holdings, costs, weights, passing};
    for (LayerId id = stage_.first; id < stage_.end; ++id) {
      entry.options.push_back({costs.whole(id)});
    }
    if (const std::optional<Policy> roomy = policies.roomy(); roomy && try_policy(entry, *roomy)) {
      is_roomy_ = true;
      // Unless its tensors crowd each other's banks, no other policy can gain much.
      constexpr double kCrowded = 1.006;
      const double ideal = std::transform_reduce(choices.begin(), choices.end(), 0.0, std::plus(),
                                                 std::mem_fn(&SplitChoice::cycles));
      if (best_->estimate.cycles <= kCrowded * ideal || stage_.cores.count > 1) {
        return;
      }
    }
    for (LayerId id = stage_.first; id < stage_.end; ++id) {
      entry.options[id - stage_.first] = costs.options_from(id);
    }
    for (const Policy& policy : policies.all()) {
      try_policy(entry, policy);
    }
    // The weights may as well have what the winner's tensors leave unused.
    if (std::optional<Policy> policy = entry.winner; policy && chip_.dram) {
      const Bytes used = best_->peak.total() - best_->peak.weights - best_->weight_ring.count;
      for (const Bytes room : {used + used / 16, used}) {
        if (room < std::exchange(policy->room, room)) {
          try_policy(entry, *policy);
        }
      }
    }
  }

  bool is_won() const { return best_ && overflow(*best_) == 0; }
  /// Whether a plan keeps everything whole in SRAM.
  bool is_roomy() const { return is_roomy_; }

  std::variant<StagePlan, Misfit> result() && {
    if (best_) {
      return *std::move(best_);
    }
    return misfit_;
  }

 private:
  struct Entry {
    const Holdings& holdings;
    RunCosts& costs;
    Bytes weights;
    Passing passing;
    std::vector<std::vector<RunOption>> options;  // of each layer
    std::optional<Policy> winner;                 // if one has had the best plan so far
  };

  bool is_fetched(LayerId id) const {
    return !workshop_.system.mapping.resident_weights || layout_.weights_in_dram.contains(id);
  }

  /// Returns whether the stage fits under it.
  bool try_policy(Entry& entry, const Policy& policy) {
    const Bytes weight_room = chip_.core_sram() - policy.room;
    const bool all_stay = entry.weights <= weight_room &&
                          workshop_.system.mapping.resident_weights &&
                          layout_.weights_in_dram.empty();
    const auto chosen = choose_runs(entry.holdings, entry.costs, entry.options, policy,
                                    all_stay ? std::nullopt : std::optional(weight_room));
    if (const LayerId* stuck = std::get_if<LayerId>(&chosen)) {
      misfit_.layer = std::max(misfit_.layer, *stuck);
      return false;
    }
    const auto& runs = std::get<std::vector<ChosenRun>>(chosen);
    const std::optional<WeightChoice> weights = choose_weights(
        entry.costs, runs, policy, weight_room, [&](LayerId id) { return is_fetched(id); });
    if (!weights || (is_won() && weights->price >= best_price_)) {
      return weights.has_value();
    }
    std::optional<StagePlan> plan =
        map_sram(workshop_, entry.holdings, entry.costs, policy, runs, *weights);
    if (!plan) {
      return false;
    }
    for (const RunCost& cost : weights->costs) {
      plan->estimate.dram_cycles += cost.traffic;
    }
    plan->passing = entry.passing;
    estimate_doorways(*plan, policy.dedicated, workshop_);
    if (offer(*std::move(plan))) {
      entry.winner = policy;
    }
    return true;
  }

  /// If none fits the DRAM, the one that comes nearest gives the size to suggest.
  bool offer(StagePlan plan) {
    const double price = price_of({.traffic = plan.estimate.dram_cycles}, plan.estimate.cycles);
    if (best_ && std::pair(overflow(plan), price) >= std::pair(overflow(*best_), best_price_)) {
      return false;
    }
    best_ = std::move(plan);
    best_price_ = price;
    return true;
  }

  Bytes overflow(const StagePlan& plan) const {
    return std::max<Bytes>(0, dram_extent(plan, chip_) - chip_.dram.value_or(DramSpec{}).size);
  }

  void blame_weights(const Holdings& holdings, std::span<const SplitChoice> choices) {
    Bytes weights = 0;
    LayerId id = holdings.stage.first;
    for (; (weights += choices[id - holdings.stage.first].weights) <= chip_.core_sram(); ++id) {
    }
    misfit_.layer = std::max(misfit_.layer, id);
  }

  Workshop& workshop_;
  const ChipSpec& chip_;
  Stage stage_;
  Streaming streaming_;
  const Layout& layout_;
  std::optional<StagePlan> best_;
  double best_price_ = 0;
  bool is_roomy_ = false;
  Misfit misfit_;
};

bool passes_any_tensor(const Graph& graph, const Stage& stage) {
  return std::any_of(graph.tensors.begin(), graph.tensors.begin() + static_cast<Count>(stage.first),
                     [&](const GraphTensor& tensor) {
                       return !tensor.is_input && tensor.last_reader >= stage.end;
                     });
}

bool have_same_splits(std::span<const SplitChoice> a, std::span<const SplitChoice> b) {
  return std::ranges::equal(a, b, {}, &SplitChoice::split, &SplitChoice::split);
}

}  // namespace

bool can_stream(const Graph& graph, const Stage& sender, const Stage& receiver) {
  const GraphTensor& tensor = graph.tensors[sender.end - 1];
  return sender.cores.count == 1 && receiver.cores.count == 1 && !tensor.is_input &&
         !tensor.is_output && tensor.rows > 1 && receiver.has(tensor.last_reader);
}

std::variant<StagePlan, Misfit> place_stage(Workshop& workshop, const Stage& stage,
                                            Streaming streaming, const Layout& layout) {
  Contest contest(workshop, stage, streaming, layout);
  for (const Passing passing : {Passing::Relay, Passing::Forward}) {
    if (contest.is_won() ||
        (passing == Passing::Forward && !passes_any_tensor(workshop.graph, stage))) {
      break;
    }
    // Splits that copy fewer weights exchange more, which pays where the SRAM is short.
    std::vector<SplitChoice> tried;
    for (const double weight_price : {0.0, 1.0 / 64, 1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 4, 64.0}) {
      std::vector<SplitChoice> choices =
          choose_splits(workshop.graph, stage.first, stage.end, stage.cores.count, weight_price,
                        workshop.system, workshop.menus);
      if (!have_same_splits(choices, tried)) {
        contest.try_sharing(tried = std::move(choices), passing);
      }
      if (stage.cores.count == 1 || contest.is_roomy()) {
        break;
      }
    }
  }
  return std::move(contest).result();
}

}  // namespace chiplane

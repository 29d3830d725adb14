#include "visualizer/replay/navigation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/accesses.hpp"

namespace warpwalk {
namespace {

bool stops_at(const Step& step, Pace pace) {
  if (step.kind == StepKind::line) return pace == Pace::line;
  return step.kind != StepKind::barrier || pace != Pace::launch;
}

// A variable that a loop changes and that all of a block's threads agree on.
struct Counter {
  const Variable* variable = nullptr;
  std::vector<std::pair<std::uint32_t, Bits>> values;  // Each with the beat that sets it.

  [[nodiscard]] std::string label(std::uint32_t end_beat) const {
    const auto after = std::ranges::lower_bound(values, end_beat, {}, &std::pair<std::uint32_t, Bits>::first);
    if (variable == nullptr || after == values.begin()) return "";
    return fmt::format("{} {}", variable->name, format_value(variable->scalar, std::prev(after)->second));
  }
};

Counter as_counter(const Kernel& kernel, const Order& order, WarpRange warps, std::uint32_t variable) {
  Counter counter{&kernel.variables.at(variable)};
  const Scalar scalar = counter.variable->scalar;
  bool agreed = scalar != Scalar::pointer && scalar != Scalar::boolean && !is_floating(scalar);
  for (const std::uint32_t beat : order.beats_of(warps)) {
    if (!agreed) break;
    if (order.site(beat).kind != SiteKind::set || order.site(beat).variable != variable) continue;
    order.for_each_warp(beat, warps, [&](std::uint32_t, const Record& record) {
      for_each_lane(record.lanes, [&](std::uint32_t lane) {
        const Bits bits = record.columns[column::value][lane];
        if (counter.values.empty() || counter.values.back().first != beat)
          counter.values.emplace_back(beat, bits);
        agreed = agreed && counter.values.back().second == bits;
      });
    });
  }
  const bool changes = std::ranges::any_of(
      counter.values, [&](const auto& value) { return value.second != counter.values.front().second; });
  return agreed && changes ? counter : Counter{};
}

// A `for` names its counter in its third clause. In other loops it is the last variable that will do.
Counter find_counter(const Kernel& kernel, const Order& order, WarpRange warps, const Loop& loop) {
  const std::uint32_t first = loop.advance < loop.last ? loop.advance : loop.first;
  for (std::uint32_t k = loop.last; k-- > first;) {
    const Site& site = kernel.sites[k];
    if (site.kind != SiteKind::set || order.paths().innermost_loop(k) != &loop) continue;
    Counter counter = as_counter(kernel, order, warps, site.variable);
    if (counter.variable != nullptr) return counter;
  }
  return {};
}

class MarkFinder {
 public:
  MarkFinder(const Replay& replay, std::uint32_t launch, std::vector<Mark>& marks)
      : replay_(replay), launch_(launch), order_(replay.order(launch)), marks_(marks) {}

  void run() {
    for (std::uint32_t step = replay_.start_step(launch_); step < replay_.end_step(launch_); ++step) {
      const Step& here = replay_.steps()[step];
      std::string activity;
      for (std::uint32_t beat = here.first_beat; beat < here.end_beat; ++beat) {
        const Loop* loop = order_.paths().outermost_loop(order_.site_index(beat));
        if (loop != nullptr) follow_loop(*loop, step, beat);
        std::string doing = activity_in(beat);
        const bool outranks = activity.empty() || doing == "store" || doing == "atomic";
        if (loop == nullptr && !doing.empty() && outranks) activity = std::move(doing);
      }
      if (!activity.empty() && activity != phase_) add(step, activity);
    }
  }

 private:
  struct Rounds {
    Counter counter;
    std::vector<std::uint32_t> of_lane;  // Ordered accesses can hold some lanes a few rounds behind.
    std::uint32_t marked = 0;
    std::uint32_t head_step = 0;
  };

  void add(std::uint32_t step, const std::string& label) {
    if (marks_.empty() || marks_.back().step < step) marks_.push_back({step, label});
    phase_ = label;
  }

  // A round begins at the loop's head, but is one only if some lane gets past the test.
  void follow_loop(const Loop& loop, std::uint32_t step, std::uint32_t beat) {
    const WarpRange first_block{0, replay_.launch(launch_).config.warps_per_block()};
    const auto [entry, fresh] = loops_.try_emplace(&loop);
    Rounds& rounds = entry->second;
    if (fresh) {
      rounds.counter = find_counter(replay_.kernel(launch_), order_, first_block, loop);
      rounds.of_lane.resize(std::size_t{order_.warp_count()} * warp_size);
    }
    const std::uint32_t site = order_.site_index(beat);
    if (site == loop.head) rounds.head_step = step;
    if (site != (loop.test == no_index ? loop.head : loop.test)) return;

    std::uint32_t round = 0;
    order_.for_each_warp(beat, {}, [&](std::uint32_t warp, const Record& record) {
      for_each_lane(record.lanes, [&](std::uint32_t lane) {
        if (!loop.holds(order_.paths().stop_from(site_after(order_.site(beat), record, lane)))) return;
        round = std::max(round, ++rounds.of_lane[(warp * warp_size) + lane]);
      });
    });
    if (round <= rounds.marked) return;
    rounds.marked = round;
    const std::string label = order_.pieces(beat, first_block).empty() ? "" : rounds.counter.label(beat + 1);
    add(rounds.head_step, label.empty() ? fmt::format("round {}", round) : label);
  }

  // Atomics and what goes to or from global memory name a line; other exchanges between threads go by their
  // line.
  std::string activity_in(std::uint32_t beat) {
    const Site& site = order_.site(beat);
    bool shared = false;
    bool global = false;
    const std::uint32_t warp = order_.pieces(beat).front().warp;
    for_each_access(order_, beat, {warp, warp + 1}, [&](const LaneAccess& access) {
      const Array* array = find_array(replay_.trace(), replay_.launch(launch_), access.address);
      if (array == nullptr) return;
      shared = shared || array->space == Space::shared;
      global = global || (array->space == Space::global && !array->name.empty());
    });
    if (site.kind == SiteKind::barrier) loading_ = false;
    if (site.kind == SiteKind::atomic && (global || shared)) return "atomic";
    if (global) {
      loading_ = site.kind == SiteKind::load;
      return loading_ ? "load" : "store";
    }
    // Putting what was just loaded into shared memory is still loading.
    const bool shares = shared && site.kind == SiteKind::store && !loading_;
    if (!shares && site.kind != SiteKind::shuffle && site.kind != SiteKind::vote) return "";
    loading_ = false;
    return fmt::format("line {}", site.place.line);
  }

  const Replay& replay_;
  std::uint32_t launch_;
  const Order& order_;
  std::vector<Mark>& marks_;
  std::map<const Loop*, Rounds> loops_;
  std::string phase_;
  bool loading_ = false;  // From a load of global memory to the next barrier or exchange.
};

}  // namespace

std::uint32_t step_after(const Replay& replay, std::uint32_t step, Pace pace) {
  while (step + std::size_t{1} < replay.steps().size()) {
    if (stops_at(replay.steps()[++step], pace)) break;
  }
  return step;
}

std::uint32_t step_before(const Replay& replay, std::uint32_t step, Pace pace) {
  while (step > 0) {
    if (stops_at(replay.steps().at(--step), pace)) break;
  }
  return step;
}

std::vector<Mark> find_marks(const Replay& replay) {
  std::vector<Mark> marks;
  const std::size_t launches = replay.trace().launches.size();
  for (std::uint32_t launch = 0; launch < launches; ++launch) {
    if (launches > 1) marks.push_back({replay.start_step(launch), replay.kernel(launch).name, true});
    MarkFinder(replay, launch, marks).run();
  }
  return marks;
}

std::string round_label(const Replay& replay, std::uint32_t step, std::uint64_t block) {
  const Step& here = replay.steps().at(step);
  const Order& order = replay.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(block);
  if (!warps || here.first_beat == here.end_beat) return "";
  const Loop* loop = order.paths().innermost_loop(order.site_index(here.end_beat - 1));
  if (loop == nullptr) return "";
  return find_counter(replay.kernel(here.launch), order, *warps, *loop).label(here.end_beat);
}

}  // namespace warpwalk

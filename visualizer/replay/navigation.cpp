#include "visualizer/replay/navigation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/record_index.hpp"

namespace warpwalk::replay {
namespace {

bool stops_at(const Step& step, StepSize size) {
  if (step.kind == StepKind::line) return size == StepSize::line;
  return step.kind != StepKind::barrier || size != StepSize::launch;
}

// A variable that a loop changes and that all of a block's threads agree on.
struct Counter {
  const Variable* variable = nullptr;
  std::vector<std::pair<std::uint32_t, Bits>> values;  // Each with the tick that sets it.

  // As the first of these warps' threads in the tick has it: a race can hold others some iterations behind.
  [[nodiscard]] std::string label(const ExecutionOrder& order, std::uint32_t tick, WarpRange warps) const {
    const std::span<const RecordSlice> slices = order.slices(tick, warps);
    if (variable == nullptr || slices.empty()) return "";
    const RecordSlice& own = slices.front();
    const auto is_own = [&](const RecordSlice& slice) {
      return has_lane(slice.lanes, first_lane(own.lanes));
    };
    auto set = std::ranges::upper_bound(values, tick, {}, &std::pair<std::uint32_t, Bits>::first);
    while (set != values.begin()) {
      --set;
      if (std::ranges::any_of(order.slices(set->first, {own.warp, own.warp + 1}), is_own))
        return fmt::format("{} {}", variable->name, format_value(variable->scalar, set->second));
    }
    return "";
  }
};

Counter as_counter(const Kernel& kernel, const ExecutionOrder& order, WarpRange warps,
                   std::uint32_t variable) {
  Counter counter{&kernel.variables.at(variable)};
  const Scalar scalar = counter.variable->scalar;
  bool agreed = scalar != Scalar::pointer && scalar != Scalar::boolean && !is_floating(scalar);
  for (const std::uint32_t tick : order.ticks_of(warps)) {
    if (!agreed) break;
    if (order.site(tick).kind != SiteKind::set || order.site(tick).variable != variable) continue;
    order.for_each_warp(tick, warps, [&](std::uint32_t, const Record& record) {
      for_each_lane(record.lanes, [&](std::uint32_t lane) {
        const Bits bits = record.columns[column::value][lane];
        if (counter.values.empty() || counter.values.back().first != tick)
          counter.values.emplace_back(tick, bits);
        agreed = agreed && counter.values.back().second == bits;
      });
    });
  }
  const bool changes = std::ranges::any_of(
      counter.values, [&](const auto& value) { return value.second != counter.values.front().second; });
  return agreed && changes ? counter : Counter{};
}

// A `for` names its counter in its third clause. In other loops it is the last variable that will do.
Counter find_counter(const Kernel& kernel, const ExecutionOrder& order, WarpRange warps, const Loop& loop) {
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
      for (std::uint32_t tick = here.first_tick; tick < here.end_tick; ++tick) {
        const Loop* loop = order_.paths().outermost_loop(order_.site_index(tick));
        if (loop != nullptr) follow_loop(*loop, step, tick);
        std::string doing = activity_in(tick);
        const bool outranks = activity.empty() || doing == "store" || doing == "atomic";
        if (loop == nullptr && !doing.empty() && outranks) activity = std::move(doing);
      }
      if (!activity.empty() && activity != phase_) add(step, activity);
    }
  }

 private:
  struct Iterations {
    Counter counter;
    std::vector<std::uint32_t> of_lane;  // Ordered accesses can hold some lanes a few iterations behind.
    std::uint32_t marked = 0;
    std::uint32_t head_step = 0;
  };

  void add(std::uint32_t step, const std::string& label) {
    if (marks_.empty() || marks_.back().step < step) marks_.push_back({step, label});
    phase_ = label;
  }

  // An iteration begins at the loop's head, but is one only if some lane gets past the test.
  void follow_loop(const Loop& loop, std::uint32_t step, std::uint32_t tick) {
    const WarpRange first_block{0, replay_.launch(launch_).config.warps_per_block()};
    const auto [entry, fresh] = loops_.try_emplace(&loop);
    Iterations& iterations = entry->second;
    if (fresh) {
      iterations.counter = find_counter(replay_.kernel(launch_), order_, first_block, loop);
      iterations.of_lane.resize(std::size_t{order_.warp_count()} * warp_size);
    }
    const std::uint32_t site = order_.site_index(tick);
    if (site == loop.head) iterations.head_step = step;
    if (site != (loop.test == no_index ? loop.head : loop.test)) return;

    std::uint32_t iteration = 0;
    order_.for_each_warp(tick, {}, [&](std::uint32_t warp, const Record& record) {
      for_each_lane(record.lanes, [&](std::uint32_t lane) {
        if (!loop.holds(order_.paths().stop_from(site_after(order_.site(tick), record, lane)))) return;
        iteration = std::max(iteration, ++iterations.of_lane[(warp * warp_size) + lane]);
      });
    });
    if (iteration <= iterations.marked) return;
    iterations.marked = iteration;
    const std::string label = iterations.counter.label(order_, tick, first_block);
    add(iterations.head_step, label.empty() ? fmt::format("iteration {}", iteration) : label);
  }

  // Atomics and what goes to or from global memory name a line; other exchanges between threads go by their
  // line.
  std::string activity_in(std::uint32_t tick) {
    const Site& site = order_.site(tick);
    bool shared = false;
    bool global = false;
    const std::uint32_t warp = order_.slices(tick).front().warp;
    for_each_access(order_, tick, {warp, warp + 1}, [&](const LaneAccess& access) {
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
  const ExecutionOrder& order_;
  std::vector<Mark>& marks_;
  std::map<const Loop*, Iterations> loops_;
  std::string phase_;
  bool loading_ = false;  // From a load of global memory to the next barrier or exchange.
};

}  // namespace

std::uint32_t step_after(const Replay& replay, std::uint32_t step, StepSize size) {
  while (step + std::size_t{1} < replay.steps().size()) {
    if (stops_at(replay.steps()[++step], size)) break;
  }
  return step;
}

std::uint32_t step_before(const Replay& replay, std::uint32_t step, StepSize size) {
  while (step > 0) {
    if (stops_at(replay.steps().at(--step), size)) break;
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

std::string iteration_label(const Replay& replay, std::uint32_t step, std::uint64_t block) {
  const Step& here = replay.steps().at(step);
  const ExecutionOrder& order = replay.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(block);
  if (!warps) return "";
  std::uint32_t end = here.end_tick;
  while (end > here.first_tick && order.slices(end - 1, *warps).empty()) --end;
  if (end == here.first_tick) return "";
  const Loop* loop = order.paths().innermost_loop(order.site_index(end - 1));
  if (loop == nullptr) return "";
  return find_counter(replay.kernel(here.launch), order, *warps, *loop).label(order, end - 1, *warps);
}

}  // namespace warpwalk::replay

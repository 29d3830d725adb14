#include "visualizer/diagrams/memory_journeys.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/pieces.hpp"
#include "visualizer/replay/order.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t most_blocks = 8;
constexpr std::size_t most_journeys = 128;
constexpr float overhang = 4;
constexpr Size least_with_value{22, 17};

class JourneyFinder {
 public:
  JourneyFinder(Drawing& drawing, const ViewInput& input)
      : drawing_(drawing), input_(input), launch_(input.replay.steps().at(input.step).launch) {}

  void run() {
    std::set<std::uint64_t> blocks{input_.selection.block};
    for (const Hit& hit : drawing_.hits) {
      if (!hit.cell) continue;
      places_.emplace(*hit.cell, hit.rect);
      if (hit.block && blocks.size() < most_blocks) blocks.insert(*hit.block);
    }
    for (const std::uint64_t block : blocks) {
      std::vector<Access> accesses = input_.replay.memory().accesses(input_.step, block);
      std::ranges::stable_sort(accesses, {}, &Access::thread);
      for (std::span<const Access> rest = accesses; !rest.empty();) rest = rest.subspan(follow(rest));
    }
  }

 private:
  // Takes one thread's next loads and the writes after them, and returns their number.
  std::size_t follow(std::span<const Access> accesses) {
    std::size_t end = 0;
    const auto take = [&](bool loads) {
      const std::size_t first = end;
      while (end < accesses.size() && accesses[end].thread == accesses[0].thread &&
             (accesses[end].kind == AccessKind::load) == loads) {
        ++end;
      }
      return accesses.subspan(first, end - first);
    };
    const std::span<const Access> loads = take(true);
    const std::span<const Access> writes = take(false);
    // The parts of a struct or a float4 each go to their own.
    for (std::size_t k = 0; k < loads.size() && !writes.empty(); ++k)
      add(loads[k], writes[k % writes.size()]);
    return end;
  }

  [[nodiscard]] const Rect* place_of(const Access& access) const {
    if (access.skipped) return nullptr;
    const auto found =
        places_.find(bytes_ref(array_in(input_.replay, launch_, access.region),
                               {access.region, access.thread}, access.offset, size_of(access.scalar)));
    return found == places_.end() ? nullptr : &found->second;
  }

  // What travels may be a little larger than the cell, and has to stay inside the frame.
  [[nodiscard]] Point middle_of(Rect cell) const {
    const float margin = std::min((cell.width / 2) + overhang, drawing_.size.width / 2);
    return {std::clamp(cell.centre().x, margin, drawing_.size.width - margin), cell.centre().y};
  }

  void add(const Access& load, const Access& write) {
    const Rect* from = place_of(load);
    const Rect* to = place_of(write);
    if (from == nullptr || to == nullptr || from == to || drawing_.journeys.size() == most_journeys) return;
    const Point start = middle_of(*from);
    const Point end = middle_of(*to);
    // Along one row it hops, so that it does not hide the cells between.
    const float bend = (end.y - start.y) / 2;
    const float hop = std::abs(bend) < 1 ? std::clamp(start.y - 12, 0.0F, from->height * 1.2F) : 0;
    Journey journey{{start,
                     {start.x, start.y + bend - hop},
                     {end.x, end.y - bend - hop},
                     end,
                     {input_.style.theme.thread(load.thread.thread), 2}}};
    if (std::min(from->height, to->height) >= least_with_value.height &&
        std::min(from->width, to->width) >= least_with_value.width)
      journey.value =
          travelling_text(input_.style, {load.scalar, load.bits}, std::min(from->width, to->width));
    drawing_.journeys.push_back(std::move(journey));
  }

  Drawing& drawing_;
  const ViewInput& input_;
  std::uint32_t launch_;
  std::map<CellRef, Rect> places_;
};

}  // namespace

void add_memory_journeys(Drawing& drawing, const ViewInput& input) {
  const Step& step = input.replay.steps().at(input.step);
  const Order& order = input.replay.order(step.launch);
  for (std::uint32_t beat = step.first_beat; beat < step.end_beat; ++beat) {
    if (order.site(beat).kind != SiteKind::store && order.site(beat).kind != SiteKind::atomic) continue;
    JourneyFinder(drawing, input).run();
    return;
  }
}

}  // namespace warpwalk

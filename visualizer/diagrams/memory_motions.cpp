#include "visualizer/diagrams/memory_view.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr std::size_t most_blocks = 8;
constexpr std::size_t most_motions = 128;
constexpr float overhang = 4;
constexpr Size least_with_value{22, 17};

class MotionFinder : ViewPainter {
 public:
  MotionFinder(Drawing& drawing, const ViewInput& input) : ViewPainter(drawing, input) {}

  void run() {
    std::set<std::uint64_t> blocks{input_.selection.block};
    for (const Hit& hit : drawing_.hits) {
      if (!hit.cell) continue;
      places_.emplace(*hit.cell, hit.rect);
      if (hit.block && blocks.size() < most_blocks) blocks.insert(*hit.block);
    }
    for (const std::uint64_t block : blocks) {
      std::vector<replay::Access> accesses = input_.replay.memory().accesses(input_.step, block);
      std::ranges::stable_sort(accesses, {}, &replay::Access::thread);
      for (std::span<const replay::Access> rest = accesses; !rest.empty();) rest = rest.subspan(follow(rest));
    }
  }

 private:
  // Takes one thread's next loads and the writes after them, and returns their number.
  std::size_t follow(std::span<const replay::Access> accesses) {
    std::size_t end = 0;
    const auto take = [&](bool loads) {
      const std::size_t first = end;
      while (end < accesses.size() && accesses[end].thread == accesses[0].thread &&
             (accesses[end].kind == replay::AccessKind::load) == loads) {
        ++end;
      }
      return accesses.subspan(first, end - first);
    };
    const std::span<const replay::Access> loads = take(true);
    const std::span<const replay::Access> writes = take(false);
    // The parts of a struct or a float4 each go to their own.
    for (std::size_t k = 0; k < loads.size() && !writes.empty(); ++k)
      add(loads[k], writes[k % writes.size()]);
    return end;
  }

  [[nodiscard]] const Rect* place_of(const replay::Access& access) const {
    if (access.skipped) return nullptr;
    const auto found =
        places_.find(bytes_ref(array_in(input_.replay, input_.launch_index(), access.region),
                               {access.region, access.thread}, access.offset, size_of(access.scalar)));
    return found == places_.end() ? nullptr : &found->second;
  }

  // What travels may be a little larger than the cell, and has to stay inside the frame.
  [[nodiscard]] Point middle_of(Rect cell) const {
    const float margin = std::min((cell.width / 2) + overhang, drawing_.size.width / 2);
    return {std::clamp(cell.centre().x, margin, drawing_.size.width - margin), cell.centre().y};
  }

  void add(const replay::Access& load, const replay::Access& write) {
    const Rect* from = place_of(load);
    const Rect* to = place_of(write);
    if (from == nullptr || to == nullptr || from == to || drawing_.motions.size() == most_motions) return;
    const Point start = middle_of(*from);
    const Point end = middle_of(*to);
    // Along one row it hops, so that it does not hide the cells between.
    const float bend = (end.y - start.y) / 2;
    const float hop = std::abs(bend) < 1 ? std::clamp(start.y - 12, 0.0F, from->height * 1.2F) : 0;
    ValueMotion motion{{start,
                        {start.x, start.y + bend - hop},
                        {end.x, end.y - bend - hop},
                        end,
                        {input_.style.theme.thread(load.thread.thread), 2}}};
    if (std::min(from->height, to->height) >= least_with_value.height &&
        std::min(from->width, to->width) >= least_with_value.width)
      motion.value = moving_text(input_.style, {load.scalar, load.bits}, std::min(from->width, to->width));
    drawing_.motions.push_back(std::move(motion));
  }

  std::map<CellRef, Rect> places_;
};

}  // namespace

void add_memory_motions(Drawing& drawing, const ViewInput& input) {
  const replay::Step& step = input.replay.steps().at(input.step);
  const replay::ExecutionOrder& order = input.replay.order(step.launch);
  for (std::uint32_t tick = step.first_tick; tick < step.end_tick; ++tick) {
    if (order.site(tick).kind != SiteKind::store && order.site(tick).kind != SiteKind::atomic) continue;
    MotionFinder(drawing, input).run();
    return;
  }
}

}  // namespace warpwalk::diagrams

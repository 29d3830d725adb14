#include "visualizer/diagrams/view.hpp"

#include "visualizer/replay/replay.hpp"

namespace warpwalk::diagrams {

std::uint32_t focus_thread(const ViewInput& input) {
  if (input.selection.thread) return *input.selection.thread;
  const Launch& launch = input.launch();
  for (std::uint32_t warp = 0; warp < launch.config.warps_per_block(); ++warp) {
    const LaneMask lanes = input.replay.lanes_in(input.step, input.selection.block, warp);
    if (lanes != 0) return (warp * warp_size) + static_cast<std::uint32_t>(std::countr_zero(lanes));
  }
  return 0;
}

Place place_of_call(const Trace& trace, std::uint32_t call) {
  const HostLog& host = trace.host.value();
  return call < host.calls.size() ? host.calls[call].place : host.ending.place;
}

PageTurn turn_to_light(const LitLine& line) {
  return {lit_line_key,
          (std::uint64_t{line.origin} << 40) | (std::uint64_t{line.place.file} << 24) | line.place.line};
}

std::optional<LitLine> lit_line(const Selection& selection) {
  const auto page = selection.pages.find(lit_line_key);
  if (page == selection.pages.end()) return std::nullopt;
  const auto field = [&](int shift, std::uint32_t mask) {
    return static_cast<std::uint32_t>(page->second >> shift) & mask;
  };
  return LitLine{{field(24, 0xffff), field(0, 0xffffff)}, field(40, 0xffffff)};
}

Place place_in_focus(const replay::Replay& replay, std::uint32_t step, const Selection& selection) {
  if (const std::optional<LitLine> lit = lit_line(selection)) return lit->place;
  if (selection.call) return place_of_call(replay.trace(), *selection.call);
  return replay.steps().empty() ? Place{} : replay.steps().at(step).place;
}

}  // namespace warpwalk::diagrams

#include "visualizer/diagrams/view_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/zoom.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::diagrams {
namespace {

std::string finding_name(const Finding& finding) {
  if (finding.places.front().line == 0) return std::string(to_string(finding.kind));
  return fmt::format("{}, line {}", to_string(finding.kind), finding.places.front().line);
}

}  // namespace

void add_view_heading(Drawing& drawing, const Style& style, Rect& room, std::string_view title,
                      std::string_view note, Colour note_colour) {
  constexpr float gap = 14;
  Rect line = room.cut_top(26);
  room.cut_top(3);
  Rect right = line;
  right.cut_left(std::min(prose_width(style.fonts, title, font::heading) + gap, line.width / 2));
  line.cut_right(add_label(drawing, style, right, note, font::label, note_colour, Align::right) + gap - 1);
  add_label(drawing, style, line, title, font::heading, style.theme.text);
}

std::uint32_t lane_in_focus(const ViewInput& input) {
  const LaunchConfig& config = input.launch().config;
  return std::min(anchor_of(input.selection, lanes_key, focus_thread(input)), config.block.count() - 1);
}

void add_warp_buttons(Drawing& drawing, const ViewInput& input, Rect& room, std::uint32_t first,
                      std::uint32_t end) {
  const Style& style = input.style;
  const LaunchConfig& config = input.launch().config;
  const std::uint32_t warps = config.warps_per_block();
  if (warps == 1) return;
  Rect row = room.cut_top(22);
  room.cut_top(4);
  add_label(drawing, style, row.cut_left(46), "Warp", font::label, style.theme.muted);
  const float pitch = std::min(row.width / warps, 40.0F);
  const Font numbers{Face::bold, pitch < 22 ? 11.0F : 13.0F};
  const bool all_fit = style.fonts.width(std::to_string(warps - 1), numbers) <= pitch - 1;
  for (std::uint32_t warp = 0; warp < warps; ++warp) {
    const Rect button = row.cut_left(pitch).inset(pitch < 22 ? 0.5F : 2, 0);
    add_toggle(drawing, style, button, all_fit || warp < 10 ? std::to_string(warp) : "", numbers,
               warp >= first && warp < end);
    const std::uint64_t last = std::min<std::uint64_t>((warp + 1) * warp_size, config.block.count()) - 1;
    drawing.hits.push_back({.rect = button,
                            .tooltip = fmt::format("warp {}: t{} to t{}", warp, warp * warp_size, last),
                            .turn = PageTurn{lanes_key, warp * warp_size}});
  }
}

void add_finding_links(Drawing& drawing, const ViewInput& input, Rect& room) {
  if (input.findings.empty()) return;
  constexpr float room_for_the_rest = 84;
  const Style& style = input.style;
  Rect row = room.cut_bottom(20);
  for (std::size_t k = 0; k < input.findings.size(); ++k) {
    const Finding& finding = input.findings[k];
    const std::size_t left = input.findings.size() - k;
    std::string name = finding_name(finding);
    Hit hit{.tooltip = fmt::format("Go to this finding: {}", to_string(finding.kind)),
            .line = finding.places.front(),
            .step = finding.step,
            .finding = finding.kind};
    const bool fits =
        style.fonts.width(name, font::note) + 32 + (left > 1 ? room_for_the_rest : 0) <= row.width;
    if (!fits) {
      name = fmt::format("{} more", left);
      hit.tooltip = finding_name(finding);
      for (const Finding& other : input.findings.subspan(k + 1).first(std::min<std::size_t>(left - 1, 20)))
        hit.tooltip += "\n" + finding_name(other);
    }
    hit.rect = row.cut_left(std::min(style.fonts.width(name, font::note) + 18, row.width));
    row.cut_left(14);
    Rect link = hit.rect;
    add_finding_mark(drawing, style.theme, link.cut_left(16).centre(), finding);
    add_label(drawing, style, link, name, font::note, severity_colour(style.theme, finding.severity()));
    drawing.hits.push_back(std::move(hit));
    if (!fits) return;
  }
}

void add_finding_mark(Drawing& drawing, const Theme& theme, Point centre, const Finding& finding) {
  constexpr float reach = finding_mark_size / 2;
  drawing.add(Triangle{{centre.x, centre.y - reach},
                       {centre.x + reach, centre.y + reach},
                       {centre.x - reach, centre.y + reach},
                       severity_colour(theme, finding.severity())});
}

void add_arrowhead(Drawing& drawing, Point from, Point tip, float length, Colour colour) {
  const float scale = length / std::max(std::hypot(tip.x - from.x, tip.y - from.y), 0.01F);
  const Point back{(from.x - tip.x) * scale, (from.y - tip.y) * scale};
  drawing.add(Triangle{tip,
                       {tip.x + back.x + (back.y / 2), tip.y + back.y - (back.x / 2)},
                       {tip.x + back.x - (back.y / 2), tip.y + back.y + (back.x / 2)},
                       colour});
}

Extent zoomed_extent(const Selection& selection, const ZoomArea& area) {
  Extent extent = zoom_of(selection, area.key, area.total).value_or(area.shown);
  extent.count = std::min(std::max(extent.count, area.least_count), area.total);
  extent.first = std::clamp(extent.first, 0.0, area.total - extent.count);
  return extent;
}

std::uint32_t things_spanning(float width, float pitch) {
  return std::bit_ceil(static_cast<std::uint32_t>(std::ceil(width / pitch)));
}

std::string unrecorded_text(const ViewInput& input) {
  if (input.replay.is_recorded(input.launch_index(), input.selection.block)) return "";
  return fmt::format("Block {} ran but was not recorded, so it has no steps. Choose another block.",
                     replay::position_text(input.launch().config.grid, input.selection.block));
}

}  // namespace warpwalk::diagrams

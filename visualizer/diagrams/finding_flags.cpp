#include "visualizer/diagrams/finding_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/severity_colour.hpp"

namespace warpwalk::diagrams {
namespace {

template <typename Visit>
FindingFlags gather(const ViewInput& input, Visit visit) {
  FindingFlags flags;
  for (const Finding& finding : input.findings) {
    if (finding.launch == input.launch_index()) visit(finding, flags);
  }
  return sorted_flags(std::move(flags));
}

}  // namespace

// Kinds are listed with the gravest first.
FindingFlags sorted_flags(FindingFlags flags) {
  std::ranges::stable_sort(
      flags, {}, [](const FindingFlag& flag) { return std::tuple(flag.index, flag.outside, flag.kind); });
  const auto place = [](const FindingFlag& flag) { return std::pair(flag.index, flag.outside); };
  flags.erase(std::ranges::unique(flags, {}, place).begin(), flags.end());
  return flags;
}

FindingFlags slot_flags(const ViewInput& input, const Array& array, const replay::ArrayId& id) {
  if (array.length() == 0) return {};
  return gather(input, [&](const Finding& finding, FindingFlags& flags) {
    for (const CellRef& cell : finding.cells) {
      if (!lies_in_copy(array, id, cell)) continue;
      const std::int64_t offset = offset_of(cell.address);
      const bool outside = offset < 0 || std::cmp_greater_equal(offset, array.size);
      const std::uint64_t last = slot_at(array, offset + std::max(cell.size, 1U) - 1);
      for (std::uint64_t slot = slot_at(array, offset); slot <= last; ++slot)
        flags.push_back({slot, finding.kind, outside});
    }
  });
}

FindingFlags thread_flags(const ViewInput& input, std::uint64_t block) {
  return gather(input, [&](const Finding& finding, FindingFlags& flags) {
    for (const replay::ThreadId& thread : finding.threads) {
      if (thread.block == block) flags.push_back({thread.thread, finding.kind});
    }
  });
}

FindingFlags block_flags(const ViewInput& input) {
  return gather(input, [&](const Finding& finding, FindingFlags& flags) {
    for (const replay::ThreadId& thread : finding.threads) flags.push_back({thread.block, finding.kind});
  });
}

std::optional<FindingFlag> flag_within(const FindingFlags& flags, std::uint64_t first, std::uint64_t end) {
  std::optional<FindingFlag> gravest;
  for (auto flag = std::ranges::lower_bound(flags, first, {}, &FindingFlag::index);
       flag != flags.end() && flag->index < end; ++flag) {
    if (!flag->outside && (!gravest || flag->kind < gravest->kind)) gravest = *flag;
  }
  return gravest;
}

void add_flag(Drawing& drawing, const Theme& theme, Rect rect, findings::FindingKind kind) {
  const float reach = std::clamp(std::min(rect.width, rect.height) * 0.42F, 8.0F, 14.0F);
  const Point corner{std::max(rect.right(), reach + 2), rect.y};
  // The pale edge keeps it apart from a cell of much the same colour.
  for (const auto& [size, colour] :
       {std::pair(reach + 2, theme.panel), std::pair(reach, severity_colour(theme, severity_of(kind)))})
    drawing.add(Triangle{{corner.x - size, corner.y},
                         corner,
                         {corner.x, std::min(corner.y + size, drawing.size.height)},
                         colour});
}

void flag_hit(Drawing& drawing, const Theme& theme, std::size_t hit, const std::optional<FindingFlag>& flag) {
  if (!flag) return;
  add_flag(drawing, theme, drawing.hits.at(hit).rect, flag->kind);
  drawing.hits[hit].tooltip += fmt::format("\nmarked by a finding: {}", to_string(flag->kind));
}

void add_flag_link(Drawing& drawing, const Style& style, Rect& room, findings::FindingKind kind,
                   const std::string& words, Hit go) {
  constexpr float mark = 17;
  const float length = style.fonts.width(words, font::note) + 6;
  // Where room is short the heading matters more than the words.
  go.rect = room.cut_right(mark + (room.width > 2.5F * length ? length : 0));
  room.cut_right(6);
  Rect rest = go.rect;
  add_flag(drawing, style.theme, {rest.cut_left(mark).x - 12, rest.centre().y - 6, 26, 26}, kind);
  if (rest.width > 0)
    add_label(drawing, style, rest, words, font::note, severity_colour(style.theme, severity_of(kind)));
  go.tooltip = fmt::format("Marked by a finding: {}\nClick to go there", words);
  drawing.hits.push_back(std::move(go));
}

void add_hidden_flags(Drawing& drawing, const Style& style, Rect& room, std::span<const FindingFlag> hidden,
                      const std::function<PageTurn(std::uint64_t)>& go) {
  if (hidden.empty()) return;
  const FindingFlag& gravest = *std::ranges::min_element(hidden, {}, &FindingFlag::kind);
  add_flag_link(drawing, style, room, gravest.kind, with_commas(hidden.size()) + " off screen",
                {.turn = go(gravest.index)});
}

}  // namespace warpwalk::diagrams

// The lines on which the warps spend the most time.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "visualizer/diagrams/speed_parts.hpp"

namespace warpwalk::diagrams {
namespace {

void add_costly_line(Drawing& drawing, const SpeedInput& input, Rect row, const results::LineEstimate& line) {
  const Style& style = input.view.style;
  const Theme& theme = style.theme;
  const results::RunEstimate& run = input.choice.run();
  Hit hit{.rect = row,
          .tooltip = line_tooltip(run, line),
          .line = place_in_trace(run, line.place, input.view.replay.trace())};
  if (hit.line) hit.turn = turn_to_light({*hit.line});
  const std::optional<LitLine> lit = lit_line(input.view.selection);
  if (lit && lit->place == hit.line) drawing.add(Box{row, theme.current_line, {}, 4});
  drawing.hits.push_back(std::move(hit));

  const Font code{Face::mono, input.is_large ? std::min(std::floor(row.width / 38), 16.0F) : 13.0F};
  row = row.inset(0, 1);
  Rect share = row.cut_left(std::clamp(row.width / 6, 90.0F, 160.0F));
  add_label(drawing, style, share.cut_right(input.is_large ? 54 : 48), percent_text(line.time_share),
            {Face::bold, input.label_font().size}, theme.text, Align::right);
  Rect bar = share.inset(0, (share.height - 14) / 2);
  drawing.add(Box{bar, theme.inset, {theme.border}, 3});
  bar.width = std::max(bar.width * static_cast<float>(std::min(line.time_share, 1.0)), 3.0F);
  drawing.add(Box{bar, theme.accent, {}, 3});

  row.cut_left(12);
  Rect source = row.cut_top(row.height / 2);
  if (line.place.line == 0) {
    add_label(drawing, style, source, "code of no line", input.note_font(), theme.text);
  } else {
    source.cut_left(add_label(drawing, style, source, std::to_string(line.place.line), code, theme.muted) +
                    8);
    add_label(drawing, style, source, source_line_text(run, line.place), code, theme.text);
  }
  std::vector<std::string> counts = count_texts(line.counts);
  const auto joined_counts = [&] { return fmt::to_string(fmt::join(counts, ", ")); };
  while (counts.size() > 1 && style.fonts.width(joined_counts(), input.note_font()) > row.width)
    counts.pop_back();
  add_label(drawing, style, row, joined_counts(), input.note_font(), theme.muted);
}

}  // namespace

void add_costliest_lines(Drawing& drawing, const SpeedInput& input, Rect room) {
  Rect pager =
      add_part_heading(drawing, input, room, "The costliest lines",
                       "Shares of the cycles that warps spend issuing or waiting\nA click lights a line "
                       "in the source");
  std::vector<const results::LineEstimate*> lines;
  for (const results::LineEstimate& line : input.choice.launch().lines) {
    if (line.time_share > 0) lines.push_back(&line);
  }
  std::ranges::sort(lines, {}, [](const auto* line) { return std::pair(-line->time_share, line->place); });
  const float pitch = input.is_large ? 46 : 38;
  const Page page = choose_page(input.view.selection, "costly lines", lines.size(),
                                static_cast<std::uint64_t>(std::max(room.height / pitch, 0.0F)), 0);
  add_pager(drawing, input.view.style, pager, page.counted_from_one(), "");
  for (auto k = static_cast<std::size_t>(page.first); k < page.end && room.height >= pitch; ++k)
    add_costly_line(drawing, input, room.cut_top(pitch), *lines[k]);
}

}  // namespace warpwalk::diagrams

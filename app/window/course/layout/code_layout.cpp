#include "app/window/course/layout/code_layout.hpp"

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/source_listing.hpp"

namespace warpwalk::layout {
namespace {

diagrams::Rect rows_of_line(const diagrams::Listing& listing, std::uint32_t line, float x, float width) {
  return {x, listing.top_of(line), width, listing.top_of(line + 1) - listing.top_of(line)};
}

void add_code_rows(diagrams::Drawing& drawing, const diagrams::Style& style, const diagrams::Listing& listing,
                   float x) {
  diagrams::Rect room{x, 0, listing.gutter, listing.height()};
  for (const diagrams::ListingRow& row : listing.rows) {
    const diagrams::Rect gutter = room.cut_top(listing.row_height);
    if (!row.continues) {
      add_label(drawing, style, gutter.inset(9, 0), std::to_string(row.line), diagrams::font::index,
                style.theme.faint, diagrams::Align::right);
    }
    const diagrams::Font font = row.comment ? listing.comment_font : listing.font;
    const float advance = style.fonts.width("0", font);
    for (const diagrams::ListingSpan& span : row.spans) {
      drawing.add(
          diagrams::Text{{gutter.right() + (advance * static_cast<float>(span.column)), gutter.centre().y},
                         span.text,
                         font,
                         colour_of(style.theme, span.kind)});
    }
  }
  drawing.size.height = std::max(drawing.size.height, listing.height());
}

// Neighbouring lines make one.
std::vector<diagrams::Rect> linked_runs(const lesson::CodeVersion& version, const diagrams::Listing& listing,
                                        const std::string& name, float x, float width) {
  std::vector<diagrams::Rect> runs;
  for (const auto& [line, link] : version.links) {
    if (link != name) continue;
    const diagrams::Rect rect = rows_of_line(listing, line, x, width);
    if (!runs.empty() && runs.back().bottom() >= rect.y) {
      runs.back().height += rect.height;
    } else {
      runs.push_back(rect);
    }
  }
  return runs;
}

// In order, and any that are left over to the other side's last.
void add_link_curves(diagrams::Drawing& drawing, const std::vector<diagrams::Rect>& lefts,
                     const std::vector<diagrams::Rect>& rights, diagrams::Stroke stroke) {
  if (lefts.empty() || rights.empty()) return;
  for (std::size_t k = 0; k < std::max(lefts.size(), rights.size()); ++k) {
    const diagrams::Rect& left = lefts[std::min(k, lefts.size() - 1)];
    const diagrams::Rect& right = rights[std::min(k, rights.size() - 1)];
    const float middle = (left.right() + right.x) / 2;
    drawing.add(diagrams::Curve{{left.right(), left.centre().y},
                                {middle, left.centre().y},
                                {middle, right.centre().y},
                                {right.x, right.centre().y},
                                stroke});
  }
}

}  // namespace

diagrams::Drawing draw_plain_code(const diagrams::Style& style, std::string_view text, float width,
                                  std::uint32_t marked) {
  const diagrams::Listing listing = make_listing(style, text, width);
  diagrams::Drawing drawing{{width, 0}};
  if (const diagrams::Rect rect = rows_of_line(listing, marked, 0, width); rect.height > 0) {
    drawing.add(diagrams::Box{rect, style.theme.current_line});
    drawing.add(diagrams::Box{{0, rect.y, 3, rect.height}, style.theme.warning});
    drawing.hits.push_back({rect});
  }
  add_code_rows(drawing, style, listing, 0);
  return drawing;
}

std::vector<std::string> link_names(const lesson::CodeVersion& left, const lesson::CodeVersion& right) {
  std::vector<std::string> names;
  for (const lesson::CodeVersion* version : {&left, &right}) {
    for (const auto& [line, name] : version->links) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

diagrams::Colour link_colour(const diagrams::Theme& theme, std::size_t place) {
  return theme.thread(static_cast<std::uint32_t>(place));
}

diagrams::Drawing draw_versions(const diagrams::Style& style, const lesson::CodeVersion& left,
                                const lesson::CodeVersion& right, float width, const std::string& lit) {
  const diagrams::Theme& theme = style.theme;
  const float half = (width - versions_gap) / 2;
  const diagrams::Listing left_rows = make_listing(style, left.listing.text, half);
  const diagrams::Listing right_rows = make_listing(style, right.listing.text, half);
  const std::vector<std::string> names = link_names(left, right);
  diagrams::Drawing drawing{{width, 0}};
  for (std::size_t k = 0; k < names.size(); ++k) {
    const diagrams::Colour colour = link_colour(theme, k);
    const bool is_lit = names[k] == lit;
    const std::vector<diagrams::Rect> lefts = linked_runs(left, left_rows, names[k], 0, half);
    const std::vector<diagrams::Rect> rights = linked_runs(right, right_rows, names[k], width - half, half);
    for (const std::vector<diagrams::Rect>* runs : {&lefts, &rights}) {
      for (const diagrams::Rect& run : *runs) {
        drawing.add(diagrams::Box{run,
                                  is_lit ? theme.tint(colour) : theme.wash(colour),
                                  {is_lit ? colour : diagrams::Colour{}},
                                  3});
        drawing.add(diagrams::Box{{runs == &lefts ? run.right() - 3 : run.x, run.y, 3, run.height}, colour});
        drawing.hits.push_back({run, names[k]});
      }
    }
    add_link_curves(
        drawing, lefts, rights,
        is_lit ? diagrams::Stroke{colour, 3} : diagrams::Stroke{mix(theme.panel, colour, 0.6F), 1.5F});
  }
  add_code_rows(drawing, style, left_rows, 0);
  add_code_rows(drawing, style, right_rows, width - half);
  return drawing;
}

}  // namespace warpwalk::layout

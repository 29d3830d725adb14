#include "visualizer/diagrams/source_listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "kernels/base/utf8.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/severity_colour.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/threads.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float least_listing_type = 13;
constexpr float least_comment_type = 12;
constexpr float dot_pitch = 13;
constexpr float right_margin = 6;
constexpr std::size_t tab_width = 4;

// One column's worth.
struct Glyph {
  std::string_view bytes;
  TokenClass kind = TokenClass::plain;
};

using GlyphLine = std::vector<Glyph>;

std::vector<GlyphLine> split_lines(std::string_view source) {
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  const std::vector<TokenClass> classes = classify_source(source);
  std::vector<GlyphLine> lines(1);
  for (std::size_t at = 0, end = 0; at < source.size(); at = end) {
    end = utf8::character_end(source, at);
    GlyphLine& line = lines.back();
    if (source[at] == '\n') {
      lines.emplace_back();
    } else if (source[at] == '\t') {
      line.insert(line.end(), tab_width - (line.size() % tab_width), {" ", classes[at]});
    } else if (source[at] != '\r') {
      line.push_back({source.substr(at, end - at), classes[at]});
    }
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

// Leaves out a comment at the end.
std::size_t code_length(const GlyphLine& line) {
  std::size_t length = line.size();
  while (length > 0 && (line[length - 1].kind == TokenClass::comment || line[length - 1].bytes == " "))
    --length;
  return length;
}

void add_rows(std::vector<ListingRow>& rows, const GlyphLine& line, std::uint32_t number,
              std::size_t columns) {
  std::size_t indent = 0;
  while (indent < line.size() && line[indent].bytes == " ") ++indent;
  for (std::size_t at = 0; at == 0 || at < line.size();) {
    ListingRow& row = rows.emplace_back(ListingRow{number, at > 0, code_length(line) == 0});
    std::size_t column = at > 0 ? std::min(indent + 3, columns / 2) : 0;
    std::size_t end = std::min(line.size(), at + columns - column);
    if (end < line.size()) {
      std::size_t space = end;
      while (space > std::max(at, indent) && line[space - 1].bytes != " ") --space;
      if (space > std::max(at, indent)) end = space;
    }
    // A span for each word keeps the columns true at any display scale.
    for (bool joined = false; at < end; ++at, ++column) {
      const bool blank = line[at].bytes == " ";
      if (!blank && (!joined || row.spans.back().kind != line[at].kind))
        row.spans.push_back({"", line[at].kind, column});
      if (!blank) row.spans.back().text += line[at].bytes;
      joined = !blank;
    }
    if (line.empty()) return;
  }
}

// A dot for each thread that runs the line and a square for each that waits there; a count if they are many.
void add_thread_dots(Drawing& drawing, const ViewInput& input, Rect room,
                     const std::vector<ThreadAtLine>& threads) {
  const Style& style = input.style;
  const LaunchConfig& config = input.launch().config;
  std::size_t shown = std::min<std::size_t>(threads.size(), 8);
  if (shown < threads.size() || static_cast<float>(shown) * dot_pitch > room.width) {
    const std::string count = fmt::format("×{}", with_commas(threads.size()));
    const float width = style.fonts.width(count, font::note);
    if (width > room.width) return;
    const Rect rect = room.cut_right(width);
    add_label(drawing, style, rect, count, font::note, style.theme.muted);
    drawing.hits.push_back({rect, replay::count_of(threads.size(), "thread") + " of this block"});
    room.cut_right(2);
    shown =
        std::min<std::size_t>({shown, 4, static_cast<std::size_t>(std::max(room.width, 0.0F) / dot_pitch)});
  }
  room = room.cut_right(static_cast<float>(shown) * dot_pitch);
  for (const auto [thread, waiting] : std::span(threads).first(shown)) {
    const Rect slot = room.cut_left(dot_pitch);
    const Colour colour = style.theme.thread(thread);
    if (waiting) {
      drawing.add(Box{slot.inset(1.5F, (slot.height - 10) / 2), style.theme.tint(colour), {colour, 1.5F}, 1});
    } else {
      drawing.add(Circle{slot.centre(), 5.5F, colour});
    }
    const replay::ThreadId id{input.selection.block, thread};
    drawing.hits.push_back(
        {slot, thread_text(config, id) + (waiting ? " waits here" : " runs this line"), id.block, thread});
  }
}

// A line with findings has its number on the colour of the gravest. Returns the colour for the number.
std::optional<Colour> add_finding_mark(Drawing& drawing, const ViewInput& input, Rect gutter, Place line) {
  const Theme& theme = input.style.theme;
  const Finding* gravest = nullptr;
  std::string tooltip;
  for (const Finding& finding : input.findings) {
    if (std::ranges::count(finding.places, line) == 0) continue;
    if (gravest == nullptr) gravest = &finding;
    tooltip +=
        fmt::format("{}{}: {}", tooltip.empty() ? "" : "\n", to_string(finding.kind), finding.message());
  }
  if (gravest == nullptr) return std::nullopt;
  const Colour colour = severity_colour(theme, gravest->severity());
  const bool loud = gravest->severity() != findings::Severity::note;
  drawing.add(Box{gutter.inset(5, 1.5F), loud ? colour : Colour{}, {colour}, 5});
  drawing.hits.push_back(
      {.rect = gutter, .tooltip = tooltip, .line = line, .step = gravest->step, .finding = gravest->kind});
  return loud ? theme.panel : colour;
}

}  // namespace

std::map<std::uint32_t, std::vector<ThreadAtLine>> threads_by_line(const ViewInput& input,
                                                                   std::uint32_t file) {
  std::map<std::uint32_t, std::vector<ThreadAtLine>> lines;
  if (input.replay.steps().empty()) return lines;
  const replay::Step& step = input.replay.steps().at(input.step);
  for (std::uint32_t warp = 0; warp < input.replay.launch(step.launch).config.warps_per_block(); ++warp) {
    std::uint32_t thread = warp * warp_size;
    for (const replay::ThreadState& state :
         warp_state(input.replay, input.step, input.selection.block, warp)) {
      if (state.status == replay::ThreadStatus::active && step.place.file == file)
        lines[step.place.line].push_back({thread, false});
      if (state.status == replay::ThreadStatus::waiting && state.place.file == file) {
        lines[state.place.line].push_back({thread, true});
      }
      ++thread;
    }
  }
  return lines;
}

float Listing::top_of(std::uint32_t line) const {
  return row_height *
         static_cast<float>(std::ranges::lower_bound(rows, line, {}, &ListingRow::line) - rows.begin());
}

Listing make_listing(const Style& style, std::string_view source, float width) {
  const std::vector<GlyphLine> lines = split_lines(source);
  std::size_t longest_code = 0;
  std::size_t longest_comment = 0;
  for (const GlyphLine& line : lines) {
    longest_code = std::max(longest_code, code_length(line));
    if (code_length(line) == 0) longest_comment = std::max(longest_comment, line.size());
  }

  Listing listing{
      .gutter = style.fonts.width(std::to_string(std::max<std::size_t>(lines.size(), 10)), font::index) + 20};
  const auto columns = [&](Font font) {
    const float room = width - listing.gutter - right_margin;
    return static_cast<std::size_t>(std::max(room / style.fonts.width("0", font), 8.0F));
  };
  const auto shrunk = [&](Font font, float least, std::size_t wanted) {
    while (font.size > least && columns(font) < wanted) font.size -= 0.5F;
    return font;
  };
  listing.font = shrunk(font::code, least_listing_type, longest_code);
  listing.comment_font = shrunk(listing.font, least_comment_type, longest_comment);
  if (columns(listing.comment_font) < longest_comment) listing.comment_font = listing.font;
  listing.row_height = std::round(listing.font.size * 1.45F);
  for (std::uint32_t k = 0; k < lines.size(); ++k) {
    add_rows(listing.rows, lines[k], k + 1,
             columns(code_length(lines[k]) == 0 ? listing.comment_font : listing.font));
  }
  return listing;
}

float add_listing_row(Drawing& drawing, const Style& style, const Listing& listing, const ListingRow& row,
                      Point at) {
  const Font font = row.comment ? listing.comment_font : listing.font;
  const float advance = style.fonts.width("0", font);
  float used = 0;
  for (const ListingSpan& span : row.spans) {
    used = advance * static_cast<float>(span.column);
    drawing.add(Text{{at.x + used, at.y}, span.text, font, colour_of(style.theme, span.kind)});
    used += style.fonts.width(span.text, font);
  }
  return used;
}

Drawing draw_listing(const ViewInput& input, const Listing& listing, std::size_t first_row) {
  const Style& style = input.style;
  const std::vector<replay::Step>& steps = input.replay.steps();
  const bool is_over = !input.selection.call && !lit_line(input.selection) && !steps.empty() &&
                       steps.at(input.step).kind == replay::StepKind::end;
  const Place focus = is_over ? Place{} : place_in_focus(input.replay, input.step, input.selection);
  const auto threads = threads_by_line(input, listing.file);
  Drawing drawing{input.frame};
  Rect room{0, 0, input.frame.width, input.frame.height};
  for (std::size_t k = first_row; k < listing.rows.size() && room.height >= listing.row_height; ++k) {
    const ListingRow& row = listing.rows[k];
    Rect rect = room.cut_top(listing.row_height);
    const Place line{listing.file, row.line};
    const bool current = line == focus;
    if (current) {
      drawing.add(Box{rect, style.theme.current_line});
      drawing.add(Box{{rect.x, rect.y, 3, rect.height}, style.theme.warning});
    }
    if (!row.comment && !row.continues) {
      const float height =
          std::min(listing.top_of(row.line + 1) - listing.top_of(row.line), room.height + rect.height);
      drawing.hits.push_back({.rect = {rect.x, rect.y, rect.width, height}, .line = line});
    }
    const Rect gutter = rect.cut_left(listing.gutter);
    if (!row.continues) {
      const Colour ink = add_finding_mark(drawing, input, gutter, line)
                             .value_or(current ? style.theme.text : style.theme.faint);
      add_label(drawing, style, gutter.inset(9, 0), std::to_string(row.line), font::index, ink, Align::right);
    }
    const float used = add_listing_row(drawing, style, listing, row, {rect.x, rect.centre().y});
    const bool last = k + 1 == listing.rows.size() || !listing.rows[k + 1].continues;
    if (const auto here = threads.find(row.line); last && here != threads.end()) {
      rect.cut_left(used + 4);
      rect.cut_right(right_margin);
      add_thread_dots(drawing, input, rect, here->second);
    }
  }
  return drawing;
}

}  // namespace warpwalk::diagrams

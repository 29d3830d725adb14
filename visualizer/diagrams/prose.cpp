#include "visualizer/diagrams/prose.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/base/words.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float line_spacing = 1.45F;
constexpr float code_padding = 2;  // On each side, inside the tint.

bool has_name_at(std::string_view text, std::size_t at) {
  return at < text.size() && words::is_name_character(text[at]);
}

// The next backtick, past any quoted text. The end of the line if there is none.
std::size_t next_backtick(std::string_view line, std::size_t at) {
  for (; at < line.size() && line[at] != '`'; ++at) {
    if (line.substr(at).starts_with("'`'")) at += 2;
    if (line[at] == '"' && line.find('"', at + 1) != std::string_view::npos) at = line.find('"', at + 1);
  }
  return std::min(at, line.size());
}

// The tests keep a file such as `x`.cu, and a linker's `quotes', from being taken for code.
bool encloses_code(std::string_view line, std::size_t open, std::size_t close) {
  return close < line.size() && close > open + 1 && line[open + 1] != ' ' && line[close - 1] != ' ' &&
         !has_name_at(line, open - 1) &&
         !has_name_at(line, close + (line.substr(close).starts_with("`.") ? 2 : 1));
}

void append_run(TextRuns& runs, std::string_view text, bool is_code) {
  if (text.empty()) return;
  if (runs.empty() || runs.back().is_code != is_code) runs.push_back({"", is_code});
  runs.back().text += text;
}

TextRuns runs_in(std::string_view prose, Font font) {
  return font.face == Face::mono ? TextRuns{{std::string(prose)}} : split_code(prose);
}

std::string joined(const TextRuns& runs) {
  std::string text;
  for (const TextRun& run : runs) text += run.text;
  return text;
}

// The bytes [first, end) of their text.
TextRuns runs_between(const TextRuns& runs, std::size_t first, std::size_t end) {
  TextRuns part;
  for (const auto& [text, is_code] : runs) {
    if (first < text.size()) append_run(part, std::string_view(text).substr(first, end - first), is_code);
    first -= std::min(first, text.size());
    end -= std::min(end, text.size());
  }
  return part;
}

Font font_of(const TextRun& run, Font font) { return run.is_code ? Font{Face::mono, font.size} : font; }
float padding_of(const TextRun& run) { return run.is_code ? code_padding : 0; }

float width_of(const Fonts& fonts, const TextRun& run, Font font) {
  return fonts.width(run.text, font_of(run, font)) + (2 * padding_of(run));
}

// The last run that has room is cut short, or else gives way to the one before it.
void elide_runs(const Fonts& fonts, TextRuns& line, Font font, float room) {
  while (!line.empty() && prose_width(fonts, line, font) > room + 0.01F) {
    TextRun last = std::move(line.back());
    line.pop_back();
    const float left = room - prose_width(fonts, line, font) - (2 * padding_of(last));
    last.text = fonts.elide(last.text, font_of(last, font), left);
    if (!last.text.empty()) return line.push_back(std::move(last));
    if (!line.empty()) line.back().text += "…";
  }
}

float add_runs(Drawing& drawing, const Fonts& fonts, Rect room, TextRuns line, Font font, Colour colour,
               Align align) {
  elide_runs(fonts, line, font, room.width);
  const float width = prose_width(fonts, line, font);
  const float share = align == Align::left ? 0 : (align == Align::centre ? 0.5F : 1);
  Point at{room.x + (share * room.width), room.centre().y};
  if (line.size() == 1 && !line[0].is_code) {
    // A lone text keeps its anchor, so that it stays in place in an SVG viewer's own font.
    if (width > 0) drawing.add(Text{at, std::move(line[0].text), font, colour, align});
    return width;
  }
  at.x -= share * width;
  for (const TextRun& run : line) {
    const Font own = font_of(run, font);
    const float length = width_of(fonts, run, font);
    const float height = std::min(font.size * 1.3F, room.height);
    if (run.is_code)
      drawing.add(Box{
          {at.x, at.y - (height / 2), length, height}, {colour.red, colour.green, colour.blue, 26}, {}, 3});
    const float to_baseline = (fonts.capital_height(font) - fonts.capital_height(own)) / 2;
    drawing.add(Text{{at.x + padding_of(run), at.y + to_baseline},
                     run.text,
                     own,
                     colour,
                     Align::left,
                     &run != line.data()});
    at.x += length;
  }
  return width;
}

}  // namespace

TextRuns split_code(std::string_view prose) {
  TextRuns runs;
  while (!prose.empty()) {
    const std::string_view line = prose.substr(0, prose.find('\n'));
    std::size_t done = 0;
    if (line.starts_with('\t')) {
      append_run(runs, line.substr(1), true);
      done = line.size();
    }
    for (std::size_t open = next_backtick(line, done); open < line.size();
         open = next_backtick(line, std::max(done, open + 1))) {
      const std::size_t close = next_backtick(line, open + 1);
      if (!encloses_code(line, open, close)) continue;
      append_run(runs, line.substr(done, open - done), false);
      append_run(runs, line.substr(open + 1, close - open - 1), true);
      done = close + 1;
    }
    append_run(runs, prose.substr(done, line.size() + 1 - done), false);
    prose.remove_prefix(std::min(line.size() + 1, prose.size()));
  }
  return runs;
}

std::string plain_text(std::string_view prose) { return joined(split_code(prose)); }

std::vector<TextRuns> wrap_prose(const Fonts& fonts, std::string_view prose, Font font, float room) {
  const TextRuns runs = runs_in(prose, font);
  std::vector<TextRuns> lines;
  const std::string text = joined(runs);
  if (std::ranges::none_of(runs, &TextRun::is_code)) {
    for (std::string& line : fonts.wrap(text, font, room)) lines.push_back({{std::move(line)}});
    return lines;
  }
  for (std::size_t first = 0; first < text.size();) {
    const auto break_from = [&](std::size_t at) {
      return std::min(text.find_first_of(" \n", at), text.size());
    };
    const auto fits = [&](std::size_t end) {
      return prose_width(fonts, runs_between(runs, first, end), font) <= room + 0.01F;
    };
    std::size_t end = break_from(first);
    const bool splits_word = end > first && !fits(end);
    if (splits_word)
      end = first +
            fonts.wrap(text.substr(first, end - first), {Face::mono, font.size}, room - (2 * code_padding))[0]
                .size();
    while (!splits_word && text[end] == ' ' && fits(break_from(end + 1))) end = break_from(end + 1);
    lines.push_back(runs_between(runs, first, end));
    first = end == break_from(end) ? end + 1 : end;
  }
  return lines;
}

float prose_width(const Fonts& fonts, const TextRuns& line, Font font) {
  float width = 0;
  for (const TextRun& run : line) width += width_of(fonts, run, font);
  return width;
}

float prose_width(const Fonts& fonts, std::string_view prose, Font font) {
  return prose_width(fonts, runs_in(prose, font), font);
}

float add_label(Drawing& drawing, const Style& style, Rect room, std::string_view prose, Font font,
                Colour colour, Align align) {
  return add_runs(drawing, style.fonts, room, runs_in(prose, font), font, colour, align);
}

float line_pitch(Font font) { return std::round(font.size * line_spacing); }

float paragraph_height(const Style& style, std::string_view prose, Font font, float width) {
  return line_pitch(font) * static_cast<float>(wrap_prose(style.fonts, prose, font, width).size());
}

float add_paragraph(Drawing& drawing, const Style& style, Rect room, std::string_view prose, Font font,
                    Colour colour, Align align) {
  const float pitch = line_pitch(font);
  std::vector<TextRuns> lines = wrap_prose(style.fonts, prose, font, room.width);
  const auto fitting = static_cast<std::size_t>(std::max((room.height + 0.01F) / pitch, 0.0F));
  if (lines.size() > fitting) {
    lines.resize(fitting);
    if (!lines.empty()) append_run(lines.back(), "…", false);
  }
  for (TextRuns& line : lines)
    add_runs(drawing, style.fonts, room.cut_top(pitch), std::move(line), font, colour, align);
  return pitch * static_cast<float>(lines.size());
}

}  // namespace warpwalk::diagrams

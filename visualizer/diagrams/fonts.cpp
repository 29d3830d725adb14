#include "visualizer/diagrams/fonts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/base/error.hpp"
#include "kernels/base/utf8.hpp"
#include "messages/files.hpp"

// Dear ImGui rasterises with this same library, so the two agree on every advance.
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

namespace warpwalk::diagrams {
namespace {

constexpr std::string_view ellipsis = "…";

// Reads the character at `at` and moves past it.
int next_character(std::string_view text, std::size_t& at) {
  const std::string_view character = utf8::character_at(text, at);
  at += character.size();
  return static_cast<int>(utf8::code_of(character).value_or(utf8::replacement));
}

}  // namespace

// Lengths are in the font's own units.
struct Fonts::Typeface {
  std::vector<std::uint8_t> bytes;
  stbtt_fontinfo info{};
  float ascent = 0;
  float height = 0;
  float capital = 0;
  float em = 0;
  std::array<float, 128> ascii{};

  Typeface(const char* name, const Files& files) {
    const Files::Path path = files.font(name);
    const std::string contents = files.has(path) ? files.bytes(path, {"a font", 16}) : "";
    bytes.assign(contents.begin(), contents.end());
    constexpr std::size_t least_size = 1024;
    if (bytes.size() < least_size || stbtt_GetFontOffsetForIndex(bytes.data(), 0) != 0 ||
        stbtt_InitFont(&info, bytes.data(), 0) == 0) {
      throw InputError(name, 0, msg::font_missing());
    }
    int above = 0;
    int below = 0;
    int top = 0;
    stbtt_GetFontVMetrics(&info, &above, &below, nullptr);
    stbtt_GetCodepointBox(&info, 'H', nullptr, nullptr, nullptr, &top);
    ascent = static_cast<float>(above);
    height = static_cast<float>(above - below);
    capital = static_cast<float>(top);
    em = 1 / stbtt_ScaleForMappingEmToPixels(&info, 1);
    for (std::size_t c = 0; c < ascii.size(); ++c) ascii.at(c) = look_up(static_cast<int>(c));
  }

  [[nodiscard]] float look_up(int character) const {
    int glyph = stbtt_FindGlyphIndex(&info, character);
    if (glyph == 0) glyph = stbtt_FindGlyphIndex(&info, utf8::replacement);
    if (glyph == 0) glyph = stbtt_FindGlyphIndex(&info, '?');
    int width = 0;
    stbtt_GetGlyphHMetrics(&info, glyph, &width, nullptr);
    return static_cast<float>(width);
  }

  [[nodiscard]] float advance(int character) const {
    const auto index = static_cast<std::size_t>(character);
    return index < ascii.size() ? ascii.at(index) : look_up(character);
  }
};

Fonts::Fonts(const Files& files) {
  for (const char* name :
       {"IBMPlexSans-Regular.ttf", "IBMPlexSans-SemiBold.ttf", "SourceCodePro-Regular.ttf"}) {
    typefaces_.push_back(std::make_shared<const Typeface>(name, files));
  }
}

const Fonts::Typeface& Fonts::typeface(Face face) const {
  return *typefaces_[static_cast<std::size_t>(face)];
}

std::span<const std::uint8_t> Fonts::file(Face face) const { return typeface(face).bytes; }

float Fonts::line_height(Font font) const {
  const Typeface& face = typeface(font.face);
  return std::round(font.size * face.height / face.em);
}

float Fonts::scale(Font font) const { return line_height(font) / typeface(font.face).height; }
float Fonts::ascent(Font font) const { return typeface(font.face).ascent * scale(font); }
float Fonts::capital_height(Font font) const { return typeface(font.face).capital * scale(font); }

float Fonts::width(std::string_view text, Font font) const {
  const Typeface& face = typeface(font.face);
  float units = 0;
  for (std::size_t at = 0; at < text.size();) units += face.advance(next_character(text, at));
  return units * scale(font);
}

Rect Fonts::bounds(const Text& text) const {
  const float length = width(text.text, text.font);
  float left = text.at.x;
  if (text.align == Align::centre) left -= length / 2;
  if (text.align == Align::right) left -= length;
  return {left, text.at.y - (0.42F * text.font.size), length, 0.92F * text.font.size};
}

std::size_t Fonts::bytes_that_fit(std::string_view text, Font font, float room) const {
  const Typeface& face = typeface(font.face);
  float units = (room + 0.01F) / scale(font);
  std::size_t fitting = 0;
  for (std::size_t at = 0; at < text.size(); fitting = at) {
    units -= face.advance(next_character(text, at));
    if (units < 0) break;
  }
  return fitting;
}

std::string Fonts::elide(std::string_view text, Font font, float room) const {
  if (bytes_that_fit(text, font, room) == text.size()) return std::string(text);
  room -= width(ellipsis, font);
  if (room < 0) return {};
  return std::string(text.substr(0, bytes_that_fit(text, font, room))).append(ellipsis);
}

std::vector<std::string> Fonts::wrap(std::string_view text, Font font, float room) const {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view paragraph = text.substr(0, text.find('\n'));
    std::size_t end = bytes_that_fit(paragraph, font, room);
    std::size_t next = end + 1;
    if (end < paragraph.size()) {
      const std::size_t space = paragraph.rfind(' ', end);
      if (space != std::string_view::npos && space > 0) {
        end = space;
        next = space + 1;
      } else {
        if (end == 0) end = utf8::character_end(paragraph, 0);
        next = end;
      }
    }
    lines.emplace_back(paragraph.substr(0, end));
    text.remove_prefix(std::min(next, text.size()));
  }
  return lines;
}

}  // namespace warpwalk::diagrams

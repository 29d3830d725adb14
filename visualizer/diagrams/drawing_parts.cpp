#include "visualizer/diagrams/drawing_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpwalk::diagrams {
namespace {

constexpr float least_number_size = 12;

// "1.6e+08" becomes "1.6e8".
std::string tighten_exponent(std::string text) {
  const std::size_t e = text.find('e');
  if (e == std::string::npos) return text;
  return fmt::format("{}e{}", text.substr(0, e), std::stoi(text.substr(e + 1)));
}

void add_page_button(Drawing& drawing, const Theme& theme, Rect rect, const Page& page, bool forwards) {
  const bool enabled = forwards ? page.number + 1 < page.count : page.number > 0;
  const Point middle = rect.centre();
  const float reach = forwards ? 3.5F : -3.5F;
  drawing.add(Box{rect, theme.panel, {theme.border}, 5});
  drawing.add(Triangle{{middle.x - reach, middle.y - 5},
                       {middle.x + reach, middle.y},
                       {middle.x - reach, middle.y + 5},
                       enabled ? theme.text : theme.outline});
  if (!enabled) return;
  drawing.hits.push_back({.rect = rect,
                          .tooltip = forwards ? "Show the next ones" : "Show the ones before",
                          .turn = PageTurn{page.key, forwards ? page.number + 1 : page.number - 1}});
}

}  // namespace

std::string shorten_number(Scalar scalar, Bits bits, std::size_t characters) {
  std::string text = format_value(scalar, bits);
  if (text.size() <= characters) return text;
  if (scalar == Scalar::boolean) return bits != 0 ? "1" : "0";
  if (scalar == Scalar::pointer) return "…";
  const double value = to_double(scalar, bits);
  for (std::size_t digits = characters; digits > 0; --digits) {
    text = tighten_exponent(fmt::format("{:.{}g}", value, digits));
    if (text.size() <= characters) return text;
  }
  return "…";
}

std::size_t characters_wanted(Scalar scalar, Bits bits) {
  const std::size_t exact = format_value(scalar, bits).size();
  const bool fraction = is_floating(scalar) && std::trunc(to_double(scalar, bits)) != to_double(scalar, bits);
  if (!fraction) return exact;
  // Cut to five characters, 130.02234 would pass for a whole number.
  return std::min<std::size_t>(exact, std::fabs(to_double(scalar, bits)) < 100 ? 5 : 9);
}

std::string with_commas(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

void add_number(Drawing& drawing, const Style& style, Rect room, Scalar scalar, Bits bits, Colour colour,
                float largest) {
  Font font{Face::mono, std::floor(std::min(largest, room.height))};
  const auto characters = [&] {
    return static_cast<std::size_t>(std::max(room.width / style.fonts.width("0", font), 0.0F));
  };
  const std::size_t wanted = characters_wanted(scalar, bits);
  while (font.size > least_number_size && characters() < wanted) font.size -= 1;
  if (characters() == 0) return;
  drawing.add(Text{room.centre(), shorten_number(scalar, bits, characters()), font, colour, Align::centre});
}

void add_footnote(Drawing& drawing, const Style& style, Rect& room, std::string_view prose, float most) {
  const float height = std::min(paragraph_height(style, prose, font::note, room.width), most);
  add_paragraph(drawing, style, room.cut_bottom(height), prose, font::note, style.theme.muted);
  room.cut_bottom(3);
}

void add_toggle(Drawing& drawing, const Style& style, Rect rect, std::string_view prose, Font font,
                bool is_on) {
  const Theme& theme = style.theme;
  drawing.add(Box{rect, is_on ? theme.accent : theme.inset, {is_on ? theme.accent : theme.outline}, 5});
  add_label(drawing, style, rect, prose, font, is_on ? theme.on_accent : theme.text, Align::centre);
}

std::optional<Rect> add_legend_entry(Drawing& drawing, const Style& style, Rect& room, std::string_view words,
                                     float sample_width, float gap) {
  if (room.width < sample_width + 5 + style.fonts.width(words, font::note)) return std::nullopt;
  const Rect sample = room.cut_left(sample_width);
  room.cut_left(5);
  room.cut_left(add_label(drawing, style, room, words, font::note, style.theme.muted) + gap);
  return sample;
}

float badge_width(const Style& style, std::uint32_t thread) {
  return std::ceil(style.fonts.width(fmt::format("t{}", thread), font::badge)) + 11;
}

void add_badge(Drawing& drawing, const Style& style, Point centre, std::uint32_t thread, bool strong) {
  const Theme& theme = style.theme;
  const float width = badge_width(style, thread);
  const Colour fill = strong ? theme.thread(thread) : theme.tint(theme.thread(thread));
  const Rect pill{centre.x - (width / 2), centre.y - (badge_height / 2), width, badge_height};
  drawing.add(Box{pill, fill, {}, badge_height / 2});
  drawing.add(Text{centre, fmt::format("t{}", thread), font::badge, strong ? theme.ink_on(fill) : theme.muted,
                   Align::centre});
}

void add_cell(Drawing& drawing, const Style& style, const ValueCell& cell) {
  const Theme& theme = style.theme;
  const bool faded = cell.emphasis == Emphasis::faded;
  Box box{cell.rect, theme.inset, {theme.outline, 1.25F}, std::min(6.0F, cell.rect.height / 4)};
  if (cell.thread) {
    const Colour colour = theme.thread(*cell.thread);
    box.fill = faded ? theme.wash(colour) : theme.tint(colour);
    box.outline = {faded ? mix(theme.panel, colour, 0.55F) : colour, 1.5F, block_dash(cell.block)};
  }
  if (cell.emphasis == Emphasis::strong) box.outline.width = 2.5F;
  drawing.add(box);

  const bool badged = cell.thread && cell.badge;
  Rect room = cell.rect.inset(3, 2);
  const float largest = std::clamp(cell.rect.height * 0.5F, least_number_size, 28.0F);
  if (badged) room.cut_top(std::clamp(largest + 15 - cell.rect.height, 0.0F, 6.0F));
  if (cell.value) {
    add_number(drawing, style, room, cell.scalar, *cell.value, faded ? theme.faint : theme.text, largest);
  } else {
    add_label(drawing, style, room, cell.placeholder, {Face::mono, std::min(largest, 16.0F)}, theme.faint,
              Align::centre);
  }
  if (cell.thread && badged) {
    const float left = cell.rect.x - badge_overhang;
    add_badge(drawing, style, {left + (badge_width(style, *cell.thread) / 2), cell.rect.y}, *cell.thread,
              !faded);
  }
  Hit hit{.rect = cell.rect, .tooltip = cell.tooltip, .thread = cell.thread};
  if (cell.thread) hit.block = cell.block;
  drawing.hits.push_back(std::move(hit));
}

Curve edge_between(Point from, Point to, Stroke stroke) {
  const float bend = (to.y - from.y) * 0.6F;
  return {from, {from.x, from.y + bend}, {to.x, to.y - bend}, to, stroke};
}

void add_cross(Drawing& drawing, Point centre, float reach, Colour colour) {
  for (const float rise : {reach, -reach})
    drawing.add(Line{{centre.x - reach, centre.y - rise}, {centre.x + reach, centre.y + rise}, {colour, 2}});
}

std::string moving_text(const Style& style, TypedValue value, float width) {
  const auto fitting =
      static_cast<std::size_t>(std::max((width - 4) / style.fonts.width("0", font::index), 1.0F));
  return shorten_number(value.scalar, value.bits,
                        std::min(fitting, characters_wanted(value.scalar, value.bits)));
}

Page choose_page(const Selection& selection, std::string key, std::uint64_t total, std::uint64_t per_page,
                 std::uint64_t focus) {
  per_page = std::max<std::uint64_t>(per_page, 1);
  const std::uint64_t count = std::max<std::uint64_t>((total + per_page - 1) / per_page, 1);
  const auto turned = selection.pages.find(key);
  const std::uint64_t number =
      std::min(turned != selection.pages.end() ? turned->second : focus / per_page, count - 1);
  return {std::move(key), number, count, number * per_page, std::min(total, (number + 1) * per_page), total};
}

void add_pager(Drawing& drawing, const Style& style, Rect& room, const Page& page, std::string_view noun) {
  if (page.count <= 1) return;
  const std::string range =
      page.size() == 1 ? fmt::format("{}", page.first) : fmt::format("{}–{}", page.first, page.end - 1);
  const std::string text =
      fmt::format("{}{}{} of {}", noun, noun.empty() ? "" : " ", range, with_commas(page.total));
  const float margin = (room.height - pager_height) / 2;
  // The buttons stay put as the text changes, so that one can click on through the pages.
  add_page_button(drawing, style.theme, room.cut_right(pager_height).inset(0, margin), page, true);
  room.cut_right(4);
  add_page_button(drawing, style.theme, room.cut_right(pager_height).inset(0, margin), page, false);
  room.cut_right(8);
  room.cut_right(add_label(drawing, style, room, text, font::note, style.theme.muted, Align::right) + 12);
}

Drawing draw_message(const Style& style, Size frame, std::string_view sentence) {
  Drawing drawing{frame};
  const float width = std::min(frame.width, 520.0F);
  const float top = std::max((frame.height - paragraph_height(style, sentence, font::body, width)) / 2, 0.0F);
  add_paragraph(drawing, style, {(frame.width - width) / 2, top, width, frame.height - top}, sentence,
                font::body, style.theme.muted, Align::centre);
  return drawing;
}

}  // namespace warpwalk::diagrams

#include "app/window/course/code_panels.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/window/course/layout/code_layout.hpp"

namespace warpwalk::course {

void PlainCodePanel::show(Canvas& canvas, Rect rect, const std::string& name, std::string_view text,
                          std::uint32_t marked, bool paused) {
  card(canvas, rect);
  Rect heading = rect.cut_top(38).inset(panels::card_padding, 5);
  if (marked > 0 && paused) {
    add_right_label(canvas, heading, fmt::format("paused at line {}", marked), 10, canvas.theme().muted);
  }
  canvas.label(heading, name, font::heading, canvas.theme().text);
  show_text(canvas, rect, text, marked);
}

void PlainCodePanel::show_text(Canvas& canvas, Rect rect, std::string_view text, std::uint32_t marked) {
  rect.cut_bottom(6);
  scroller_.show(canvas, "plain code", rect.inset(1, 0), [&](Rect& room) {
    const Drawing drawing =
        layout::draw_plain_code(canvas.style(), text, room.width - panels::scrollbar_width, marked);
    const Rect place = room.cut_top(drawing.size.height);
    canvas.paint(drawing, {place.x, place.y});
    scroll_by_keys(canvas, "code", place);
    const std::pair now(marked, rect.height);
    if (std::exchange(revealed_, now) == now || drawing.hits.empty()) return;
    const Rect line = drawing.hits.front().rect;
    scroller_.reveal(canvas, Rect{0, place.y + line.y, 0, line.height}.inset(0, -rect.height / 3));
  });
}

void VersionsPanel::show_choosers(Canvas& canvas, Rect& room,
                                  const std::vector<lesson::CodeVersion>& versions) {
  const float half = (room.width - layout::versions_gap) / 2;
  float height = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    canvas.set_prefix(side == 0 ? "left " : "right ");
    Rect column{side == 0 ? room.x : room.right() - half, room.y, half, 0};
    Rect row;
    for (std::size_t k = 0; k < versions.size(); ++k) {
      if (row.width < canvas.text_width(versions[k].name) + 28) row = column.cut_top(36).inset(0, 3);
      const ButtonLook look = chosen_.at(side) == k ? ButtonLook::chosen : ButtonLook::plain;
      if (!row_button(canvas, row, Align::left, versions[k].name, look, versions[k].listing.name)) continue;
      if (chosen_.at(1 - side) == k) chosen_.at(1 - side) = chosen_.at(side);
      chosen_.at(side) = k;
    }
    height = column.y - room.y;
  }
  canvas.set_prefix({});
  room.cut_top(height + 6);
}

// Returns whether a name was pinned just now.
bool VersionsPanel::show_legend(Canvas& canvas, Rect& room, const std::vector<std::string>& names,
                                std::string& hovered) {
  const diagrams::Theme& theme = canvas.theme();
  bool pinned = false;
  Rect row;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const float width = canvas.text_width(names[k]) + 40;
    if (row.width < width) row = room.cut_top(32);
    Rect chip = row.cut_left(width).inset(2, 3);
    const panels::Pointer pointer = canvas.region("link " + names[k], chip);
    const diagrams::Colour colour = layout::link_colour(theme, k);
    const bool lit = names[k] == (hovered_.empty() ? pinned_ : hovered_);
    canvas.paint(Box{chip, lit ? theme.tint(colour) : theme.panel, {lit ? colour : theme.border}, 13});
    canvas.paint(diagrams::Circle{chip.cut_left(26).centre(), 5, colour});
    canvas.label(chip, names[k], font::label, theme.text);
    if (pointer.hovering) hovered = names[k];
    if (pointer.clicked) pinned_ = pinned_ == names[k] ? "" : names[k];
    pinned |= pointer.clicked;
  }
  room.cut_top(6);
  return pinned;
}

void VersionsPanel::show(Canvas& canvas, Rect rect, const std::vector<lesson::CodeVersion>& versions,
                         const std::string& marked) {
  card(canvas, rect);
  rect = rect.inset(8, 8);
  Rect top = rect.inset(panels::scrollbar_width / 2, 0);
  show_choosers(canvas, top, versions);
  const lesson::CodeVersion& left = versions.at(chosen_[0]);
  const lesson::CodeVersion& right = versions.at(chosen_[1]);
  std::string hovered;
  bool seeks = show_legend(canvas, top, layout::link_names(left, right), hovered);
  rect.cut_top(top.y - rect.y);
  // The scroller learns how tall its contents are only in the first frame.
  if (frames_ < 2 && !marked.empty()) {
    ++frames_;
    pinned_ = marked;
    seeks = true;
    canvas.redraw_in(0);
  }
  scroller_.show(canvas, "versions area", rect, [&](Rect& room) {
    const std::string& lit = hovered_.empty() ? pinned_ : hovered_;
    const Drawing drawing =
        layout::draw_versions(canvas.style(), left, right, room.width - panels::scrollbar_width, lit);
    const Rect place = room.cut_top(drawing.size.height);
    canvas.paint(drawing, {place.x, place.y});
    // The lower of the two sides' first lines, since the upper one is then in sight if it can be.
    std::array<std::optional<Rect>, 2> firsts;
    for (const diagrams::Hit& hit : drawing.hits) {
      std::optional<Rect>& first = firsts.at(hit.rect.x < drawing.size.width / 2 ? 0 : 1);
      if (seeks && hit.tooltip == pinned_ && !first) first = hit.rect;
    }
    if (firsts[0] || firsts[1]) {
      const Rect line = std::max(firsts[0].value_or(Rect{}), firsts[1].value_or(Rect{}),
                                 [](Rect a, Rect b) { return a.bottom() < b.bottom(); });
      scroller_.reveal(canvas, Rect{0, place.y + line.y, 0, line.height}.inset(0, -rect.height / 6));
    }
    const panels::Pointer pointer = canvas.region("versions", place, panels::Arrows::taken);
    if (pointer.focused) {
      if (const float stroke = canvas.arrow_stroke().y; stroke != 0) canvas.scroll_by(48 * stroke);
    } else if (const diagrams::Hit* hit = drawing.hit_at({pointer.at.x - place.x, pointer.at.y - place.y});
               hit != nullptr && pointer.hovering) {
      hovered = hit->tooltip;
      canvas.tooltip(hovered);
      if (pointer.clicked) pinned_ = pinned_ == hovered ? "" : hovered;
    }
  });
  if (std::exchange(hovered_, hovered) != hovered) canvas.redraw_in(0);
}

}  // namespace warpwalk::course

// The parts that views share, so that a cell or a thread looks the same everywhere.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/trace/events.hpp"
#include "visualizer/diagrams/prose.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

// The base of the classes that add a part of a view to its Drawing.
class ViewPainter {
 protected:
  ViewPainter(Drawing& drawing, const ViewInput& input) : drawing_(drawing), input_(input) {}

  float label(Rect room, std::string_view prose, Font font, Colour colour, Align align = Align::left) const {
    return add_label(drawing_, style_, room, prose, font, colour, align);
  }

  [[nodiscard]] float text_width(std::string_view text, Font font) const {
    return style_.fonts.width(text, font);
  }

  // NOLINTBEGIN(readability-identifier-naming): each painter uses them as its own private members.
  Drawing& drawing_;
  const ViewInput& input_;
  const Style& style_ = input_.style;
  const Theme& theme_ = style_.theme;
  // NOLINTEND(readability-identifier-naming)
};

// The value in at most `characters`, rounded if need be: "0.333", "1.6e8". An ellipsis if nothing fits.
std::string shorten_number(Scalar scalar, Bits bits, std::size_t characters);

// The room that a value deserves: a whole number should stay exact, but a long fraction reads better rounded.
std::size_t characters_wanted(Scalar scalar, Bits bits);

// "1,024".
std::string with_commas(std::uint64_t number);

// A number in the middle of `room`, as large as fits up to `largest`, and rounded once small type is not
// enough.
void add_number(Drawing& drawing, const Style& style, Rect room, Scalar scalar, Bits bits, Colour colour,
                float largest = 22);

// A note at the bottom of `room`, which is cut back by up to `most`.
void add_footnote(Drawing& drawing, const Style& style, Rect& room, std::string_view prose,
                  float most = 1e9F);

// One of several to choose from. Its hit is the caller's.
void add_toggle(Drawing& drawing, const Style& style, Rect rect, std::string_view prose, Font font,
                bool is_on);

// Takes a legend's entry off the left of `room`, and returns the place for its sample. None if it does not
// fit.
std::optional<Rect> add_legend_entry(Drawing& drawing, const Style& style, Rect& room, std::string_view words,
                                     float sample_width, float gap = 16);

// A pill that reads "t3" in the thread's colour; a pale one if not `strong`.
constexpr float badge_height = 17;
float badge_width(const Style& style, std::uint32_t thread);
void add_badge(Drawing& drawing, const Style& style, Point centre, std::uint32_t thread, bool strong = true);

enum class Emphasis : std::uint8_t { faded, normal, strong };

struct ValueCell {
  Rect rect;
  Scalar scalar = Scalar::i32;
  std::optional<Bits> value;
  std::string placeholder;              // Shown where there is no value: "?" for a cell that nothing wrote.
  std::optional<std::uint32_t> thread;  // Gives it its colour and badge.
  std::uint64_t block = 0;              // That thread's, which gives it its outline.
  Emphasis emphasis = Emphasis::normal;
  bool badge = true;  // On the top left corner; it sticks out by `badge_overhang` both ways.
  std::string tooltip;
};

constexpr float badge_overhang = 9;

// Adds its hit region too.
void add_cell(Drawing& drawing, const Style& style, const ValueCell& cell);

// A curve that leaves `from` downwards and arrives at `to` from above.
Curve edge_between(Point from, Point to, Stroke stroke);

void add_cross(Drawing& drawing, Point centre, float reach, Colour colour);

// For a ValueMotion between cells of this width, which its value must not outgrow.
std::string moving_text(const Style& style, TypedValue value, float width);

// The items [first, end) of `total`.
struct Page {
  std::string key;
  std::uint64_t number = 0;
  std::uint64_t count = 1;
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::uint64_t total = 0;

  [[nodiscard]] std::uint64_t size() const { return end - first; }
  // For the pager of things that a reader counts from 1.
  [[nodiscard]] Page counted_from_one() const { return {key, number, count, first + 1, end + 1, total}; }
};

// The page that the user turned to, or else the one that holds item `focus`.
Page choose_page(const Selection& selection, std::string key, std::uint64_t total, std::uint64_t per_page,
                 std::uint64_t focus);

// "threads 32–63 of 256" and two buttons, at the right end of `room`, which is cut back to make way. Nothing
// if there is only one page. It is `pager_height` tall.
constexpr float pager_height = 22;
void add_pager(Drawing& drawing, const Style& style, Rect& room, const Page& page, std::string_view noun);

// A sentence in the middle of an otherwise empty frame.
Drawing draw_message(const Style& style, Size frame, std::string_view sentence);

}  // namespace warpwalk::diagrams

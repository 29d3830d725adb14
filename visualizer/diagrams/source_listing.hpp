// A source file, coloured and wrapped to a width, and its picture with the step's line and threads.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "visualizer/diagrams/source_tokens.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

struct ListingSpan {
  std::string text;
  TokenClass kind = TokenClass::plain;
  std::size_t column = 0;

  bool operator==(const ListingSpan&) const = default;
};

// A long line takes several rows.
struct ListingRow {
  std::uint32_t line = 0;
  bool continues = false;
  bool comment = false;  // The line holds no code.
  std::vector<ListingSpan> spans;
};

struct Listing {
  Font font;
  Font comment_font;  // Smaller, if that keeps lines of comment whole.
  float gutter = 0;
  float row_height = 0;
  std::vector<ListingRow> rows;
  std::uint32_t file = 0;  // Into Trace::files.

  [[nodiscard]] float height() const { return row_height * static_cast<float>(rows.size()); }

  // The top of a line's first row.
  [[nodiscard]] float top_of(std::uint32_t line) const;
};

struct ThreadAtLine {
  std::uint32_t thread = 0;
  bool waiting = false;
};

// The threads of the selected block that run or wait at each line of a file.
std::map<std::uint32_t, std::vector<ThreadAtLine>> threads_by_line(const ViewInput& input,
                                                                   std::uint32_t file);

// Takes the largest type at which the code needs no wrapping, down to a size that can still be read.
Listing make_listing(const Style& style, std::string_view source, float width);

// Its words, from the middle of its left end. Returns their width.
float add_listing_row(Drawing& drawing, const Style& style, const Listing& listing, const ListingRow& row,
                      Point at);

// As many rows as the frame holds, from `first_row` on.
Drawing draw_listing(const ViewInput& input, const Listing& listing, std::size_t first_row);

}  // namespace warpwalk::diagrams

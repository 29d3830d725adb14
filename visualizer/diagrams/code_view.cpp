#include "visualizer/diagrams/code_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/estimate_words.hpp"
#include "visualizer/diagrams/source_listing.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float code_column_gap = 12;
constexpr float band_width = 5;

enum class CodeColumnKind : std::uint8_t { source = 1, ptx, sass };

// What a source line became.
struct LineCode {
  std::uint32_t ptx = 0;
  std::uint32_t sass = 0;
  Colour colour;
  const results::LineEstimate* estimate = nullptr;
};

bool is_code_label(const compiler::CodeLine& line) { return line.text.ends_with(':'); }

class CodePainter : ViewPainter {
 public:
  CodePainter(Drawing& drawing, const ViewInput& input, const EstimateChoice& choice)
      : ViewPainter(drawing, input), choice_(choice) {}

  void paint() {
    index_lines();
    Rect room{0, 0, input_.frame.width, input_.frame.height};
    add_view_heading(
        drawing_, style_, room, fmt::format("`{}`", code_.name),
        fmt::format("{} for sm_{}", code_.optimised ? "optimised" : "a debug build, not optimised,",
                    code_.architecture),
        code_.optimised ? theme_.muted : theme_.warning);
    if (room.width >= 900) {
      add_source(room.cut_left(std::floor(room.width * 0.4F)));
      room.cut_left(code_column_gap);
    } else {
      add_source(room.cut_top(std::floor(room.height * 0.42F)));
      room.cut_top(4);
    }
    add_instructions(
        room.cut_left(std::floor((room.width - code_column_gap) * (code_.assembled ? 0.5F : 0.65F))),
        CodeColumnKind::ptx);
    room.cut_left(code_column_gap);
    add_instructions(room, CodeColumnKind::sass);
  }

 private:
  void index_lines() {
    for (const compiler::CodeLine& line : code_.ptx) lines_[line.place].ptx += is_code_label(line) ? 0 : 1;
    for (const compiler::CodeLine& line : code_.sass) lines_[line.place].sass += is_code_label(line) ? 0 : 1;
    std::erase_if(lines_, [&](const auto& line) {
      return line.first.line == 0 || line.first.file >= run_.files.size() ||
             line.second.ptx + line.second.sass == 0;
    });
    // Less the grey, and the orange and the sand, which are too like the lit line.
    std::uint32_t count = 0;
    for (auto& [place, line] : lines_) line.colour = theme_.thread(1 + (count++ % 5));
    for (const results::LineEstimate& line : choice_.launch().lines) {
      if (const auto found = lines_.find(line.place); found != lines_.end()) found->second.estimate = &line;
    }

    const Place focus = place_in_focus(input_.replay, input_.step, input_.selection);
    for (std::uint32_t file = 0; file < run_.files.size(); ++file) {
      in_trace_.push_back(place_in_trace(run_, {file, 1}, input_.replay.trace()));
      if (focus.line != 0 && in_trace_.back() == Place{focus.file, 1}) lit_ = {file, focus.line};
    }
  }

  // The page that was clicked on, or else the one that holds `focus`. A page that the user turns to holds
  // until another line is lit.
  [[nodiscard]] Page page_of(CodeColumnKind column, std::size_t rows, std::size_t per_page,
                             std::size_t focus) const {
    const std::uint32_t origin = lit_line(input_.selection).value_or(LitLine{}).origin;
    if (origin % 4 == static_cast<std::uint32_t>(column)) focus = origin / 4;
    return choose_page(input_.selection,
                       fmt::format("code {} {} {}", static_cast<int>(column), lit_.line, origin), rows,
                       per_page, focus);
  }

  Rect cut_title(Rect& room) const {
    const Rect title = room.cut_top(pager_height + 2);
    drawing_.add(Line{{room.x, room.y - 1}, {room.right(), room.y - 1}, {theme_.border}});
    return title;
  }

  // Its band and its hit. Returns what the line became, or null.
  const LineCode* add_row(Rect row, Place place, CodeColumnKind column, std::size_t index,
                          std::string tooltip) {
    const auto found = lines_.find(place);
    const LineCode* line = found != lines_.end() ? &found->second : nullptr;
    const bool is_lit = place.line != 0 && place == lit_;
    if (is_lit || line != nullptr)
      drawing_.add(Box{row, is_lit ? theme_.current_line : theme_.wash(line->colour)});
    if (line != nullptr) drawing_.add(Box{{row.x, row.y, band_width, row.height}, line->colour});
    if (is_lit) drawing_.add(Box{{row.right() - 3, row.y, 3, row.height}, theme_.warning});

    Hit hit{row, std::move(tooltip)};
    if (line != nullptr) {
      hit.tooltip += line->estimate != nullptr
                         ? line_tooltip(run_, *line->estimate)
                         : fmt::format("Line {}\n\t{}", place.line, source_line_text(run_, place));
      hit.tooltip += fmt::format("\n{} of PTX{}", replay::count_of(line->ptx, "instruction"),
                                 code_.assembled ? fmt::format(", {} of SASS", line->sass) : "");
    }
    if (hit.tooltip.ends_with('\n')) hit.tooltip.pop_back();
    if (const std::optional<Place> file = line != nullptr ? in_trace_.at(place.file) : std::nullopt) {
      hit.line = {file->file, place.line};
      hit.turn = turn_to_light(
          {*hit.line, static_cast<std::uint32_t>((4 * index) + static_cast<std::size_t>(column))});
    }
    if (!hit.tooltip.empty()) drawing_.hits.push_back(std::move(hit));
    return line;
  }

  void add_source(Rect room) {
    Rect title = cut_title(room);
    const Place first = lines_.empty() ? Place{} : lines_.begin()->first;
    // A step in another kernel, or in host code, would take this one out of sight.
    const bool follows = !lines_.empty() &&
                         lit_ >= Place{first.file, first.line - std::min(first.line - 1, 3U)} &&
                         lit_ <= lines_.rbegin()->first;
    const Place focus = follows ? lit_ : first;
    if (focus.file >= run_.files.size()) return;
    const SourceFile& file = run_.files[focus.file];
    constexpr float shares_width = 42;
    const Listing listing = make_listing(style_, file.text, room.width - shares_width);
    const float pitch = std::round(listing.font.size * 1.4F);
    const auto focus_row = static_cast<std::size_t>(
        std::ranges::lower_bound(listing.rows, focus.line, {}, &ListingRow::line) - listing.rows.begin());
    const Page page = page_of(CodeColumnKind::source, listing.rows.size(),
                              static_cast<std::size_t>(room.height / pitch), focus_row);
    add_pager(drawing_, style_, title, page.counted_from_one(), "rows");
    title.cut_left(label(title, "Source", font::heading, theme_.text) + 10);
    label(title, std::filesystem::path(file.name).filename().string(), font::index, theme_.muted);

    for (auto k = static_cast<std::size_t>(page.first); k < page.end; ++k) {
      const ListingRow& row = listing.rows[k];
      Rect rect = room.cut_top(pitch);
      const LineCode* line = add_row(rect, {focus.file, row.line}, CodeColumnKind::source, k, "");
      const Rect gutter = rect.cut_left(listing.gutter);
      add_listing_row(drawing_, style_, listing, row, {rect.x, rect.centre().y});
      if (row.continues) continue;
      label(gutter.inset(8, 0), std::to_string(row.line), font::index, theme_.muted, Align::right);
      if (line == nullptr || line->estimate == nullptr) continue;
      const double share = line->estimate->time_share;
      label(rect.cut_right(shares_width).inset(4, 0), percent_text(share),
            {share >= 0.1 ? Face::bold : Face::regular, 13}, share >= 0.1 ? theme_.text : theme_.muted,
            Align::right);
    }
  }

  // The first row of the page that has the most of the lit line's instructions.
  [[nodiscard]] std::size_t row_in_focus(const std::vector<compiler::CodeLine>& code,
                                         std::size_t per_page) const {
    std::vector<int> counts((code.size() / per_page) + 1);
    for (std::size_t k = 0; k < code.size(); ++k)
      counts[k / per_page] += static_cast<int>(lit_.line != 0 && code[k].place == lit_);
    return per_page * static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
  }

  void add_instructions(Rect room, CodeColumnKind column) {
    const bool is_sass = column == CodeColumnKind::sass;
    const std::vector<compiler::CodeLine>& code = is_sass ? code_.sass : code_.ptx;
    const Font font{Face::mono, std::clamp(std::floor(room.width / 25), 13.0F, 16.0F)};
    const float pitch = std::round(font.size * 1.4F);
    Rect title = cut_title(room);
    const std::size_t per_page = std::max<std::size_t>(static_cast<std::size_t>(room.height / pitch), 1);
    const Page page = page_of(column, code.size(), per_page, row_in_focus(code, per_page));
    const float width = label(title, is_sass ? "SASS" : "PTX", font::heading, theme_.text);
    drawing_.hits.push_back({title.cut_left(width + 4), is_sass
                                                            ? "The machine code that ptxas makes of the PTX"
                                                            : "What the compiler makes of the source"});
    add_pager(drawing_, style_, title, page.counted_from_one(), "");
    if (code.empty()) {
      const char* why = code_.assembled
                            ? "There is no SASS: it is listed by nvdisasm, which could not be run."
                            : "There is no SASS without ptxas, which could not be run here.";
      add_paragraph(drawing_, style_, room, is_sass ? why : "There is no PTX.", font::label, theme_.muted);
    }

    const float gutter =
        text_width(std::to_string(lines_.empty() ? 0 : lines_.rbegin()->first.line), font::index) + 16;
    for (auto k = static_cast<std::size_t>(page.first); k < page.end; ++k) {
      const bool is_label = is_code_label(code[k]);
      const Place place = is_label ? Place{} : code[k].place;
      std::string text = code[k].text;
      std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
      Rect rect = room.cut_top(pitch);
      const bool has_line = add_row(rect, place, column, k, "\t" + text + "\n") != nullptr;
      const Rect number = rect.cut_left(gutter).inset(6, 0);
      // Colours repeat, so each stretch has its line's number too.
      if (has_line && (k == page.first || code[k - 1].place != place || is_code_label(code[k - 1])))
        label(number, std::to_string(place.line), font::index, theme_.muted, Align::right);
      rect.cut_right(4);
      label(rect, text, font, is_label ? theme_.muted : theme_.text);
    }
  }

  const EstimateChoice& choice_;
  const results::RunEstimate& run_ = choice_.run();
  const compiler::KernelCode& code_ = choice_.code();
  std::map<Place, LineCode> lines_;
  std::vector<std::optional<Place>> in_trace_;  // The first line of each of the estimate's files.
  Place lit_;                                   // Into those.
};

}  // namespace

Drawing draw_code(const ViewInput& input, const EstimateChoice& choice) {
  Drawing drawing{input.frame};
  CodePainter(drawing, input, choice).paint();
  return drawing;
}

}  // namespace warpwalk::diagrams

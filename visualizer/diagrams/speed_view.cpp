#include "visualizer/diagrams/speed_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/estimate_bars.hpp"
#include "visualizer/diagrams/speed_parts.hpp"
#include "visualizer/diagrams/timing_bars.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float part_gap = 10;
constexpr float column_gap = 24;
constexpr float least_chart_height = 156;
constexpr float least_lines_height = 100;

// At the right end of `room`, which is cut back. `shown` is the name of the one to light.
void add_card_buttons(Drawing& drawing, const Style& style, Rect& room, const ViewSources& sources,
                      const std::string& shown) {
  if (sources.is_still || sources.estimates == nullptr) return;
  const std::vector<results::CardSummary>& cards = sources.estimates->cards;
  const auto width_of = [&](const results::CardSummary& card) {
    return style.fonts.width(card.title, font::note) + 16;
  };
  float width = 0;
  for (const results::CardSummary& card : cards) width += width_of(card);
  const float shrink = std::min(room.width / std::max(width, 1.0F), 1.0F);
  Rect row = room.cut_right(width * shrink);
  for (std::size_t k = 0; k < cards.size(); ++k) {
    const Rect button = row.cut_left(width_of(cards[k]) * shrink).inset(1.5F, 1);
    add_toggle(drawing, style, button, cards[k].title, font::note, cards[k].name == shown);
    drawing.hits.push_back(
        {.rect = button,
         .tooltip = fmt::format("Estimate for {} ({})", card_text(cards[k]), card_error_text(cards[k])),
         .turn = PageTurn{card_key, k}});
  }
}

class SpeedPainter : ViewPainter {
 public:
  SpeedPainter(Drawing& drawing, const SpeedInput& speed) : ViewPainter(drawing, speed.view), speed_(speed) {}

  void paint() {
    const auto part = static_cast<SpeedPart>(
        choose_page(input_.selection, speed_part_key, speed_part_names.size(), 1, 0).number);
    if (!speed_.sources.is_still) add_part_buttons(part);
    add_heading();
    add_headline();
    add_subject();
    // A low frame has room for the words or a picture.
    if (!is_low_ || part == SpeedPart::overview) add_reasons();
    room_.cut_top(is_low_ ? 2 : 8);
    speed_.is_large = part != SpeedPart::overview && room_.width >= 520 && room_.height >= 280;
    switch (part) {
      case SpeedPart::overview: add_overview(); break;
      case SpeedPart::units: add_busy_units(drawing_, speed_, room_); break;
      case SpeedPart::blocks: add_packed_blocks(drawing_, speed_, room_); break;
      case SpeedPart::roofline: add_roofline(drawing_, speed_, room_); break;
      case SpeedPart::scheduler: add_scheduler(drawing_, speed_, room_); break;
      case SpeedPart::lines: add_costliest_lines(drawing_, speed_, room_); break;
    }
  }

 private:
  // At the bottom, where they stay put whatever stands above.
  void add_part_buttons(SpeedPart shown) {
    Rect row = room_.cut_bottom(is_low_ ? 22 : 26);
    room_.cut_bottom(is_low_ ? 3 : 8);
    const float pitch = std::min(row.width / speed_part_names.size(), 110.0F);
    for (std::size_t k = 0; k < speed_part_names.size(); ++k) {
      const Rect button = row.cut_left(pitch).inset(1.5F, 0);
      const std::string name = replay::capitalised(std::string(speed_part_names.at(k)));
      add_toggle(drawing_, style_, button, name, pitch < 90 ? font::note : font::label,
                 k == static_cast<std::size_t>(shown));
      drawing_.hits.push_back(
          {.rect = button, .tooltip = "Show: " + name, .turn = PageTurn{speed_part_key, k}});
    }
  }

  void add_heading() {
    Rect row = room_.cut_top(is_low_ ? 22 : 26);
    const bool is_busy = speed_.sources.estimates->busy;
    row.cut_left(label(row, is_busy ? "Estimating…" : "Speed on " + card_text(card_), font::heading,
                       is_busy ? theme_.muted : theme_.text) +
                 8);
    add_card_buttons(drawing_, style_, row, speed_.sources, card_.name);
  }

  [[nodiscard]] const results::TimedRun* measured_run() const {
    if (speed_.sources.timing == nullptr) return nullptr;
    for (const results::TimedRun& timed : speed_.sources.timing->runs) {
      if (timed.label == run_.label && timed.size == run_.size && timed.median_ms > 0) return &timed;
    }
    return nullptr;
  }

  void add_headline() {
    Rect row = room_.cut_top(is_low_ ? 36 : 46);
    const std::string error = card_error_text(card_);
    std::string tooltip = "An estimate for a cold cache, from a simulation.\n" + accuracy_text(card_);
    const Rect whole = row;
    row.cut_left(label(row, "about " + results::rough_time_text(run_.estimate_us),
                       {Face::bold, is_low_ ? 26.0F : 34.0F}, theme_.text) +
                 16);
    const Font small = is_low_ || row.width < 400 ? font::note : font::label;
    row = row.inset(0, is_low_ ? 1 : 3);
    const Colour ink = card_.calibrated ? theme_.muted : theme_.warning;
    if (const results::TimedRun* timed = measured_run()) {
      const results::Timing& timing = *speed_.sources.timing;
      const std::string beside = fmt::format("{} {} on {}", duration_text(timed->median_ms),
                                             timing.recorded ? "recorded" : "measured", timing.device);
      label(row.cut_top(row.height / 2), "Estimated, " + error, small, ink);
      label(row, beside, {Face::bold, small.size}, theme_.text);
      tooltip += fmt::format("\n{}, {}.", beside, timing.date);
    } else {
      label(row.cut_top(row.height / 2), "Estimated, not measured", small, theme_.muted);
      label(row, replay::capitalised(error), small, ink);
    }
    drawing_.hits.push_back({whole, std::move(tooltip)});
    if (speed_.sources.beside) add_comparison(*speed_.sources.beside);
  }

  // Both halves draw their bar against the longer time.
  void add_comparison(const EstimateChoice& other) {
    const double own = run_.estimate_us;
    const double others = other.run().estimate_us;
    if (!(own > 0 && others > 0)) return;
    const double longer = std::max(own, others);
    const std::string ratio = rough_text(longer / std::min(own, others));
    Rect row = room_.cut_top(is_low_ ? 18 : 24);
    drawing_.hits.push_back(
        {row, fmt::format("The other takes about {} on {}\n{}", results::rough_time_text(others),
                          card_text(other.estimate->card), run_text(other.run()))});
    const std::string words = ratio == "1.0"
                                  ? "about the same"
                                  : fmt::format("{} times as {}", ratio, own < others ? "fast" : "slow");
    label(row.cut_right(170), words, font::heading,
          own < others && ratio != "1.0" ? theme_.good : theme_.text, Align::right);
    add_estimate_bar(drawing_, theme_, row.inset(0, 3), own / longer);
  }

  // What the time is of.
  void add_subject() {
    const Font small = is_low_ ? font::note : font::label;
    const auto add_line = [&](const std::string& text, std::string_view remark, const char* key,
                              std::size_t count, std::size_t index, const char* noun) {
      Rect row = room_.cut_top(count > 1 || !is_low_ ? pager_height + 1 : 18);
      add_pager(drawing_, style_, row, Page{key, index, count, index + 1, index + 2, count}, noun);
      drawing_.hits.push_back({row, text + std::string(remark)});
      Rect words = row;
      words.width -= text_width(remark, small);
      row.cut_left(label(words, text, small, theme_.muted));
      label(row, remark, small, theme_.muted);
    };
    const EstimateChoice& choice = speed_.choice;
    const bool is_drawn = speed_.sources.is_still || is_drawn_size(choice, input_.replay.trace());
    std::string subject = run_.size.empty() ? "For all the launches of " + run_.label : "For " + run_.size;
    if (!run_.size.empty() && has_own_size(run_) && room_.width >= 680)
      subject = replay::capitalised(run_text(run_));
    add_line(subject, is_drawn ? "" : " (not the size drawn)", estimated_run_key,
             choice.estimate->runs.size(), choice.run_index, "");
    if (run_.launches.size() == 1 && launch_.repeats == 1) return;
    add_line(fmt::format("Below: `{}`", launch_.kernel),
             fmt::format(", about {} alone{}", results::rough_time_text(launch_.estimate_us),
                         launch_.repeats > 1 ? ", × " + with_commas(launch_.repeats) : ""),
             estimated_launch_key, run_.launches.size(), choice.launch_index, "launch");
  }

  void add_reasons() {
    const auto add = [&](const std::string& prose, Font font, Colour colour, float lines) {
      if (prose.empty()) return;
      const Rect rect = room_.cut_top(
          std::min(paragraph_height(style_, prose, font, room_.width), lines * line_pitch(font)));
      add_paragraph(drawing_, style_, rect, prose, font, colour);
      drawing_.hits.push_back({rect, prose});
    };
    const Audience audience{FrontEndKind::window};
    const Font large{Face::regular, room_.width >= 700 ? 18.0F : 16.0F};
    add(launch_.why.text(audience), is_low_ ? Font{Face::regular, 14} : large, theme_.text, is_low_ ? 2 : 3);
    Message caveats =
        speed_.choice.code().optimised
            ? ""
            : "This is of a debug build, which is not optimised: the real one is likely faster.";
    for (const Message& caveat : launch_.caveats) caveats = caveats.then(caveat);
    add(caveats.text(audience), font::note, theme_.warning, is_low_ ? 1 : 3);
  }

  // As many parts as stay legible.
  void add_overview() {
    if (room_.width >= 1000 && room_.height >= least_chart_height) {
      add_wide_overview();
      return;
    }
    // The blocks' notes take up to two lines.
    const compiler::KernelCode& code = speed_.choice.code();
    const float blocks_height = code.assembled && code.resources.spill_store_bytes == 0 ? 122 : 150;
    const bool has_blocks = room_.height >= 110 + part_gap + blocks_height;
    const float spare = room_.height - (has_blocks ? part_gap + blocks_height : 0);
    const bool has_more = spare >= least_chart_height + part_gap + least_lines_height;
    Rect top = cut_part(room_, has_more ? std::clamp(spare * 0.3F, least_chart_height, 220.0F) : spare);
    const bool has_roofline = top.width >= 540 && top.height >= least_chart_height;
    add_busy_units(drawing_, speed_, has_roofline ? cut_column(top, 0.52F) : top);
    if (has_roofline) add_roofline(drawing_, speed_, top);
    if (!has_blocks) return;
    add_packed_blocks(drawing_, speed_, cut_part(room_, blocks_height));
    if (!has_more) return;

    const float count = std::min(std::floor(room_.height / 190), has_roofline ? 2.0F : 3.0F);
    const float height = (room_.height - ((count - 1) * part_gap)) / std::max(count, 1.0F);
    if (count == 3) add_roofline(drawing_, speed_, cut_part(room_, height));
    if (count >= 1) add_scheduler(drawing_, speed_, cut_part(room_, height));
    if (count != 1) add_costliest_lines(drawing_, speed_, room_);
  }

  void add_wide_overview() {
    constexpr float row_height = 190;
    const bool has_two_rows = room_.height >= (2 * row_height) + part_gap;
    Rect top = cut_part(room_, has_two_rows ? std::max(room_.height * 0.43F, row_height) : room_.height);
    add_busy_units(drawing_, speed_, cut_column(top, 0.31F));
    add_packed_blocks(drawing_, speed_, cut_column(top, 0.56F));
    add_roofline(drawing_, speed_, top);
    if (!has_two_rows) return;
    add_scheduler(drawing_, speed_, cut_column(room_, 0.55F));
    add_costliest_lines(drawing_, speed_, room_);
  }

  static Rect cut_part(Rect& from, float height) {
    const Rect rect = from.cut_top(std::min(height, from.height));
    from.cut_top(part_gap);
    return rect;
  }

  static Rect cut_column(Rect& from, float share) {
    const Rect rect = from.cut_left(std::floor((from.width - column_gap) * share));
    from.cut_left(column_gap);
    return rect;
  }

  SpeedInput speed_;
  const results::CardSummary& card_ = speed_.choice.estimate->card;
  const results::RunEstimate& run_ = speed_.choice.run();
  const results::LaunchEstimate& launch_ = speed_.choice.launch();
  Rect room_{0, 0, input_.frame.width, input_.frame.height};
  bool is_low_ = input_.frame.height < 420;
};

}  // namespace

Rect add_part_heading(Drawing& drawing, const SpeedInput& input, Rect& room, std::string_view title,
                      std::string tooltip) {
  const Style& style = input.view.style;
  Rect row = room.cut_top(input.is_large ? 28 : 23);
  room.cut_top(input.is_large ? 4 : 1);
  const float width = add_label(drawing, style, row, title, input.heading_font(), style.theme.text);
  drawing.hits.push_back({row.cut_left(width), std::move(tooltip)});
  row.cut_left(std::min(10.0F, row.width));
  return row;
}

Drawing draw_speed(const ViewInput& input, const ViewSources& sources, const EstimateChoice& choice) {
  Drawing drawing{input.frame};
  SpeedPainter(drawing, {input, sources, choice}).paint();
  return drawing;
}

Drawing draw_no_estimate(const ViewInput& input, const ViewSources& sources) {
  constexpr float buttons_height = 26;
  const Estimates none;
  Drawing drawing = draw_message(input.style, input.frame,
                                 (sources.estimates != nullptr ? *sources.estimates : none).why_none());
  Rect row{0, 0, input.frame.width, buttons_height};
  add_card_buttons(drawing, input.style, row, sources, "");
  return drawing;
}

}  // namespace warpwalk::diagrams

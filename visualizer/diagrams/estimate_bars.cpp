#include "visualizer/diagrams/estimate_bars.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/estimate_words.hpp"

namespace warpwalk::diagrams {

void add_estimate_bar(Drawing& drawing, const Theme& theme, Rect track, double share) {
  drawing.add(Box{track, theme.inset, {}, 3});
  track.width = std::max(track.width * static_cast<float>(std::clamp(share, 0.0, 1.0)), 4.0F);
  drawing.add(Box{track, theme.tint(theme.accent), {theme.accent, 1.5F, Dash::dashed}, 3});
}

std::string estimate_origin_text(const results::CardSummary& card) {
  return fmt::format("estimated for {}, {}", card_text(card), card_error_text(card));
}

void add_estimated_runs(Drawing& drawing, const ViewInput& input, Rect room, const EstimateChoice& choice) {
  const Style& style = input.style;
  const std::vector<results::RunEstimate>& runs = choice.estimate->runs;
  const bool is_large = room.height >= 120;
  const float pitch = is_large ? 60 : least_estimated_run_height;
  const Page page = choose_page(input.selection, "estimated runs", runs.size(),
                                static_cast<std::uint64_t>(room.height / pitch), choice.run_index);
  const double longest = std::ranges::max_element(runs, {}, &results::RunEstimate::estimate_us)->estimate_us;
  for (auto k = static_cast<std::size_t>(page.first); k < page.end; ++k) {
    const results::RunEstimate& run = runs[k];
    const std::string time = "about " + results::rough_time_text(run.estimate_us);
    Rect row = room.cut_top(pitch);
    drawing.hits.push_back({row, fmt::format("{}\n{}, {}\nThe Speed view says why", run_text(run), time,
                                             estimate_origin_text(choice.estimate->card))});
    Rect words = row.cut_top(is_large ? 30 : pager_height);
    words.cut_right(add_label(drawing, style, words, time, {Face::bold, is_large ? 20.0F : 15.0F},
                              style.theme.text, Align::right) +
                    12);
    if (k == page.first) add_pager(drawing, style, words, page.counted_from_one(), "");
    add_label(drawing, style, words, run_text(run), is_large ? font::body : font::note, style.theme.text);
    add_estimate_bar(drawing, style.theme, row.cut_top(is_large ? 20 : 10),
                     longest > 0 ? run.estimate_us / longest : 0);
  }
}

}  // namespace warpwalk::diagrams

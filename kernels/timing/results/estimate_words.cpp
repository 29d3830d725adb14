#include "kernels/timing/results/estimate_words.hpp"

#include <fmt/format.h>

#include <cmath>

namespace warpwalk::results {

std::string rough_time_text(double microseconds) {
  double figure = microseconds;
  std::string_view unit = "µs";
  for (const std::string_view larger : {"ms", "s"}) {
    if (figure < 995) break;
    figure /= 1000;
    unit = larger;
  }
  if (figure < 9.95) return fmt::format("{:.1f} {}", figure, unit);
  const double step = std::pow(10, std::max(0.0, std::floor(std::log10(figure)) - 1));
  return fmt::format("{:.0f} {}", std::round(figure / step) * step, unit);
}

std::string card_text(const CardSummary& card) {
  const std::string& title = card.title;
  const bool is_word = title.size() > 1 && title[1] >= 'a' && title[1] <= 'z';
  // Other titles are read letter by letter.
  return (title.find_first_of(is_word ? "AEIOU" : "AEFHILMNORSX") == 0 ? "an " : "a ") + title;
}

std::string estimated_text(double microseconds, const CardSummary& card) {
  return fmt::format("about {} on {}, estimated", rough_time_text(microseconds), card_text(card));
}

std::string accuracy_text(const CardSummary& card) {
  if (!card.calibrated)
    return "This card is not calibrated: its figures are published ones, and the error is not known.";
  if (card.median_error <= 0) return "This card is calibrated, but the error of its estimates is not known.";
  return fmt::format("On this card, half of all estimates are within {:.0f}% of the measured time.",
                     100 * card.median_error);
}

}  // namespace warpwalk::results

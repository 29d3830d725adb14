#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/base/words.hpp"
#include "lessons/engine/lesson/shown_page.hpp"

namespace warpwalk::lesson {
namespace {

bool agrees(const AskedPrediction& prediction, const Guess& guess, const Guess& with) {
  if (prediction.kind == AnswerKind::threads) return guess.threads == with.threads;
  if (prediction.kind == AnswerKind::cells) return guess.cells == with.cells;
  if (!guess.number || !with.number) return false;
  // A fraction cannot be typed to its last bit.
  const double least = std::trunc(*with.number) == *with.number ? 0 : 1e-6;
  return std::fabs(*guess.number - *with.number) <=
         std::max(prediction.tolerance, least) * std::fabs(*with.number);
}

template <typename Item>
std::string set_difference_text(const std::set<Item>& guess, const std::set<Item>& answer,
                                std::string_view noun) {
  const std::size_t hits =
      std::ranges::count_if(guess, [&](const Item& item) { return answer.contains(item); });
  std::vector<std::string> parts;
  if (hits < answer.size()) parts.push_back("left out " + words::counted(answer.size() - hits, noun));
  if (const std::size_t extra = guess.size() - hits; extra > 0)
    parts.push_back(
        fmt::format("chose {} that {} not belong", words::counted(extra, noun), extra == 1 ? "does" : "do"));
  return fmt::format("You {}.", words::listed(parts));
}

}  // namespace

std::string what_is_off(const AskedPrediction& prediction, const Guess& guess) {
  if (guess == Guess{} || prediction.kind == AnswerKind::choice) return "";
  if (prediction.kind == AnswerKind::threads)
    return set_difference_text(guess.threads, prediction.answer.threads, "thread");
  if (prediction.kind == AnswerKind::cells)
    return set_difference_text(guess.cells, prediction.answer.cells, "cell");
  return guess.number < prediction.answer.number ? "That is too low." : "That is too high.";
}

Judgement judge(const AskedPrediction& prediction, const Guess& guess) {
  Judgement judgement{agrees(prediction, guess, prediction.answer)};
  if (!judgement.right) {
    const auto known = std::ranges::find_if(
        prediction.mistakes, [&](const auto& mistake) { return agrees(prediction, guess, mistake.guess); });
    judgement.reason =
        known != prediction.mistakes.end() ? known->why : set_prose(what_is_off(prediction, guess), {});
    const bool has_stop = prediction.answer_text.ends_with('.');
    judgement.reason.push_back({{{prediction.kind == AnswerKind::choice ? "The answer: " : "The answer is "},
                                 {.text = prediction.answer_text, .bold = true},
                                 {has_stop ? "" : "."}}});
  }
  judgement.reason.insert(judgement.reason.end(), prediction.why.begin(), prediction.why.end());
  return judgement;
}

std::optional<double> read_guess(std::string_view text) {
  std::string digits(words::trim(text));
  // Before three digits a comma parts thousands, unless the number starts with 0. Elsewhere it is a point.
  for (std::size_t comma = 0; (comma = digits.find(',')) != std::string::npos;) {
    const std::size_t end = std::min(digits.find_first_not_of("0123456789", comma + 1), digits.size());
    digits.replace(comma, 1, end == comma + 4 && !digits.starts_with('0') ? "" : ".");
  }
  const std::optional<spec::Number> number = spec::parse_number(digits);
  return number && std::isfinite(number->real) ? std::optional(number->real) : std::nullopt;
}

}  // namespace warpwalk::lesson

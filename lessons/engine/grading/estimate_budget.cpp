#include "lessons/engine/grading/estimate_budget.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/compiler/source_scan.hpp"
#include "kernels/timing/results/estimate_words.hpp"
#include "messages/exercises.hpp"

namespace warpwalk::grading {
namespace {

std::string most_us_text(const exercise::EstimateBudget& budget) {
  return fmt::format("{:g}", budget.most_us);
}

}  // namespace

std::vector<exercise::Reason> reasons_over_budget(const exercise::EstimateBudget& budget,
                                                  const results::Estimate& estimated) {
  const results::RunEstimate& run = estimated.runs.front();
  if (run.estimate_us <= budget.most_us) return {};
  const results::LaunchEstimate& slowest =
      *std::ranges::max_element(run.launches, {}, &results::LaunchEstimate::estimate_us);
  // With more figures than an estimate is good for, since a rounder one might seem to keep to the budget.
  const Message message =
      msg::estimate_over_budget(budget.shape.label, fmt::format("{:.1f}", run.estimate_us),
                                card_text(estimated.card), most_us_text(budget))
          .then(slowest.why)
          .then(budget.advice);
  exercise::Reason reason{"budget", std::string(exercise::estimate_measure),
                          message.text({FrontEndKind::grader, compiler::language_of(run.files.front())})};
  const auto costliest = std::ranges::max_element(slowest.lines, {}, &results::LineEstimate::time_share);
  if (costliest != slowest.lines.end() && costliest->place.file == 0) reason.line = costliest->place.line;
  return {reason};
}

std::string unchecked_budget_text(const exercise::EstimateBudget& budget) {
  return msg::estimate_not_checked(most_us_text(budget), card_text(summary_of(budget.card))).text();
}

}  // namespace warpwalk::grading

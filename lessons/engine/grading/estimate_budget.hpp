// What a verdict says of a budget on the estimate.
#pragma once

#include <string>
#include <vector>

#include "lessons/engine/exercise/exercise.hpp"
#include "lessons/engine/exercise/verdict.hpp"

namespace warpwalk::grading {

// None if the estimate's one run keeps to it.
std::vector<exercise::Reason> reasons_over_budget(const exercise::EstimateBudget& budget,
                                                  const results::Estimate& estimated);

// For Verdict::unchecked.
std::string unchecked_budget_text(const exercise::EstimateBudget& budget);

}  // namespace warpwalk::grading

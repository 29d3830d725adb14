// An estimate's figures in words, which always say that it is one.
#pragma once

#include <string>

#include "kernels/timing/results/estimate.hpp"

namespace warpwalk::results {

// To two figures: "270 µs", "1.4 ms".
std::string rough_time_text(double microseconds);

// "an H100", "a T4".
std::string card_text(const CardSummary& card);

// "about 270 µs on an H100, estimated".
std::string estimated_text(double microseconds, const CardSummary& card);

// A sentence on how far off the card's estimates are.
std::string accuracy_text(const CardSummary& card);

}  // namespace warpwalk::results

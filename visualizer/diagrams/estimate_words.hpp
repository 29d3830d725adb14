// An estimate's figures in words. None has more digits than an estimate can stand behind.
#pragma once

#include <string>

#include "kernels/timing/results/estimate_words.hpp"

namespace warpwalk::diagrams {

// Two significant digits: "270", "1.5", "0.25", "4.2 million".
std::string rough_text(double value);
std::string rough_bytes_text(double bytes);  // "17 MB".
std::string percent_text(double share);      // "48%", "<1%".

// "median error 18%", "not calibrated".
std::string card_error_text(const results::CardSummary& card);

// Whether a launch file names it as a shape to time, so that no slider moves it.
bool has_own_size(const results::RunEstimate& run);

// "blocks of 32: n = 2^22, threads = 32".
std::string run_text(const results::RunEstimate& run);

// What a line does, the most telling first: "4.2 million sectors, where 520,000 would do".
std::vector<std::string> count_texts(const results::Counts& counts);

// With no indent, and no character that cannot be drawn. Empty if there is no such line.
std::string source_line_text(const results::RunEstimate& run, Place place);

// The line's source, share and counts.
std::string line_tooltip(const results::RunEstimate& run, const results::LineEstimate& line);

}  // namespace warpwalk::diagrams

// The results of a run that an exercise compares, and the file that keeps the right ones.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lessons/engine/exercise/exercise.hpp"
#include "lessons/engine/exercise/verdict.hpp"

namespace warpwalk::grading {

struct RunResults {
  // Each scalar as format_value gives it, or empty if nothing wrote it.
  std::map<std::string, std::vector<std::string>> buffers;
  std::string output;
  bool needs_all_input = false;  // The solution has no lost-input, so an answer may have none.
};

using Expected = std::vector<RunResults>;  // One for each trial.

// Leaves out a buffer that the trace lacks, or holds only in part.
RunResults results_of(const exercise::Exercise& exercise, const Trace& trace);

// One reason for each buffer that is wrong, and one for the output.
std::vector<exercise::Reason> compare_results(const exercise::Exercise& exercise, const Trace& trace,
                                              const RunResults& right);

std::string expected_json(const exercise::Exercise& exercise, const Expected& expected);

// Throws InputError, also if the exercise's runs have changed since the file was written.
Expected read_expected(const exercise::Exercise& exercise, const std::filesystem::path& file,
                       const Files& files);

}  // namespace warpwalk::grading

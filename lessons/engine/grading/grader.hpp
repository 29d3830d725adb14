// Tries an answer at each of an exercise's sizes. It all happens in the caller's process, so a caller that
// must outlive any answer, or keep its files from it, calls it from a confined child, as `warpwalk grade`
// does.
#pragma once

#include <functional>
#include <memory>

#include "kernels/launch/runner.hpp"
#include "lessons/engine/exercise/verdict.hpp"
#include "lessons/engine/grading/run_results.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::grading {

constexpr std::uint32_t usual_grading_seconds = 60;

// For an exercise whose answers are built with a real library, and not traced.
using LibraryGrader = std::function<exercise::Verdict(const SourceFile& answer, std::uint32_t time_limit_s)>;

struct GradeOptions {
  devices::DeviceChoice device = devices::DeviceChoice::cpu;
  bool may_run_host_code = false;
  std::uint32_t time_limit_s = 0;  // For each run of a whole program. 0 for none.
  std::optional<std::uint64_t> record_budget;
  bool keeps_failing_run = true;  // If not, a grader in another process need not send it.
  LibraryGrader library;          // Needed if the exercise has one.
};

struct GradeResult {
  exercise::Verdict verdict;
  std::shared_ptr<const Trace> failing_run;  // Null unless the verdict has one.
  std::optional<findings::Report> report;    // Of that run.
};

// Each of these throws InputError if the exercise runs host code and the options do not allow it.

// What `solution` gives. Throws InputError if it would not pass itself.
Expected solve(const exercise::Exercise& exercise, const std::filesystem::path& solution,
               launch::Runner& runner, const GradeOptions& options);

// From the exercise's file of expected results, or else from its solution. Throws InputError.
Expected expected_results(const exercise::Exercise& exercise, launch::Runner& runner,
                          const GradeOptions& options);

// The answer's text need not be saved. Whatever is wrong with it is in the verdict.
GradeResult grade(const exercise::Exercise& exercise, const Expected& expected, const SourceFile& answer,
                  launch::Runner& runner, const GradeOptions& options);

}  // namespace warpwalk::grading

// What a front end asks of a session, and what comes back. Both are plain data, so they can cross to a
// worker.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/session/fixes/tested_fix.hpp"
#include "kernels/launch/remarks.hpp"
#include "kernels/launch/spec/description.hpp"
#include "kernels/launch/spec/outline.hpp"
#include "kernels/launch/spec/request.hpp"
#include "kernels/run/other_order.hpp"
#include "kernels/timing/results/estimate.hpp"
#include "kernels/timing/results/result.hpp"
#include "lessons/engine/exercise/verdict.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::session {

// To grade, a request's input is the exercise's file and its source text the answer.
enum class Task : std::uint8_t { trace, time, time_on_gpu, try_orders, grade, test_fixes, estimate };

struct Job {
  Task task = Task::trace;
  spec::Request request;
  // For a launch form: the input is described, and a launch that is not complete gets small values.
  bool describes_input = false;
  // The request's text is from a draft, and the user did not ask to run it. A kernel still may run, but not a
  // program.
  bool is_unasked_draft = false;
  bool may_run_host_code = false;   // Of an answer.
  std::vector<std::string> charts;  // Of a suite, to time. None for all.
  // To test fixes on: the run that the request gave. The trace crosses to a worker as a file.
  std::shared_ptr<const Trace> trace;
  std::vector<std::uint32_t> racy_launches;

  bool operator==(const Job&) const = default;
};

// Filled as far as it was learnt, even after an error.
struct InputSummary {
  std::optional<spec::Description> description;
  spec::NamedValues values;  // Of every setting in the description.
  spec::Outline outline;
  bool has_main = false;
  bool is_whole = false;        // It runs as a whole program.
  bool draft_left_out = false;  // The saved file ran in its place.
};

struct JobResult {
  std::vector<Diagnostic> errors;  // Empty exactly if the job was done.
  launch::Remarks remarks;
  InputSummary input;
  std::shared_ptr<const Trace> trace;      // The run, or a verdict's failing one.
  std::optional<findings::Report> report;  // Of that trace, if the job had to analyse it anyway.
  std::optional<results::Timing> timing;
  std::shared_ptr<const results::Estimate> estimate;
  std::optional<run::OrderSearch> orders;
  std::optional<exercise::Verdict> verdict;
  fixes::TestedFixes fixes;
};

struct JobProgress {
  std::string text;
  bool can_stop = false;  // Stopping would end the job with the trace so far.
};

// What a front end is started on.
struct StartOptions {
  spec::Request request;
  std::string view;  // Empty for the input's own choice.
  std::optional<spec::Request> compared;
  std::uint32_t step = 0;  // To open the first run at.
  std::size_t page = 0;    // Of a lesson, from 1. 0 for where it was left.
};

}  // namespace warpwalk::session

// What is asked of a timed run, and what comes of it.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/launch/spec/request.hpp"
#include "kernels/run/progress.hpp"
#include "kernels/timing/results/result.hpp"
#include "kernels/trace/trace.hpp"
#include "messages/timing.hpp"

namespace warpwalk::results {

// It holds either a timing or a faulty trace.
struct TimingOutcome {
  std::optional<Timing> timing;
  std::optional<Trace> faulty;  // The timed build has no guards, so a run with a fault is not timed.
  Message refusal;              // With `faulty`: a sentence that says so, and at which size.
};

// Whether a kernel may be timed.
struct TimingPolicy {
  // Names the trace's first error finding, "race on line 9", or gives nothing. Findings are made further up.
  std::function<std::string(const Trace&)> first_error = [](const Trace&) { return std::string(); };
  bool forced = false;  // Even then, a kernel that would not end is refused.

  [[nodiscard]] bool finds_error(const Trace& trace) const {
    return !std::ranges::all_of(trace.launches, is_sound) || !first_error(trace).empty();
  }
  // For TimingOutcome, or empty if it may be timed. `size` is empty for a whole program.
  [[nodiscard]] Message refusal(const Trace& trace, bool has_error, bool is_endless,
                                const std::string& size) const {
    if (is_endless && first_error(trace).empty()) return msg::too_long_to_time(size);
    return is_endless || (has_error && !forced) ? msg::timing_refused(size, forced) : Message();
  }
};

// There is no GPU, and no run of this code was recorded on one.
struct TimingUnavailable : InputError {
  using InputError::InputError;
};

// Called with no detail as each stage of a suite begins, and with its label before each run.
using StageListener = std::function<void(const std::string& stage, const std::string& detail)>;

struct TimingOptions {
  bool forced = false;
  run::ProgressListener on_progress;  // For a whole program.
  // For a suite, as in SuiteRequest.
  std::vector<std::string> charts;
  std::string file;
  StageListener on_stage = [](auto&, auto&) {};
};

struct SuiteRequest {
  spec::NamedValues settings;
  std::vector<std::string> charts;  // None for all.
  std::string file;                 // For the stream suite, in place of one that it makes.
  devices::DeviceChoice device = devices::DeviceChoice::automatic;
  TimingPolicy timing_policy;
  StageListener progress = [](auto&, auto&) {};
  std::size_t fewest_samples = 3;
  bool times_cpu_loops = true;  // Else each runs once, for its result.
};

}  // namespace warpwalk::results

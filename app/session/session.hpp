// Turns requests into runs, times, estimates and verdicts. The command line, the window's worker and the site
// all go through it.
#pragma once

#include <functional>
#include <optional>

#include "app/session/job.hpp"
#include "kernels/catalog/suites.hpp"
#include "kernels/launch/runner.hpp"
#include "kernels/timing/results/request.hpp"
#include "lessons/engine/grading/grader.hpp"

namespace warpwalk::session {

// What a session is handed. A function is left empty where a platform cannot offer it.
struct Services {
  const launch::Platform& platform;
  std::function<results::TimingOutcome(const spec::Recipe&, const spec::Request&, launch::Runner&,
                                       launch::Remarks&, const results::TimingPolicy&)>
      time_kernel;
  std::function<results::TimingOutcome(const spec::Request&, launch::Runner&, launch::Remarks&,
                                       const results::TimingPolicy&, const run::ProgressListener&)>
      time_program;
  std::function<results::Timing(const catalog::SuiteEntry&, const results::SuiteRequest&, launch::Remarks&)>
      time_suite;
  // Throws InputError if the exercise's library is not installed.
  std::function<grading::LibraryGrader(const exercise::Exercise&)> find_library;
  // As grade(), where the answer can harm nothing. Without it, answers are graded in this process.
  std::function<grading::GradeResult(const exercise::Exercise&, const grading::Expected&, const SourceFile&,
                                     const grading::GradeOptions&)>
      grade_apart;
};

// It keeps its devices open and its code parsed between requests. All but run() throw InputError.
class Session {
 public:
  explicit Session(Services services) : services_(std::move(services)), runner_(services_.platform) {}

  // Does whichever of the following the job asks for.
  JobResult run(Job job, const std::function<void(const JobProgress&)>& report = [](const JobProgress&) {});

  // A saved trace is read, and anything else is run. `on_progress` is called while a whole program runs.
  Trace trace(const spec::Request& request, launch::Remarks& remarks,
              const run::ProgressListener& on_progress = {});
  // `trace` is the request's. None for a saved trace, or a whole program, which may do more than compute.
  std::optional<run::OrderSearch> try_orders(const spec::Request& request, const Trace& trace);
  // Tries barriers on the races among the trace's findings. No host code runs.
  [[nodiscard]] fixes::TestedFixes test_fixes(const spec::Request& request, const Trace& trace,
                                              const findings::Findings& findings) const;

  // Of a kernel, a whole program or a suite. `options` gives what the request does not.
  results::TimingOutcome time(const spec::Request& request, results::TimingOptions options,
                              launch::Remarks& remarks);

  // Of the runs that time() would measure. A whole program is run, and a saved trace gives the one it holds.
  results::Estimate estimate(const spec::Request& request, launch::Remarks& remarks,
                             const run::ProgressListener& on_progress = {});
  // Whether the request's card is the GPU in use, so that a measured time may stand beside its estimate.
  bool has_card_in_use(const spec::Request& request);

  // What the exercise's file of results holds, or else what its solution gives.
  grading::Expected expected(const exercise::Exercise& exercise, const grading::GradeOptions& options);
  grading::Expected solve(const exercise::Exercise& exercise, const std::filesystem::path& solution,
                          const grading::GradeOptions& options);
  grading::GradeResult grade(const exercise::Exercise& exercise, const grading::Expected& expected,
                             const SourceFile& answer, const grading::GradeOptions& options);
  // Throws unless its solution passes and its starter fails.
  void try_exercise(const exercise::Exercise& exercise, const grading::GradeOptions& options);

  [[nodiscard]] const Files& files() const { return runner_.files(); }

 private:
  void carry_out(Job& job, JobResult& result, const std::function<void(const JobProgress&)>& report);
  void describe(Job& job, JobResult& result, const std::function<void(const JobProgress&)>& report);
  void time_job(Job& job, JobResult& result, const std::function<void(const JobProgress&)>& report);
  void keep_estimate(const spec::Request& request, Trace& trace, launch::Remarks& remarks);
  spec::Request with_chosen_card(spec::Request request, launch::Remarks& remarks);
  [[nodiscard]] grading::GradeOptions with_library(const exercise::Exercise& exercise,
                                                   grading::GradeOptions options) const;

  Services services_;
  launch::Runner runner_;
};

// The result of a job that only opens a saved trace, and so needs no session or worker. Else none.
std::optional<JobResult> open_saved_trace(const Job& job, const Files& files);

// Refuses to time a kernel with an error finding, unless it is forced.
results::TimingPolicy timing_policy(bool forced);

// Throws InputError if the request has any.
void refuse_build_flags_of_suite(const spec::Request& request);

}  // namespace warpwalk::session

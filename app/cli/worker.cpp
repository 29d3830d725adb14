// `warpwalk worker`: the far end of app/worker/worker_client.hpp.
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>
#include <new>
#include <thread>
#include <tuple>

#include "app/cli/commands.hpp"
#include "app/worker/messages.hpp"
#include "kernels/base/held_signals.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/outliner.hpp"
#include "kernels/timing/timer.hpp"
#include "kernels/trace/trace_file.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::cli {
namespace {

class Worker {
 public:
  explicit Worker(std::filesystem::path trace_path) : trace_path_(std::move(trace_path)) {}

  Answer answer(const std::string& line) {
    Answer answer;
    Remarks remarks;
    try {
      carry_out(decode_order(line), answer, remarks);
    } catch (const InputError& error) {
      answer.errors = error.diagnostics();
    } catch (const std::bad_alloc&) {
      answer.errors = {{"", 0, "there is not enough memory for this run; make it smaller"}};
    } catch (const std::exception& error) {
      answer.errors = {{"", 0, error.what()}};
    }
    answer.warnings = remarks.warnings;
    answer.notices = remarks.notices;
    return answer;
  }

 private:
  void carry_out(WorkOrder order, Answer& answer, Remarks& remarks) {
    Request& request = order.request;
    if (names_a_trace(request)) {
      if (order.job != Job::trace)
        throw InputError("A saved trace cannot be run again. Open its kernel instead.");
      answer.description = Description{std::filesystem::path(request.input).filename().string()};
      save_trace(load_trace(request.input), trace_path_);
      return;
    }
    Recipe recipe = recipe_for(request);
    answer.description = recipe.description;
    // The defaults first, so that sliders can still be shown if a typed value is refused.
    answer.values = choose_values(recipe.description, {});
    answer.values = choose_values(recipe.description, request.settings);
    outline_input(request, answer.outline, remarks);
    recipe = recipe_for(request);  // Its launch is complete now.
    if (order.job == Job::trace) {
      save_trace(runner_.trace(recipe, answer.values, request, remarks), trace_path_);
      return;
    }
    if (order.job == Job::try_orders) {
      request.device = DeviceChoice::cpu;
      answer.orders =
          runner_.try_other_orders(request, runner_.trace(recipe, answer.values, request, remarks));
      return;
    }
    // Sliders choose what to draw, which is too small to be worth timing.
    if (!recipe.timed.empty()) request.settings.clear();
    const TimingOutcome outcome = time(recipe, request, remarks);
    answer.timing = outcome.timing;
    if (!outcome.faulty) return;
    answer.errors = {{"", 0, outcome.refusal}};
    for (const Finding& finding : analyse(Replay(*outcome.faulty)).findings) {
      if (finding.severity() != Severity::error) continue;
      const Place& place = finding.places.front();
      answer.errors.push_back(
          {outcome.faulty->files.at(place.file).name, static_cast<int>(place.line), finding.message});
    }
  }

  TimingOutcome time(const Recipe& recipe, const Request& request, Remarks& remarks) {
    try {
      return time_input(recipe, request, runner_, remarks);
    } catch (const InputError&) {
      if (runner_.device(request.device).device->info().kind == DeviceKind::gpu) throw;
      // The command line's message speaks of flags and commands.
      throw InputError("Timing needs an NVIDIA GPU, and none is in use. Everything else works without one.");
    }
  }

  std::filesystem::path trace_path_;
  Runner runner_;
};

// The client's end of the socket closes however the client ends. This may be in the middle of a job.
[[noreturn]] void end_with_client(const std::filesystem::path& folder) {
  pollfd client{STDIN_FILENO, POLLRDHUP, 0};
  while (poll(&client, 1, -1) <= 0) {
  }
  // The job may put a file there meanwhile, which makes the removal fail; it writes only two.
  std::error_code error;
  for (int attempt = 0; attempt < 3; ++attempt) std::filesystem::remove_all(folder, error);
  _exit(exit_clean);
}

}  // namespace

int run_worker(const std::string& folder) {
  const std::filesystem::path path(folder);
  if (!path.filename().string().starts_with(worker_folder_prefix)) {
    throw InputError("`warpwalk worker` is for the window, which starts it by itself");
  }
  // A dead client must not end this process before it has tidied up.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // Whatever a library prints must not be taken for an answer.
  std::FILE* answers = fdopen(dup(STDOUT_FILENO), "w");
  require(answers != nullptr && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0, "the worker has no standard output");

  std::thread watcher = [&] {
    const HeldSignals held;  // Or it would take those that the main thread holds back from NVRTC.
    return std::thread(end_with_client, path);
  }();
  Worker worker(path / worker_trace_name);
  for (std::string line; std::getline(std::cin, line);) {
    const std::string answer = encode(worker.answer(line)) + '\n';
    if (std::fputs(answer.c_str(), answers) < 0 || std::fflush(answers) != 0) break;
  }
  watcher.join();
  return exit_clean;
}

}  // namespace warpwalk::cli

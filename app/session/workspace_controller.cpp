#include "app/session/workspace_controller.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "app/session/job_slot.hpp"
#include "app/session/problems.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/catalog/suites.hpp"
#include "kernels/launch/input.hpp"

namespace warpwalk::session {
namespace {

constexpr const char* program_warning = "A whole program runs with your rights. It is not sandboxed.";
constexpr const char* draft_warning =
    "\nThis is the saved file. Your unsaved edits are back in the editor, and Ctrl+Enter runs them.";

}  // namespace

spec::Request request_for_other_input(const spec::Request& first, const std::string& input) {
  // A trace is a finished run, and refuses a schedule.
  return {.input = input,
          .device = first.device,
          .schedule = launch::is_trace_file(input) ? std::nullopt : first.schedule,
          .card = first.card};
}

WorkspaceController::WorkspaceController(Workspace& workspace, Editor& editor, const FrontEnd& front_end,
                                         const StartOptions& opening)
    : workspace_(workspace),
      editor_(editor),
      files_(front_end.files),
      first_view_(view_named(opening.view)),
      first_step_(opening.step),
      tracer_(front_end),
      timer_(front_end),
      searcher_(front_end),
      fixer_(workspace, front_end),
      estimator_(front_end, !front_end.has_one_thread) {
  const spec::Request& request = opening.request;
  std::vector<catalog::CatalogEntry> entries = catalog::catalog(files_);
  for (const catalog::SuiteEntry& suite : catalog::suite_entries())
    entries.push_back({suite.input(), {suite.title, suite.text}});
  if (std::ranges::count(entries, request.input, &catalog::CatalogEntry::name) == 0) {
    entries.insert(entries.begin(),
                   {request.input, {std::filesystem::path(request.input).filename().string()}});
  }
  std::size_t first = 0;
  for (const auto& [name, description] : entries) {
    if (name == request.input) first = requests_.size();
    workspace_.entries.push_back({name, description.title});
    descriptions_.push_back(description);
    requests_.push_back(name == request.input ? request : request_for_other_input(request, name));
  }
  open(first);
}

bool WorkspaceController::apply(const Commands& asked) {
  Commands commands = asked;
  commands.run_again |= editor_.apply(commands.edit);
  if (commands.run_again) editor_.prepare(requests_[workspace_.entry]);
  bool moved = false;
  for (const auto& [name, value] : commands.set) {
    if (std::exchange(workspace_.values[name], value) == value) continue;
    requests_[workspace_.entry].settings[name] = value;
    moved = true;
  }
  if (commands.run_again) drop_timing({});
  if (moved || commands.run_again) {
    stop_search();
    order_.reset();
    orders_stale_ = true;
    submit();
  }
  moved |= apply_to_orders(commands);
  if (commands.cancel) stop_or_cancel();
  if (commands.cancel_timing) {
    drop_timing("Timing was skipped. R runs and times the kernel again.");
    timing_asked_ = true;
  }
  if (commands.open) open(*commands.open);
  if (commands.edit.open) open_file(*commands.edit.open);
  moved |= commands.edit.open || !commands.edit.actions.empty();
  return moved || commands.run_again || commands.cancel || commands.cancel_timing || commands.open;
}

bool WorkspaceController::apply_to_orders(const Commands& commands) {
  OtherOrders& orders = workspace_.orders;
  if (orders_stale_) return false;
  if (commands.try_orders && !orders.asked()) {
    orders.busy = true;
    searcher_.submit({Task::try_orders, requests_[workspace_.entry], true});
  }
  if (commands.show_order && orders.found) {
    order_ = commands.show_order;
    submit();
  }
  if (commands.leave_orders) {
    stop_search();
    if (std::exchange(order_, std::nullopt)) {
      orders_stale_ = true;
      submit();
    } else {
      orders = {};
    }
  }
  return commands.try_orders || commands.show_order || commands.leave_orders;
}

void WorkspaceController::stop_search() {
  searcher_.forget();
  workspace_.orders.busy = false;
}

void WorkspaceController::open_file(const std::string& path) {
  const auto entry =
      static_cast<std::size_t>(std::ranges::find(requests_, path, &spec::Request::input) - requests_.begin());
  if (entry == requests_.size()) {
    const std::string title = std::filesystem::path(path).filename().string();
    workspace_.entries.push_back({path, title});
    descriptions_.push_back({title});
    requests_.push_back(request_for_other_input(requests_.front(), path));
  }
  open(entry);
}

void WorkspaceController::open(std::size_t entry) {
  cancel();
  stop_search();
  order_.reset();
  workspace_.orders = {};
  workspace_.answer_shown = false;
  drop_timing({});
  tracer_.forget();
  estimator_.forget();
  view_chosen_ = false;
  workspace_.entry = entry;
  editor_.open(requests_[entry].input);
  editor_.prepare(requests_[entry]);
  workspace_.player.rewind();
  workspace_.origin.close();
  workspace_.errors.clear();
  workspace_.warnings.clear();
  workspace_.notices.clear();
  // The sliders come with the reply, which knows their values.
  workspace_.description = descriptions_.at(entry);
  workspace_.description.settings.clear();
  submit();
}

void WorkspaceController::submit() {
  spec::Request request = requests_[workspace_.entry];
  if (order_) {
    request.device = devices::DeviceChoice::cpu;
    request.schedule = workspace_.orders.found->runs.at(*order_).schedule;
  }
  if (!workspace_.card.empty()) request.card = workspace_.card;
  // Host code never runs twice, so a whole program is estimated as it runs. A kernel is not held up: the
  // session leaves this out for it.
  request.estimating = spec::Estimating::also;
  tracer_.submit({Task::trace, request, true, editor_.holds_unasked_draft()},
                 workspace_.player.chosen_block());
  stopping_ = false;
  workspace_.activity =
      launch::is_trace_file(request.input) ? "Reading the trace…" : "Compiling and running…";
}

// A program is first asked to stop, which keeps its trace.
void WorkspaceController::stop_or_cancel() {
  if (!std::exchange(workspace_.can_stop, false)) {
    cancel();
    return;
  }
  tracer_.stop();
  stopping_ = true;
  workspace_.activity = "Stopping the program…";
}

void WorkspaceController::show_progress() {
  if (const std::optional<JobProgress> timing = timer_.progress()) workspace_.timing_note = timing->text;
  const std::optional<JobProgress> progress = stopping_ ? std::nullopt : tracer_.progress();
  workspace_.can_stop = progress && progress->can_stop;
  if (!progress) return;
  workspace_.activity = progress->text;
  workspace_.description.text = program_warning;
}

void WorkspaceController::cancel() {
  if (!tracer_.busy()) return;
  tracer_.cancel();
  workspace_.activity.clear();
  order_ = workspace_.orders.shown;
  orders_stale_ = false;
  // The sliders go back to what the picture came from.
  const LoadedReply* shown = tracer_.latest();
  if (shown == nullptr || !shown->input.description) return;
  workspace_.values = shown->input.values;
  requests_[workspace_.entry].settings = shown->job.request.settings;
}

void WorkspaceController::drop_timing(std::string note) {
  timer_.forget();
  timing_asked_ = false;
  workspace_.timing.reset();
  workspace_.timing_busy = false;
  workspace_.timing_note = std::move(note);
}

void WorkspaceController::collect() {
  if (editor_.collect()) apply({.run_again = true});
  show_progress();
  if (tracer_.is_replaying()) workspace_.activity = "Working out the steps…";
  if (const LoadedReply* reply = tracer_.collect()) accept(*reply);
  fixer_.collect();
  estimator_.collect(workspace_);

  const auto failure_of = [](const Reply& reply) {
    return reply.errors.empty() ? "" : reply.errors.front().message.text({FrontEndKind::window});
  };
  if (const LoadedReply* reply = timer_.collect()) {
    workspace_.timing_busy = false;
    workspace_.timing = reply->timing;
    workspace_.timing_note = failure_of(*reply);
  }
  if (const LoadedReply* reply = searcher_.collect())
    workspace_.orders = {false, reply->orders, failure_of(*reply)};
}

void WorkspaceController::accept(const LoadedReply& reply) {
  const InputSummary& input = reply.input;
  spec::Request request = reply.job.request;
  request.estimating = spec::Estimating::no;
  if (input.draft_left_out) request.source_text.reset();
  if (!tracer_.busy()) {
    workspace_.activity.clear();
    if (input.description) workspace_.values = input.values;
    editor_.accept(request, reply);
    if (std::exchange(orders_stale_, false)) workspace_.orders = {};
    workspace_.orders.shown = order_;
  }
  if (input.description) {
    workspace_.description = *input.description;
    workspace_.entries[workspace_.entry].title = input.description->title;
    workspace_.values.insert(input.values.begin(), input.values.end());
  }
  if (input.is_whole) workspace_.description.text = program_warning;
  if (input.draft_left_out) workspace_.description.text += draft_warning;
  workspace_.errors = quoted_problems(reply.errors, files_);
  if (request.source_text) {
    for (Problem& problem : workspace_.errors) problem.source_line.clear();
  }
  workspace_.warnings = reply.remarks.warnings;
  workspace_.notices = reply.remarks.notices;
  workspace_.player.show(reply.run);
  workspace_.origin.close();
  fixer_.start(request);
  if (!reply.run) {
    estimator_.stop();
    return;
  }
  if (!order_) estimator_.start({Task::estimate, request, true}, reply.run->replay.trace());
  show_run(*reply.run, request);
}

void WorkspaceController::show_run(const diagrams::LoadedRun& run, const spec::Request& request) {
  const std::vector<std::string>& notices = run.replay.trace().notices;
  workspace_.notices.insert(workspace_.notices.end(), notices.begin(), notices.end());
  if (!std::exchange(view_chosen_, true)) {
    const ViewKind preferred =
        view_named(workspace_.description.view).value_or(diagrams::first_view(run.replay.trace()));
    workspace_.player.view = std::exchange(first_view_, std::nullopt).value_or(preferred);
    if (first_step_ != 0) workspace_.player.seek(std::exchange(first_step_, 0));
  }
  if (order_) {
    // The orders differ in what they leave behind.
    workspace_.player.seek(workspace_.player.last_step());
    workspace_.player.view = ViewKind::memory;
  }
  if (run.replay.trace().host) {
    drop_timing("A whole program is never run again unasked. “warpwalk time” measures its launches.");
    return;
  }
  if (timing_asked_ || order_) return;
  // A timed run has no guards, so a faulty kernel could hang the GPU.
  if (findings::has_error(run.report.findings)) {
    workspace_.timing_note = "A kernel with an error is not timed.";
    return;
  }
  timing_asked_ = true;
  timer_.submit({Task::time, request, true});
  workspace_.timing_busy = true;
  workspace_.timing_note = "Timing the optimised kernel…";
}

}  // namespace warpwalk::session

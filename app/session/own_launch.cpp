#include "app/session/own_launch.hpp"

#include <algorithm>

#include "messages/sessions.hpp"
#include "messages/suggestions.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::session {
namespace {

using findings::Finding;
using findings::FindingKind;

bool is_about_order(FindingKind kind) {
  return kind == FindingKind::race || kind == FindingKind::barrier_divergence;
}

// Wrong sizes overrun arrays, leave tiles and warps part empty, and break a kernel's assumptions. They do not
// take a barrier away, unless the kernel was written for one thread or for one block.
bool may_come_of_sizes(const Finding& error, const spec::Outline& outline) {
  if (!outline.is_guess && !outline.is_scaled) return false;
  const auto kernel = std::ranges::find(outline.kernels, outline.launch.kernel, &spec::KernelOutline::name);
  const bool may_be_serial = outline.is_guess && kernel != outline.kernels.end() && !kernel->uses_threads;
  return !is_about_order(error.kind) || may_be_serial;
}

// The findings with each buffer filled in another way. None if that cannot run.
std::optional<findings::Findings> findings_with(std::string_view contents, spec::Request request,
                                                launch::Runner& runner) {
  for (spec::LaunchArgument& argument : request.launch.arguments) {
    if (argument.value.starts_with("random(")) argument.value.replace(0, argument.value.find('('), contents);
  }
  try {
    launch::Remarks unseen;
    return findings::analyse(replay::Replay(runner.trace(request, unseen)), {.keeps_flow = false}).findings;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Our data may be unfit as indices, offsets or divisors. Equal indices race where distinct ones do not.
bool may_come_of_data(const Finding& error, const spec::Request& request, launch::Runner& runner) {
  const auto is_made_up = [](const spec::LaunchArgument& argument) {
    return argument.value.starts_with("random(");
  };
  if (std::ranges::none_of(request.launch.arguments, is_made_up)) return false;
  // No simple data need satisfy these.
  if (error.kind == FindingKind::step_limit || error.kind == FindingKind::failed_assert) return true;
  for (const std::string_view contents : {"iota", "ones", "zeros"}) {
    const std::optional<findings::Findings> other = findings_with(contents, request, runner);
    if (other && !findings::has_error(*other)) return true;
    // With equal values a race is only a warning, or its branch is not taken.
    if (is_about_order(error.kind)) return false;
    const auto is_same = [&](const Finding& again) {
      return again.kind == error.kind && again.places[0] == error.places[0];
    };
    if (other && std::ranges::none_of(*other, is_same)) return true;
  }
  return false;
}

}  // namespace

void refuse_faulty_guess(const spec::Request& request, const spec::Outline& outline,
                         const findings::Findings& found, launch::Runner& runner) {
  std::vector<FindingKind> checked;
  for (const Finding& error : found) {
    if (error.severity() != findings::Severity::error || std::ranges::count(checked, error.kind) != 0)
      continue;
    checked.push_back(error.kind);
    if (!may_come_of_sizes(error, outline) && !may_come_of_data(error, request, runner)) continue;
    const std::string_view kind = to_string(error.kind);
    const std::uint32_t line = error.places.front().line;
    spec::InputValue{"--block", request.launch.block}.fail(outline.is_guess ? msg::guess_is_faulty(kind, line)
                                                           : outline.is_scaled
                                                               ? msg::scaled_launch_is_faulty(kind, line)
                                                               : msg::made_up_data_is_faulty(kind, line));
  }
}

}  // namespace warpwalk::session

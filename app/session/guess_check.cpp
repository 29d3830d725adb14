#include "app/session/guess_check.hpp"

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

// None if that launch cannot run.
std::optional<findings::Findings> findings_of(const spec::Request& request, launch::Runner& runner) {
  try {
    launch::Remarks unseen;
    return findings::analyse(replay::Replay(runner.trace(request, unseen)), {.keeps_flow = false}).findings;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool lacks(const std::optional<findings::Findings>& found, const Finding& error) {
  return found && std::ranges::none_of(*found, [&](const Finding& other) {
           return other.kind == error.kind && other.places[0] == error.places[0];
         });
}

// Wrong sizes overrun arrays, leave tiles and warps part empty, and break a kernel's assumptions. They do not
// take a barrier away, unless the kernel was written for one thread, or a stride of 1 makes its rows overlap.
bool may_come_of_sizes(const Finding& error, spec::Request request, const spec::Outline& outline,
                       launch::Runner& runner) {
  if (!is_about_order(error.kind)) return outline.is_guess || outline.is_scaled;
  const auto kernel = std::ranges::find(outline.kernels, outline.launch.kernel, &spec::KernelOutline::name);
  if (!outline.is_guess || kernel == outline.kernels.end()) return false;
  if (!kernel->uses_threads) return true;
  for (spec::LaunchArgument& argument : request.launch.arguments) {
    const auto is_count = [&](const spec::ArgumentOutline& each) {
      return each.name == argument.name && each.kind == spec::ArgumentKind::count;
    };
    if (argument.value == "1" && std::ranges::any_of(kernel->arguments, is_count)) argument.value = "1024";
  }
  return request.launch != outline.launch && lacks(findings_of(request, runner), error);
}

bool is_made_up(const spec::LaunchArgument& argument) {
  return argument.value.starts_with("random(") || argument.value.starts_with("zeros(");
}

spec::Request filled_with(std::string_view contents, spec::Request request) {
  for (spec::LaunchArgument& argument : request.launch.arguments) {
    if (is_made_up(argument)) argument.value.replace(0, argument.value.find('('), contents);
  }
  return request;
}

// Our data may be unfit as indices, offsets or divisors. Equal indices race where distinct ones do not.
bool may_come_of_data(const Finding& error, const spec::Request& request, launch::Runner& runner) {
  if (std::ranges::none_of(request.launch.arguments, is_made_up)) return false;
  // No simple data need satisfy these.
  if (error.kind == FindingKind::step_limit || error.kind == FindingKind::failed_assert) return true;
  for (const std::string_view contents : {"iota", "ones", "zeros"}) {
    const std::optional<findings::Findings> other = findings_of(filled_with(contents, request), runner);
    if (other && !findings::has_error(*other)) return true;
    // With equal values a race is only a warning, or its branch is not taken.
    if (is_about_order(error.kind)) return false;
    if (lacks(other, error)) return true;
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
    if (!may_come_of_sizes(error, request, outline, runner) && !may_come_of_data(error, request, runner))
      continue;
    const std::string_view kind = to_string(error.kind);
    const std::uint32_t line = error.places.front().line;
    spec::InputValue{"--block", request.launch.block}.fail(outline.is_guess ? msg::guess_is_faulty(kind, line)
                                                           : outline.is_scaled
                                                               ? msg::scaled_launch_is_faulty(kind, line)
                                                               : msg::made_up_data_is_faulty(kind, line));
  }
}

void drop_warnings_of_guess(const spec::Outline& outline, findings::Findings& found) {
  std::erase_if(found, [&](const Finding& finding) {
    const FindingKind kind = finding.kind;
    const bool is_about_coverage = kind == FindingKind::lost_input || kind == FindingKind::unread_input ||
                                   kind == FindingKind::unwritten_output;
    return finding.severity() != findings::Severity::error &&
           (kind == FindingKind::not_finite ||
            (is_about_coverage && (outline.is_guess || outline.is_scaled)));
  });
}

}  // namespace warpwalk::session

// Calls that failed or were misused, each with what it went on to cause in the kernels.
#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "messages/findings.hpp"
#include "messages/programs.hpp"
#include "visualizer/findings/host_findings.hpp"

namespace warpwalk::findings {
namespace {

bool overruns(const Trace& trace, const MemoryRange& range) {
  return range.array != no_index && range.end() > trace.arrays[range.array].size;
}

// A kernel that went through a pointer to no array.
bool is_wild(const Finding& finding, std::uint32_t launch) {
  return finding.kind == FindingKind::out_of_bounds && finding.launch == launch && finding.cells.empty();
}

// An answer, or the echo of something that has a finding of its own.
bool is_no_mistake(const HostCall& call) {
  constexpr auto errors = std::to_array<std::string_view>(
      {"", "cudaErrorNotReady", "cudaErrorIllegalAddress", "cudaErrorMisalignedAddress", "cudaErrorAssert",
       "cudaErrorLaunchFailure", "cudaErrorLaunchTimeout", "cudaErrorDevicesUnavailable"});
  return call.misuse == Misuse::none &&
         (call.kind == HostCallKind::check_error || std::ranges::count(errors, call.error) != 0);
}

// No machine has so much: the size was negative.
constexpr std::uint64_t least_wrapped_size = std::uint64_t{1} << 63;

bool describes_machine(const HostCall& call) {
  constexpr auto errors = std::to_array<std::string_view>(
      {"cudaErrorInvalidDevice", "cudaErrorPeerAccessUnsupported", "cudaErrorPeerAccessNotEnabled",
       "cudaErrorUnsupportedLimit", "cudaErrorMemoryAllocation", "cudaErrorLaunchOutOfResources",
       "cudaErrorCooperativeLaunchTooLarge"});
  // The size is that of the shared memory asked for.
  return std::ranges::count(errors, call.error) != 0 ||
         (call.function == "cudaFuncSetAttribute" && call.target.size != 0);
}

template <typename Key>
bool comes_after(const std::map<Key, std::uint32_t>& last_calls, const Key& key, std::uint32_t index) {
  const auto found = last_calls.find(key);
  return found != last_calls.end() && found->second > index;
}

// The cudaGetLastError that takes a launch's error; no_index if none does.
std::uint32_t check_of(const TracedProgram& program, std::uint32_t launch) {
  for (std::uint32_t index = launch + 1; index < program.call_count(); ++index) {
    const HostCall& later = program.calls[index];
    // Another failure may have replaced the error.
    if (later.kind == HostCallKind::check_error)
      return later.error == program.calls[launch].error ? index : no_index;
  }
  return no_index;
}

// A failed allocation leaves a null pointer. These tell whether a call, or a kernel's finding, comes of one.
bool is_given_null(const HostCall& call) {
  const auto is_null = [](const MemoryRange& range) {
    return range.array == no_index && range.size != 0 && range.offset == 0;
  };
  return call.misuse == Misuse::bad_pointer && call.kind != HostCallKind::allocate &&
         (is_null(call.target) || is_null(call.source));
}

bool follows_null(const TracedProgram& program, const Finding& finding) {
  const auto is_null = [](const Argument& argument) {
    return argument.scalar == Scalar::pointer && argument.bits == 0;
  };
  return finding.kind == FindingKind::out_of_bounds && finding.calls.empty() && finding.cells.empty() &&
         finding.launch != no_index &&
         std::ranges::any_of(program.trace.launches[finding.launch].config.arguments, is_null);
}

// Failures that only describe the machine: it has no second device, say, or too little memory. Asking is no
// bug, so long as the program copes with the answer.
class ResourceFailures {
 public:
  // `findings` are the kernels'.
  ResourceFailures(const TracedProgram& program, const Findings& findings) : program_(program) {
    using enum HostCallKind;
    for (std::uint32_t index = 0; index < program.call_count(); ++index) {
      const HostCall& call = program.calls[index];
      if (is_given_null(call)) null_use_ = index;
      if (!was_made(call)) continue;
      successes_[call.site] = index;
      if (call.kind == launch) launches_[call.text] = index;
      if (call.kind == launch || call.kind == allocate || call.kind == copy || call.kind == set)
        work_ = index;
    }
    for (const Finding& finding : findings) {
      if (follows_null(program, finding))
        null_use_ = std::max(null_use_, replay::call_of_launch(program.trace, finding.launch));
    }
  }

  // False for any other failure.
  [[nodiscard]] bool is_handled(std::uint32_t index) const {
    const HostCall& call = program_.calls[index];
    if (!describes_machine(call)) return false;
    if (call.kind == HostCallKind::launch) {
      // <<< >>> returns nothing, so the program must ask.
      const bool is_known = call.function != "cudaLaunchKernel" || check_of(program_, index) != no_index;
      const bool needs_another_kernel = call.error != "cudaErrorLaunchOutOfResources";
      return is_known && (comes_after(launches_, call.text, index) ||
                          (needs_another_kernel && std::ranges::any_of(launches_, [&](const auto& entry) {
                             return entry.second > index;
                           })));
    }
    // It tried again, as for a smaller size.
    if (comes_after(successes_, call.site, index) && null_use_ <= index) return true;
    if (call.target.size >= least_wrapped_size) return false;
    if (call.kind == HostCallKind::allocate &&
        (null_use_ > index || program_.ending.kind == EndingKind::crashed))
      return false;
    // A program that stops there with an error has not done its work, and the failure says why.
    const bool gives_up =
        program_.ending.kind != EndingKind::interrupted && !program_.ended_well() && work_ <= index;
    return !gives_up;
  }

 private:
  const TracedProgram& program_;
  // Each is the last such call, or 0.
  std::uint32_t work_ = 0;
  std::uint32_t null_use_ = 0;
  std::map<std::uint32_t, std::uint32_t> successes_;  // By site.
  std::map<std::string, std::uint32_t> launches_;     // By kernel.
};

class Failure {
 public:
  Failure(const TracedProgram& program, std::uint32_t index) : program_(program), index_(index) {}

  Finding explain() && {
    switch (call_.misuse) {
      case Misuse::invalid_launch: invalid_launch(); break;
      case Misuse::host_pointer: host_pointer(); break;
      case Misuse::freed_memory: freed_memory(); break;
      case Misuse::overrun: overrun(); break;
      case Misuse::wrong_direction: wrong_direction(); break;
      case Misuse::bad_pointer: bad_pointer(); break;
      case Misuse::bad_handle: say(msg::invalid_handle(subject()), msg::invalid_handle_fix()); break;
      case Misuse::none: other_error(); break;
    }
    return std::move(finding_);
  }

 private:
  [[nodiscard]] bool is_launch() const { return call_.kind == HostCallKind::launch; }
  [[nodiscard]] Message subject() const {
    return is_launch() ? msg::code(replay::launch_text(call_)) : program_.name(call_);
  }
  [[nodiscard]] std::string error() const { return program_.spelled(call_.error); }
  [[nodiscard]] std::string detail() const { return program_.spelled(call_.detail); }

  void say(const Message& what, Message fix) {
    finding_.describe(call_.error.empty() ? what : what.then(msg::call_does_nothing(error())),
                      std::move(fix));
  }

  void invalid_launch() {
    constexpr std::uint64_t most_threads = 1024;
    const std::uint32_t checked = check_of(program_, index_);
    program_.add_call(finding_, checked);
    Message fix = call_.block.count() > most_threads ? msg::large_block_fix() : msg::invalid_launch_fix();
    if (call_.error == "cudaErrorLaunchOutOfResources") fix = msg::launch_bounds_fix(call_.block.count());
    if (call_.error == "cudaErrorCooperativeLaunchTooLarge") fix = msg::cooperative_grid_fix();
    if (call_.grid.count() == 0) fix = msg::empty_grid_fix();
    finding_.describe(
        msg::invalid_launch(subject(), detail(), checked == no_index ? "" : program_.line(checked), error()),
        checked == no_index ? fix.then(msg::unchecked_launch_fix()) : fix);
  }

  void host_pointer() {
    if (is_launch()) {
      finding_.array = call_.detail;
      say(msg::host_pointer_to_kernel(subject(), call_.detail), msg::host_pointer_to_kernel_fix());
    } else if (call_.kind == HostCallKind::free) {
      say(msg::host_pointer_freed(subject()), msg::host_pointer_freed_fix());
    } else {
      say(msg::host_pointer(subject()), msg::host_pointer_fix());
    }
  }

  void freed_memory() {
    const bool is_target =
        program_.free_of(call_.target.array, index_) != no_index || call_.source.array == no_index;
    const std::uint32_t array = is_target ? call_.target.array : call_.source.array;
    const std::uint32_t freed = program_.free_of(array, index_);
    finding_.array = program_.label(array);
    program_.add_call(finding_, freed);
    const std::string line = freed == no_index ? "" : program_.line(freed);
    if (call_.kind == HostCallKind::free)
      return say(msg::double_free(program_.name(array), line), msg::double_free_fix());
    say(msg::use_after_free(subject(), program_.name(array), is_launch() ? call_.detail : "", line),
        msg::use_after_free_fix());
  }

  void overrun() {
    const MemoryRange& range = overruns(program_.trace, call_.target) ? call_.target : call_.source;
    if (was_made(call_)) {
      return say(msg::host_overrun(subject(), is_on_host(call_.target), call_.target.bytes(), call_.detail),
                 call_.overwrites_pointer
                     ? msg::copy_onto_variable_fix(program_.line(index_), call_.target.size)
                     : msg::host_overrun_fix());
    }
    if (!overruns(program_.trace, range))
      return say(msg::impossible_size(subject(), call_.target.size), msg::impossible_size_fix());
    const std::uint64_t size = program_.trace.arrays[range.array].size;
    finding_.array = program_.label(range.array);
    program_.add_call(finding_, replay::allocation_of(program_.trace, range.array, index_));
    const bool is_multiple =
        range.offset == 0 && size > 0 && (range.end() == 4 * size || range.end() == 8 * size);
    say(msg::copy_overrun(subject(), &range == &call_.target, range.end() - range.offset, range.offset == 0,
                          range.offset, program_.name(range.array), size),
        is_multiple ? msg::size_in_elements_fix() : msg::copy_overrun_fix());
  }

  void wrong_direction() {
    finding_.array = program_.label(is_on_host(call_.target) ? call_.source.array : call_.target.array);
    say(msg::wrong_direction(subject(), detail(), program_.name(call_.source.array),
                             program_.name(call_.target.array)),
        msg::wrong_direction_fix(is_on_host(call_.source), is_on_host(call_.target)));
  }

  void bad_pointer() {
    const MemoryRange& range = call_.target;
    if (call_.kind == HostCallKind::allocate)
      return say(msg::no_result_pointer(subject()), msg::no_result_pointer_fix());
    if (call_.error == "cudaErrorInvalidSymbol")
      return say(msg::invalid_symbol(subject()), msg::invalid_symbol_fix());
    if (call_.kind != HostCallKind::free)
      return say(msg::invalid_pointer(subject()), msg::invalid_pointer_fix());
    finding_.array = program_.label(range.array);
    if (range.array != no_index && range.offset != 0)
      return say(msg::interior_pointer(subject(), program_.name(range.array)), msg::interior_pointer_fix());
    say(msg::wrong_free(subject(), program_.name(range.array)), msg::wrong_free_fix());
  }

  void other_error() {
    finding_.describe(
        msg::call_fails(subject(), error(), detail()),
        call_.error == "cudaErrorMemoryAllocation" ? msg::out_of_memory_fix() : msg::call_fails_fix());
  }

  const TracedProgram& program_;
  std::uint32_t index_;
  const HostCall& call_ = program_.calls[index_];
  Finding finding_ = program_.finding_at(FindingKind::api_error, index_);
};

bool is_consequence(const TracedProgram& program, std::uint32_t index, const Finding& finding) {
  const HostCall& call = program.calls[index];
  if (!finding.calls.empty()) return false;
  if (call.error == "cudaErrorMemoryAllocation")
    return follows_null(program, finding) && replay::call_of_launch(program.trace, finding.launch) > index;
  if (call.launch != no_index) {
    return (call.misuse == Misuse::host_pointer && is_wild(finding, call.launch)) ||
           (finding.launch == call.launch &&
            (is_kernels(finding, FindingKind::out_of_bounds, call.target.array) ||
             is_kernels(finding, FindingKind::uninitialized_read, call.target.array)));
  }
  if (call.kind == HostCallKind::free) return false;
  std::vector<std::uint32_t> arrays = call.arrays;
  arrays.insert(arrays.end(), {call.target.array, call.source.array});
  const bool is_related = std::ranges::any_of(arrays, [&](std::uint32_t array) {
    return is_kernels(finding, FindingKind::uninitialized_read, array) ||
           (call.misuse == Misuse::overrun && is_kernels(finding, FindingKind::out_of_bounds, array));
  });
  return is_related && replay::call_of_launch(program.trace, finding.launch) > index;
}

// The first consequence gives the cause its step, so that the window can show it going wrong.
void take_consequences(const TracedProgram& program, std::uint32_t index, Finding& cause,
                       Findings& findings) {
  std::erase_if(findings, [&](const Finding& finding) {
    if (!is_consequence(program, index, finding)) return false;
    if (!cause.threads.empty()) return true;
    cause.launch = finding.launch;
    cause.step = finding.step;
    cause.threads = finding.threads;
    cause.cells = finding.cells;
    cause.add_place(finding.places[0]);
    cause.what = cause.what.then(msg::kernel_fails_after(
        program.replay.kernel(finding.launch).name, finding.kind == FindingKind::out_of_bounds,
        replay::line_text(program.trace, finding.places[0])));
    return true;
  });
}

}  // namespace

void find_failed_calls(const TracedProgram& program, Findings& findings) {
  Findings causes;
  const ResourceFailures machine(program, findings);
  std::size_t failed_allocation = no_index;  // Into `causes`.
  std::map<std::tuple<std::uint32_t, Misuse, std::string>, std::size_t> known;
  for (std::uint32_t index = 0; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    if (is_no_mistake(call) || machine.is_handled(index)) continue;
    if (is_given_null(call) && failed_allocation != no_index) {
      program.add_call(causes[failed_allocation], index);
      continue;
    }
    const auto [entry, is_new] = known.try_emplace({call.site, call.misuse, call.error}, causes.size());
    if (is_new) {
      causes.push_back(Failure(program, index).explain());
    } else {
      count_repeat(causes[entry->second], index);
    }
    if (call.error == "cudaErrorMemoryAllocation") failed_allocation = entry->second;
    if (is_new || call.launch != no_index) take_consequences(program, index, causes[entry->second], findings);
  }
  findings.insert(findings.end(), causes.begin(), causes.end());
}

}  // namespace warpwalk::findings

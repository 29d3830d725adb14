#include "visualizer/findings/flow_findings.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "messages/programs.hpp"
#include "visualizer/findings/traced_program.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::findings {
namespace {

// Among the elements that lie wholly in the bytes from `first` to `end`.
template <typename IsUnwritten>
void add_elements(const Array& array, std::uint64_t first, std::uint64_t end, IsUnwritten is_unwritten,
                  UnwrittenPart& part) {
  const std::uint64_t size = array.element.size;
  for (std::uint64_t k = (first + size - 1) / size; k < end / size; ++k) {
    if (std::ranges::all_of(std::views::iota(k * size, (k + 1) * size), is_unwritten))
      part.elements.push_back(static_cast<std::int64_t>(k));
  }
}

std::vector<UnwrittenPart> unwritten_at_the_end(const Trace& trace) {
  std::vector<UnwrittenPart> parts;
  for (std::uint32_t array = 0; array < trace.arrays.size(); ++array) {
    UnwrittenPart part{array, no_index};
    for (std::uint32_t launch = 0; launch < trace.launches.size(); ++launch) {
      for (const Argument& argument : trace.launches[launch].config.arguments) {
        if (argument.scalar == Scalar::pointer && region_of(argument.bits) == first_device_region + array)
          part.launch = launch;
      }
    }
    const Contents& contents = contents_after(trace, array, trace.launches.size());
    add_elements(
        trace.arrays[array], 0, contents.written.size(),
        [&](std::uint64_t byte) { return !contents.is_written(byte); }, part);
    if (part.launch != no_index && !part.elements.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

class Copy {
 public:
  Copy(const TracedProgram& program, std::uint32_t index) : program_(program), index_(index) {}

  void judge(std::vector<UnwrittenPart>& parts, Findings& findings) {
    if (allocation_ == no_index || follows_a_failure(findings) || !look_back()) return;
    if (launch_ != no_index) {
      // A flat copy of pitched rows takes their padding along.
      if (range_.rows == 1 && program_.calls[allocation_].function == "cudaMallocPitch") return;
      if (UnwrittenPart found = part(); !found.elements.empty()) parts.push_back(std::move(found));
    } else if (call_.unwritten_bytes == range_.bytes()) {
      Finding& finding =
          findings.emplace_back(program_.finding_at(FindingKind::unwritten_output, index_, range_.array));
      finding.describe(msg::copy_of_unused(program_.name(call_), range_.bytes(), program_.name(range_.array)),
                       msg::copy_of_unused_fix());
    }
  }

 private:
  [[nodiscard]] bool follows_a_failure(const Findings& findings) const {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
      if (finding.kind != FindingKind::api_error || finding.calls[0] > index_) return false;
      const HostCall& failed = program_.calls[finding.calls[0]];
      return failed.kind == HostCallKind::launch || failed.target.array == range_.array ||
             failed.source.array == range_.array;
    });
  }

  // Finds the launch that should have filled it. False if that may be one of which nothing is known.
  bool look_back() {
    const unsigned region = first_device_region + range_.array;
    bool is_known = true;
    for (std::uint32_t index = index_; index-- > allocation_;) {
      const HostCall& call = program_.calls[index];
      if (program_.calls[index + 1].calls_left_out_before > 0 || replay::is_left_out_launch(call))
        is_known = false;
      if (call.launch == no_index || !can_reach(program_.replay, call.launch, region)) continue;
      const bool writes = may_write(program_.replay, call.launch, region);
      if (launch_ == no_index || writes) launch_ = call.launch;
      if (writes) return true;
    }
    return is_known;
  }

  [[nodiscard]] UnwrittenPart part() const {
    const Array& array = program_.trace.arrays[range_.array];
    const Contents& contents = contents_after(program_.trace, range_.array, launch_ + 1);
    // The trace keeps only the start of a large array, but a gap that runs to the copy's end is known whole.
    const bool is_tail = range_.rows == 1 && call_.first_unwritten + call_.unwritten_bytes == range_.end();
    const auto is_unwritten = [&](std::uint64_t byte) {
      return byte >= call_.first_unwritten && (is_tail || !contents.is_written(byte));
    };
    UnwrittenPart found{range_.array, launch_, {}, index_};
    for (std::uint64_t row = 0; row < range_.rows && (is_tail || contents.holds(0, range_.end())); ++row) {
      const std::uint64_t first = range_.offset + (row * range_.pitch);
      add_elements(array, first, first + range_.size, is_unwritten, found);
    }
    // Then the host or a launch that was left out has filled some since.
    if (found.elements.size() * array.element.size > call_.unwritten_bytes) found.elements.clear();
    return found;
  }

  const TracedProgram& program_;
  std::uint32_t index_;
  const HostCall& call_ = program_.calls[index_];
  const MemoryRange& range_ = call_.source;
  std::uint32_t allocation_ = replay::allocation_of(program_.trace, range_.array, index_);
  std::uint32_t launch_ = no_index;
};

}  // namespace

std::vector<UnwrittenPart> find_unwritten_parts(const replay::Replay& replay, Findings& findings) {
  if (!replay.trace().host) return unwritten_at_the_end(replay.trace());
  const TracedProgram program(replay);
  std::vector<UnwrittenPart> parts;
  std::set<std::uint32_t> sites;
  std::set<std::uint32_t> arrays;
  for (std::uint32_t index = 0; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    const bool copies_back =
        call.kind == HostCallKind::copy && is_on_host(call.target) && !is_on_host(call.source);
    if (copies_back && call.unwritten_bytes > 0 && call.misuse == Misuse::none &&
        sites.insert(call.site).second && arrays.insert(call.source.array).second)
      Copy(program, index).judge(parts, findings);
  }
  return parts;
}

}  // namespace warpwalk::findings

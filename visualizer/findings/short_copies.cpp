// Copies and sets that stop short of their array, most often because a count was given in place of bytes.
#include <algorithm>
#include <map>
#include <span>

#include "messages/host_code.hpp"
#include "messages/programs.hpp"
#include "visualizer/findings/footprint.hpp"
#include "visualizer/findings/host_findings.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::findings {
namespace {

// The calls that move one array's bytes one way, between it and the host or another array.
struct Traffic {
  std::uint32_t first = no_index;
  bool is_uniform = true;  // They all name the same bytes, so these are no chunks.
};

const MemoryRange& side(const HostCall& call, bool is_out) { return is_out ? call.source : call.target; }

// By array, and whether it is the source.
std::map<std::pair<std::uint32_t, bool>, Traffic> traffic_of(const TracedProgram& program) {
  std::map<std::pair<std::uint32_t, bool>, Traffic> traffic;
  for (std::uint32_t index = 0; index < program.call_count(); ++index) {
    const HostCall& call = program.calls[index];
    if ((call.kind != HostCallKind::copy && call.kind != HostCallKind::set) || !was_made(call)) continue;
    for (const bool is_out : {false, true}) {
      const MemoryRange& range = side(call, is_out);
      if (is_on_host(range)) continue;
      Traffic& moved = traffic.try_emplace({range.array, is_out}, Traffic{index}).first->second;
      moved.is_uniform = moved.is_uniform && side(program.calls[moved.first], is_out) == range;
    }
  }
  return traffic;
}

class ShortCopy {
 public:
  ShortCopy(const TracedProgram& program, std::uint32_t index, bool is_out)
      : program_(program), index_(index), is_out_(is_out) {}

  void report(Findings& findings) const {
    if (range_.offset != 0 || range_.rows != 1 || range_.size == 0 || range_.size >= array_.size) return;
    if (!is_out_ && take_reads(findings)) return;
    if (!is_a_count() && !is_size_of_pointer()) return;
    const std::uint32_t read = is_out_ ? read_of_rest() : no_index;
    if (is_out_ ? read == no_index || !leaves_results() : !leaves_input_unfilled()) return;
    Finding finding = program_.finding_at(is_out_ ? FindingKind::unwritten_output : FindingKind::lost_input,
                                          index_, range_.array);
    finding.count = array_.length() - (range_.size / array_.element.size);
    finding.describe(opening().then(msg::short_copy_rest(is_out_)), fix());
    if (is_out_) finding.what = finding.what.then(msg::host_reads_uncopied(program_.line(read)));
    program_.add_call(finding, read);
    findings.push_back(std::move(finding));
  }

 private:
  // From where the copy starts on the host. 0 if that is not known.
  [[nodiscard]] std::uint64_t host_room() const {
    const MemoryRange& other = side(call_, !is_out_);
    if (other.kind != MemoryKind::pinned) return call_.host_buffer_size;
    return program_.trace.arrays[other.array].size - other.offset;
  }

  // The first quarter of some floats has as many bytes as there are floats. A host buffer of just that size
  // shows that it is meant.
  [[nodiscard]] bool is_a_count() const {
    return range_.size == array_.length() && range_.size > array_.element.size &&
           (host_room() != range_.size || range_.size % array_.element.size != 0);
  }

  // A double, or two ints, have that size too, but seldom a host buffer as large as the array.
  [[nodiscard]] bool is_size_of_pointer() const {
    return range_.size == sizeof(Address) && host_room() == array_.size;
  }

  [[nodiscard]] bool is_launch_with_array(const HostCall& call) const {
    // A __device__ variable is no argument.
    return replay::is_made_launch(call) && (std::ranges::count(call.arrays, range_.array) != 0 ||
                                            replay::allocation_of(program_.trace, range_.array) == no_index);
  }

  [[nodiscard]] bool is_wholly_recorded(const HostCall& launch) const {
    return launch.launch != no_index && program_.replay.order(launch.launch).is_whole();
  }

  [[nodiscard]] bool is_screened(const HostCall& launch) const {
    return launch.launch != no_index && program_.replay.launch(launch.launch).screening.has_value();
  }

  // Where a launch's recorded threads stop using the array in that way. 0 if they never start.
  [[nodiscard]] std::uint64_t end_of(const Footprint& footprint, Use use) const {
    const auto found = footprint.find({range_.array, use});
    return found == footprint.end() || found->second.empty() ? 0 : found->second.back().end;
  }

  // Where the host reads its buffer past the copy's end; no_index if it never does.
  [[nodiscard]] std::uint32_t read_of_rest() const {
    for (std::uint32_t index = index_; index < program_.call_count(); ++index) {
      const HostCall& call = program_.calls[index];
      if (call.kind == HostCallKind::use_uncopied && call.target.array == call_.target.array &&
          call.target.offset - call_.target.offset < array_.size)
        return index;
    }
    return no_index;
  }

  // Whether the last launch to write the array went on past the copy's end.
  [[nodiscard]] bool leaves_results() const {
    for (std::uint32_t index = index_; index-- > 0;) {
      const HostCall& call = program_.calls[index];
      if (!is_launch_with_array(call)) continue;
      if (!is_wholly_recorded(call)) break;
      const Footprint footprint = footprint_of(program_.replay, call);
      const std::uint64_t end = std::max(end_of(footprint, Use::write), end_of(footprint, Use::atomic));
      // A reduction in place also writes past its result, but not up to the array's end.
      if (end != 0) return is_a_count() ? end > range_.size : end == array_.size;
    }
    return is_a_count() || range_.size != array_.element.size;
  }

  // Whether a later launch reads zeros past the copy's end, in place of the host's values there.
  [[nodiscard]] bool leaves_input_unfilled() const {
    if (!call_.checks.leaves_values_behind) return false;
    for (const HostCall& call : std::span(program_.calls).subspan(index_)) {
      if (!is_launch_with_array(call)) continue;
      const Footprint footprint = is_screened(call) ? widest_footprint_of(program_.replay, call)
                                                    : footprint_of(program_.replay, call);
      const bool reads_rest =
          std::max(end_of(footprint, Use::read), end_of(footprint, Use::atomic)) > range_.size;
      if (end_of(footprint, Use::write) > range_.size) return false;
      if (reads_rest) return true;
    }
    return false;
  }

  [[nodiscard]] Message opening() const {
    return msg::short_copy(program_.name(call_), call_.kind == HostCallKind::set, range_.size, array_.size,
                           program_.name(range_.array), range_.size / array_.element.size, array_.length());
  }

  [[nodiscard]] Message fix() const {
    if (is_a_count()) return msg::size_is_count_fix(array_.element.name);
    return is_size_of_pointer() ? msg::size_of_pointer_fix(array_.element.name) : msg::short_copy_fix();
  }

  // Turns the kernels' reads past the copy's end into one finding at the copy.
  bool take_reads(Findings& findings) const {
    const auto follows = [&](const Finding& finding) {
      return is_kernels(finding, FindingKind::uninitialized_read, range_.array) &&
             replay::call_of_launch(program_.trace, finding.launch) > index_;
    };
    const auto read = std::ranges::find_if(findings, follows);
    if (read == findings.end()) return false;
    read->places.insert(read->places.begin(), call_.place);
    read->calls = {index_};
    read->describe(
        opening().then(msg::on_line(replay::line_text(program_.trace, read->places[1]), read->what)), fix());
    std::erase_if(findings, follows);
    return true;
  }

  const TracedProgram& program_;
  std::uint32_t index_;
  bool is_out_;
  const HostCall& call_ = program_.calls[index_];
  const MemoryRange& range_ = side(call_, is_out_);
  const Array& array_ = program_.trace.arrays[range_.array];
};

}  // namespace

void find_short_copies(const TracedProgram& program, Findings& findings) {
  for (const auto& [key, traffic] : traffic_of(program)) {
    const bool is_out = key.second;
    // A copy between two arrays is judged by its destination.
    if (traffic.is_uniform && (!is_out || is_on_host(program.calls[traffic.first].target)))
      ShortCopy(program, traffic.first, is_out).report(findings);
  }
}

}  // namespace warpwalk::findings

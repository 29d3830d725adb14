#include "visualizer/findings/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "kernels/base/error.hpp"

namespace warpwalk {
namespace {

// In the order of FaultKind.
constexpr std::array<std::string_view, 6> kind_names{"out-of-bounds", "misaligned", "warp-mask",
                                                     "assert",        "step-limit", "deadlock"};

// A fault with all that its message draws on.
struct Incident {
  const Launch* launch;
  const Fault* fault;
  const Site* site;
  const Array* array;  // Null unless it is an access that went to or past an array.
};

std::string position_text(const Dim3& size, std::uint64_t index) {
  const Dim3 at = size.position(index);
  if (size.z > 1) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  return size.y > 1 ? fmt::format("({}, {})", at.x, at.y) : std::to_string(at.x);
}

std::string who(const Incident& incident) {
  const LaunchConfig& config = incident.launch->config;
  return fmt::format("Thread {} of block {}", position_text(config.block, incident.fault->thread),
                     position_text(config.grid, incident.fault->block));
}

std::string_view verb(const Site& site) {
  if (site.kind == SiteKind::load) return "reads";
  return site.kind == SiteKind::store ? "writes" : "updates";
}

std::string_view outcome(const Site& site) {
  return site.kind == SiteKind::load ? "The read was skipped and gave 0." : "The write was skipped.";
}

std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }

// All of an overrun shows in the first index: an address cannot tell tile[0][17] from tile[1][0].
std::string cell_name(const Array& array, std::int64_t index) {
  std::string inner;
  for (std::size_t axis = array.extents.size(); axis > 1; --axis) {
    const auto extent = std::max<std::int64_t>(static_cast<std::int64_t>(array.extents[axis - 1]), 1);
    const std::int64_t outer = floor_divide(index, extent);
    inner.insert(0, fmt::format("[{}]", index - (outer * extent)));
    index = outer;
  }
  return fmt::format("{}[{}]{}", array.name, index, inner);
}

std::string extent_text(const Array& array) {
  const auto length = static_cast<std::int64_t>(array.length());
  if (length == 0) return "has no elements";
  if (length == 1) return "has only one element";
  return fmt::format("has {} elements, {} to {}", length, cell_name(array, 0), cell_name(array, length - 1));
}

std::string_view overrun_cure(const Incident& incident, std::int64_t offset) {
  if (offset < 0) return "Put the access inside an `if` that makes sure that the index is not negative.";
  if (incident.array->space != Space::shared) {
    return "Put the access inside an `if` that compares the index with the length, or make the array longer.";
  }
  if (incident.array->size != incident.launch->config.shared_bytes) {
    return "Declare the shared array large enough for the block, or check the index with an `if`.";
  }
  return "An `extern __shared__` array gets its size from the launch, in bytes: raise --shared (\"shared\" "
         "in a "
         "launch file), or check the index with an `if`.";
}

std::string out_of_bounds_text(const Incident& incident) {
  const std::string start = fmt::format("{} {}", who(incident), verb(*incident.site));
  if (incident.array == nullptr) {
    const bool is_null = region_of(incident.fault->detail) == 0;
    return fmt::format("{} through {}. {} Make sure that the pointer is set to an array before it is used.",
                       start, is_null ? "a null pointer" : "a pointer that belongs to no array",
                       outcome(*incident.site));
  }
  const Array& array = *incident.array;
  const std::int64_t offset = offset_of(incident.fault->detail);
  const std::string ending = fmt::format("{} {}", outcome(*incident.site), overrun_cure(incident, offset));
  if (array.name.empty()) {
    return fmt::format("{} at byte {} of an unnamed array of {} bytes. {}", start, offset, array.size,
                       ending);
  }
  const std::int64_t index = floor_divide(offset, array.element.size);
  if (index >= 0 && static_cast<std::uint64_t>(index) < array.length()) {
    return fmt::format("{} {} bytes from {} on, which runs past the end: {} {}. {}", start,
                       size_of(incident.site->scalar) * incident.site->parts, cell_name(array, index),
                       array.name, extent_text(array), ending);
  }
  return fmt::format("{} {}, but {} {}. {}", start, cell_name(array, index), array.name, extent_text(array),
                     ending);
}

std::string misaligned_text(const Incident& incident) {
  const std::uint32_t width = size_of(incident.site->scalar) * incident.site->parts;
  const std::int64_t offset = offset_of(incident.fault->detail);
  std::string where = fmt::format("byte {} of an unnamed array", offset);
  if (incident.array != nullptr && !incident.array->name.empty()) {
    const Array& array = *incident.array;
    where = fmt::format("byte {} of {}, in {}", offset, array.name,
                        cell_name(array, floor_divide(offset, array.element.size)));
  }
  return fmt::format(
      "{0} {1} {2} bytes at once from {3}. An access of {2} bytes must start at a multiple of {2} bytes. {4} "
      "Cast "
      "a pointer to a wider type only where that holds, or access the elements one at a time.",
      who(incident), verb(*incident.site), width, where, outcome(*incident.site));
}

std::string warp_mask_text(const Incident& incident) {
  return fmt::format(
      "{} is lane {} of its warp, but gives the mask {:#010x}, which leaves that lane out. Its call was "
      "skipped. "
      "The mask needs a bit for every lane that makes the call: widen it, or keep the other lanes out with "
      "an `if`.",
      who(incident), incident.fault->thread % warp_size, incident.fault->detail);
}

std::string assert_text(const Incident& incident) {
  if (incident.fault->text.empty()) {
    return fmt::format("{} reaches a trap, and ends there. Step back to see what led it to this line.",
                       who(incident));
  }
  return fmt::format("{} fails assert({}), and ends there. Step back to see which value made it false.",
                     who(incident), incident.fault->text);
}

std::string step_limit_text(const Incident& incident) {
  if (incident.fault->detail == 0) {
    return fmt::format(
        "{} nests its calls too deeply, so the launch was stopped. Make sure that the recursion reaches a "
        "case that "
        "ends it, or write it as a loop.",
        who(incident));
  }
  return fmt::format(
      "{} is still looping after {} rounds, so the launch was stopped. Make sure that each round brings the "
      "loop "
      "nearer to its end. If it really needs more rounds, raise --step-limit.",
      who(incident), incident.fault->detail);
}

std::string deadlock_text(const Incident& incident) {
  std::string_view cure = "Make sure that some other thread can reach the line that releases it.";
  if (incident.site->kind == SiteKind::barrier) {
    cure =
        "Every thread of the block that is still running must reach the barrier: move it out of any branch.";
  } else if (incident.site->kind == SiteKind::shuffle || incident.site->kind == SiteKind::vote ||
             incident.site->kind == SiteKind::warp_barrier) {
    cure = "Every lane in the mask must make the same call: move it out of any branch, or narrow the mask.";
  }
  return fmt::format("{} waits here for a thread that can never come, so the launch was stopped. {}",
                     who(incident), cure);
}

std::string message_of(const Incident& incident) {
  switch (incident.fault->kind) {
    case FaultKind::out_of_bounds: return out_of_bounds_text(incident);
    case FaultKind::misaligned: return misaligned_text(incident);
    case FaultKind::outside_mask: return warp_mask_text(incident);
    case FaultKind::failed_assert: return assert_text(incident);
    case FaultKind::step_limit: return step_limit_text(incident);
    case FaultKind::deadlock: return deadlock_text(incident);
  }
  internal_error("a fault of no kind");
}

// Faults have one cause if they agree in kind, line, array, and the end of it that they overrun: `x[i] += 1`
// is one mistake, not two. The waits of a deadlock are one cause wherever they are.
using Cause = std::tuple<FaultKind, Place, std::string, bool>;

Cause cause_of(const Incident& incident) {
  const Fault& fault = *incident.fault;
  if (fault.kind == FaultKind::deadlock) return {fault.kind, {}, "", false};
  if (incident.array == nullptr) return {fault.kind, incident.site->place, fault.text, false};
  return {fault.kind, incident.site->place, incident.array->name, offset_of(fault.detail) < 0};
}

}  // namespace

std::vector<std::string_view> fault_kinds() { return {kind_names.begin(), kind_names.end()}; }

std::vector<Finding> fault_findings(const Trace& trace) {
  std::vector<Finding> findings;
  std::map<Cause, std::size_t> known;
  for (std::uint32_t number = 0; number < trace.launches.size(); ++number) {
    const Launch& launch = trace.launches[number];
    for (const Fault& fault : launch.faults) {
      const bool is_access = fault.kind == FaultKind::out_of_bounds || fault.kind == FaultKind::misaligned;
      const Incident incident{&launch, &fault, &trace.kernels.at(launch.kernel).sites.at(fault.site),
                              is_access ? find_array(trace, launch, fault.detail) : nullptr};
      const auto [entry, is_new] = known.emplace(cause_of(incident), findings.size());
      if (is_new) {
        findings.push_back({.kind = std::string(kind_names.at(static_cast<std::size_t>(fault.kind))),
                            .array = incident.array != nullptr ? incident.array->name : "",
                            .message = message_of(incident),
                            .launch = number,
                            .block = fault.block,
                            .thread = fault.thread,
                            .site = fault.site});
      }
      Finding& finding = findings[entry->second];
      finding.count += fault.count;
      if (std::ranges::count(finding.places, incident.site->place) == 0) {
        finding.places.push_back(incident.site->place);
      }
    }
  }
  return findings;
}

}  // namespace warpwalk

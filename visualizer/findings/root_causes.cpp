#include "visualizer/findings/root_causes.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "messages/fixes.hpp"
#include "visualizer/findings/address_sources.hpp"
#include "visualizer/findings/traced_launch.hpp"
#include "visualizer/findings/traced_program.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

struct RootCause {
  Message what;
  Message fix;
  std::uint32_t call = no_index;  // The host's call that is at fault, if one is.
  std::optional<FindingKind> kind;
  std::function<bool(const Finding&)> explains;  // Besides the finding that showed it.
};

// Visits the offset and the width of each recorded access to a region, made or skipped.
template <typename Visit>
void for_each_offset_in(const TracedLaunch& traced, unsigned region, Visit visit) {
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick) {
    replay::for_each_access(traced.order, tick, {}, [&](const replay::LaneAccess& access) {
      if (region_of(access.address) == region)
        visit(offset_of(access.address), std::int64_t{size_of(traced.order.site(tick).scalar)});
    });
  }
}

// Whether an integer argument, or the product of two, has this value.
bool is_given_count(const LaunchConfig& config, std::uint64_t count) {
  std::vector<Bits> numbers{1};
  for (const Argument& argument : config.arguments) {
    if (argument.scalar != Scalar::pointer && !is_floating(argument.scalar)) numbers.push_back(argument.bits);
  }
  return std::ranges::any_of(numbers, [&](Bits one) {
    return std::ranges::any_of(numbers, [&](Bits other) { return one * other == count; });
  });
}

// A kernel's access outside an array that it names.
struct StrayAccess {
  const TracedLaunch& traced;
  const Finding& finding;
  Address address = finding.cells.at(0).address;
  const Array& array = *traced.array_at(address);
  std::int64_t index = offset_of(address) / std::int64_t{array.element.size};
};

// What the host's own use of an array shows of the length that it meant.
enum class MeantLength : std::uint8_t { unknown, as_allocated, longer };

MeantLength meant_length(const TracedProgram& program, std::uint32_t number) {
  const Array& array = program.trace.arrays[number];
  if (array.size % array.element.size != 0) return MeantLength::longer;
  MeantLength meant = MeantLength::unknown;
  bool is_managed = false;
  bool is_filled_by_call = false;
  for (const HostCall& call : program.calls) {
    const bool is_target = call.target.array == number;
    if (!is_target && call.source.array != number) continue;
    const MemoryRange& own = is_target ? call.target : call.source;
    const MemoryRange& other = is_target ? call.source : call.target;
    if (own.end() > array.size) return MeantLength::longer;
    is_managed |= own.kind == MemoryKind::managed;
    is_filled_by_call |= is_target && (call.kind == HostCallKind::copy || call.kind == HostCallKind::set);
    if (call.kind != HostCallKind::copy || own.bytes() != array.size) continue;
    const std::uint64_t room = other.kind == MemoryKind::pinned
                                   ? program.trace.arrays[other.array].size - other.offset
                                   : call.host_buffer_size;
    if (room >= array.size * array.element.size) return MeantLength::longer;
    if (room != 0) meant = MeantLength::as_allocated;
  }
  // The host's own code wrote every element, and stopped there.
  const bool is_filled = !array.initial.bytes.empty() && std::ranges::count(array.initial.written, 0) == 0;
  return is_managed && is_filled && !is_filled_by_call ? MeantLength::as_allocated : meant;
}

// An array that the host never touches, such as scratch space, goes by those of the same size and type.
bool is_allocated_as_meant(const TracedProgram& program, std::uint32_t number) {
  const std::vector<Array>& arrays = program.trace.arrays;
  MeantLength meant = meant_length(program, number);
  for (std::uint32_t other = 0; other < arrays.size() && meant == MeantLength::unknown; ++other) {
    if (arrays[other].size == arrays[number].size &&
        arrays[other].element.size == arrays[number].element.size)
      meant = meant_length(program, other);
  }
  return meant == MeantLength::as_allocated;
}

// A kernel that works on as many elements as its array has bytes.
std::optional<RootCause> bytes_taken_for_elements(const StrayAccess& stray) {
  const Array& array = stray.array;
  const Trace& trace = stray.traced.replay.trace();
  if (!trace.host || array.space != Space::global || array.element.size == 1 || stray.index < 0)
    return std::nullopt;
  const unsigned region = region_of(stray.address);
  const std::uint32_t call = replay::allocation_of(trace, region - first_device_region,
                                                   replay::call_of_launch(trace, stray.traced.number));
  if (call == no_index) return std::nullopt;
  const LaunchConfig& config = stray.traced.launch.config;
  if (!is_given_count(config, array.size)) {
    std::int64_t last = 0;
    for_each_offset_in(stray.traced, region,
                       [&](std::int64_t offset, std::int64_t /*width*/) { last = std::max(last, offset); });
    // A kernel that is told the true length only lacks its test.
    if (is_given_count(config, array.length()) ||
        (static_cast<std::uint64_t>(last) / array.element.size) + 1 != array.size)
      return std::nullopt;
  }
  const TracedProgram program(stray.traced.replay);
  const auto is_overrun = [region](const Finding& other) {
    return is_kernels(other, FindingKind::out_of_bounds, region - first_device_region);
  };
  if (is_allocated_as_meant(program, region - first_device_region)) {
    if (!is_given_count(config, array.size) || is_given_count(config, array.length())) return std::nullopt;
    return RootCause{
        .what = msg::given_size_in_bytes(stray.traced.kernel.name, array.size,
                                         program.name(region - first_device_region), array.length()),
        .fix = msg::given_size_in_bytes_fix(array.length(), array.size, array.element.name),
        .explains = is_overrun};
  }
  const Message function = program.name(program.calls[call]);
  return RootCause{
      .what = msg::allocated_in_elements(function, program.name(region - first_device_region), array.size,
                                         array.length(), array.element.size, stray.traced.kernel.name),
      .fix = msg::allocated_in_elements_fix(function, array.element.name, array.length()),
      .call = call,
      .explains = is_overrun};
}

std::optional<RootCause> signed_byte_index(const StrayAccess& stray) {
  constexpr std::int64_t byte_values = 256;
  // On its way through an unsigned int, it may have become a huge index.
  const std::int64_t index = sign_extend(static_cast<Bits>(stray.index), 4);
  if (index >= 0 || index < -byte_values / 2 ||
      std::cmp_greater_equal(index + byte_values, stray.array.length()))
    return std::nullopt;
  const TracedLaunch& traced = stray.traced;
  const auto fault = std::ranges::find(traced.launch.faults, stray.address, &Fault::detail);
  const auto is_signed_byte = [&](std::uint32_t site) {
    return traced.kernel.sites[site].scalar == Scalar::i8 ||
           traced.kernel.sites[site].instruction.ends_with(".s8");
  };
  if (fault == traced.launch.faults.end() ||
      std::ranges::none_of(sites_behind_address(traced.kernel, fault->site), is_signed_byte))
    return std::nullopt;
  // A signed step from each thread's own element also reaches the upper part of the array.
  bool passes_a_char = false;
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick) {
    if (traced.order.site_index(tick) != fault->site) continue;
    replay::for_each_access(traced.order, tick, {}, [&](const replay::LaneAccess& access) {
      passes_a_char |=
          !access.skipped && offset_of(access.address) >= byte_values / 2 * stray.array.element.size;
    });
  }
  if (passes_a_char) return std::nullopt;
  return RootCause{.what = msg::signed_byte_index(stray.array.name, index, index + byte_values),
                   .fix = msg::signed_byte_index_fix()};
}

// One thread for each element of a matrix, in a grid that is rounded up to whole blocks.
std::optional<RootCause> overhanging_grid(const StrayAccess& stray) {
  const LaunchConfig& config = stray.traced.launch.config;
  const auto position = [&config](replay::ThreadId id) {
    const Dim3 block = config.grid.position(id.block);
    const Dim3 thread = config.block.position(id.thread);
    return std::pair{(std::uint64_t{block.x} * config.block.x) + thread.x,
                     (std::uint64_t{block.y} * config.block.y) + thread.y};
  };
  const std::uint64_t across = std::uint64_t{config.grid.x} * config.block.x;
  const std::uint64_t down = std::uint64_t{config.grid.y} * config.block.y;
  if (config.block.x == 1 || config.block.y == 1 || stray.array.space != Space::global) return std::nullopt;
  const auto [x, y] = position(stray.finding.threads.at(0));
  for (std::uint64_t width = across - config.block.x + 1; width <= across; ++width) {
    const std::uint64_t height = stray.array.length() / width;
    const bool is_own_element =
        std::cmp_equal(stray.index, (y * width) + x) || std::cmp_equal(stray.index, (x * height) + y);
    if (width * height != stray.array.length() || height > down || height + config.block.y <= down ||
        !is_own_element)
      continue;
    const auto is_beyond = [=](replay::ThreadId id) {
      return position(id).first >= width || position(id).second >= height;
    };
    return RootCause{
        .what = msg::grid_overhangs(across, down, width, height, stray.array.name),
        .fix = msg::grid_overhangs_fix(width, height),
        .explains = [is_beyond, launch = stray.traced.number,
                     array = stray.array.name](const Finding& other) {
          // Past the end of a row lies the next one, which has threads of its own.
          const bool is_race = other.kind == FindingKind::race || other.kind == FindingKind::same_value_race;
          return other.launch == launch && other.calls.empty() &&
                 (other.kind == FindingKind::out_of_bounds || (is_race && other.array == array)) &&
                 std::ranges::any_of(other.threads, is_beyond);
        }};
  }
  return std::nullopt;
}

struct StoredPointer {
  std::uint32_t array = 0;
  std::string name;
  Address value = 0;
};

// Of the pointers that lay in device memory as the launch began, the nearest below a host's address.
std::optional<StoredPointer> stored_pointer_to(const TracedLaunch& traced, Address address) {
  constexpr Address lowest_host_address = Address{1} << 16;
  constexpr Address end_of_host_addresses = Address{1} << 48;
  constexpr Address farthest_index = Address{1} << 32;
  const Trace& trace = traced.replay.trace();
  std::optional<StoredPointer> nearest;
  for (std::uint32_t number = 0; number < trace.arrays.size() && address < end_of_host_addresses; ++number) {
    const Array& array = trace.arrays[number];
    const Contents& contents = contents_before(trace, number, traced.number);
    for (const Field& field : array.element.fields) {
      if (field.scalar != Scalar::pointer) continue;
      for (std::uint64_t at = field.offset; contents.holds(at, sizeof(Address)); at += array.element.size) {
        const Address value = read_bits(contents.bytes, at, sizeof(Address));
        if (value < lowest_host_address || value > address || address - value > farthest_index ||
            (nearest && value <= nearest->value))
          continue;
        const auto index = static_cast<std::int64_t>(at / array.element.size);
        nearest = {number, replay::element_text(array, index) + field.path, value};
      }
    }
  }
  return nearest;
}

std::optional<StoredPointer> host_pointer_behind(const TracedLaunch& traced, const Finding& finding) {
  if (finding.kind != FindingKind::out_of_bounds || !finding.cells.empty() || finding.launch != traced.number)
    return std::nullopt;
  for (const Fault& fault : traced.launch.faults) {
    if (fault.kind == FaultKind::out_of_bounds && traced.array_at(fault.detail) == nullptr &&
        traced.kernel.sites[fault.site].place == finding.places[0])
      return stored_pointer_to(traced, fault.detail);
  }
  return std::nullopt;
}

std::optional<RootCause> nested_host_pointer(const TracedLaunch& traced, const Finding& finding) {
  const std::optional<StoredPointer> pointer = host_pointer_behind(traced, finding);
  if (!pointer) return std::nullopt;
  const TracedProgram program(traced.replay);
  const std::uint32_t launch = replay::call_of_launch(program.trace, traced.number);
  // The host writes managed memory with no call.
  std::uint32_t blamed = launch;
  for (std::uint32_t call = 0; call < std::min(launch, program.call_count()); ++call) {
    if (program.calls[call].kind == HostCallKind::copy && program.calls[call].target.array == pointer->array)
      blamed = call;
  }
  return RootCause{.what = msg::nested_host_pointer(pointer->name, traced.kernel.name),
                   .fix = msg::nested_host_pointer_fix(pointer->name),
                   .call = blamed,
                   .kind = FindingKind::api_error,
                   .explains = [traced, array = pointer->array](const Finding& other) {
                     const std::optional<StoredPointer> its = host_pointer_behind(traced, other);
                     return its && its->array == array;
                   }};
}

// The rows of an array from cudaMallocPitch, as a 2-D copy gives them.
std::optional<MemoryRange> pitched_rows(const TracedProgram& program, std::uint32_t array) {
  const std::uint32_t allocation = replay::allocation_of(program.trace, array);
  if (allocation == no_index || program.calls[allocation].function != "cudaMallocPitch") return std::nullopt;
  for (const HostCall& call : program.calls) {
    for (const MemoryRange& range : {call.target, call.source}) {
      if (range.array == array && range.rows > 1 && range.size != 0 &&
          range.rows * range.pitch == program.trace.arrays[array].size)
        return range;
    }
  }
  return std::nullopt;
}

// Empty unless the launch's accesses fit another distance between the rows than the pitch.
Message wrong_pitch(const TracedProgram& program, const TracedLaunch& traced, const MemoryRange& rows) {
  const auto width = static_cast<std::int64_t>(rows.size);
  const auto pitch = static_cast<std::int64_t>(rows.pitch);
  const auto count = static_cast<std::int64_t>(rows.rows);
  const std::int64_t element = program.trace.arrays[rows.array].element.size;
  std::int64_t end = 0;
  bool touches_padding = false;
  bool fits_pitch_in_elements = element > 1;
  for_each_offset_in(traced, first_device_region + rows.array, [&](std::int64_t offset, std::int64_t size) {
    end = std::max(end, offset + size);
    touches_padding |= offset % pitch >= width;
    fits_pitch_in_elements &= offset % (pitch * element) < width;
  });
  if (fits_pitch_in_elements && end > pitch * count)
    return msg::pitch_in_elements(traced.kernel.name, program.name(rows.array), pitch);
  const bool ends_in_last_packed_row = end > width * (count - 1) && end <= pitch * (count - 1);
  if (touches_padding && (end == width * count || (end < width * count && ends_in_last_packed_row)))
    return msg::pitch_ignored(traced.kernel.name, program.name(rows.array), width, pitch);
  return {};
}

std::optional<RootCause> misused_pitch(const replay::Replay& replay, const Finding& finding) {
  const TracedProgram program(replay);
  for (std::uint32_t array = 0; array < program.trace.arrays.size(); ++array) {
    const auto is_symptom = [name = program.trace.arrays[array].name](const Finding& other) {
      using enum FindingKind;
      return !name.empty() && other.array == name &&
             (other.kind == out_of_bounds || other.kind == uninitialized_read ||
              other.kind == unwritten_output || other.kind == unread_input || other.kind == lost_input);
    };
    const std::optional<MemoryRange> rows = is_symptom(finding) ? pitched_rows(program, array) : std::nullopt;
    for (std::uint32_t launch = 0; rows && launch < program.trace.launches.size(); ++launch) {
      Message what = wrong_pitch(program, TracedLaunch(replay, launch), *rows);
      if (what.empty()) continue;
      return RootCause{.what = std::move(what),
                       .fix = msg::pitch_fix(program.trace.arrays[array].element.name),
                       .explains = is_symptom};
    }
  }
  return std::nullopt;
}

std::optional<RootCause> root_cause_of(const replay::Replay& replay, const Finding& finding) {
  const bool is_program = replay.trace().host.has_value();
  if (std::optional<RootCause> cause = is_program ? misused_pitch(replay, finding) : std::nullopt)
    return cause;
  if (finding.kind != FindingKind::out_of_bounds || !finding.calls.empty() || finding.threads.empty())
    return std::nullopt;
  const TracedLaunch traced(replay, finding.launch);
  if (finding.cells.empty()) return is_program ? nested_host_pointer(traced, finding) : std::nullopt;
  if (finding.array.empty() || traced.array_at(finding.cells[0].address) == nullptr) return std::nullopt;
  for (const auto find : {signed_byte_index, bytes_taken_for_elements, overhanging_grid}) {
    if (std::optional<RootCause> cause = find({traced, finding})) return cause;
  }
  return std::nullopt;
}

// Rewords the finding, and takes the cause's other consequences out of `others`.
void fold_under(const Trace& trace, const RootCause& cause, Finding& finding,
                std::span<Findings* const> others) {
  const auto line = [&](const Finding& of) { return replay::line_text(trace, of.places[0]); };
  const bool is_elsewhere = cause.call != no_index;
  finding.describe(
      cause.what.then(is_elsewhere ? msg::as_a_result(line(finding), finding.what) : finding.what),
      cause.fix);
  finding.kind = cause.kind.value_or(finding.kind);
  if (is_elsewhere) {
    const Place place = trace.host.value().calls[cause.call].place;
    if (place.line != 0) finding.places.insert(finding.places.begin(), place);
    finding.calls = {cause.call};
  }
  std::vector<Message> folded;
  for (Findings* findings : others) {
    std::erase_if(*findings, [&](const Finding& other) {
      if (!cause.explains || !cause.explains(other)) return false;
      const Message named = msg::kind_on_line(to_string(other.kind), line(other));
      if (std::ranges::count(folded, named) == 0) folded.push_back(named);
      finding.add_place(other.places[0]);
      finding.causes_error |= other.severity() == Severity::error;
      return true;
    });
  }
  if (!folded.empty()) finding.what = finding.what.then(msg::also_explains(folded));
}

}  // namespace

void put_causes_first(const replay::Replay& replay, Findings& findings) {
  Findings causes;
  Findings rest;
  while (!findings.empty()) {
    Finding finding = std::move(findings.front());
    findings.erase(findings.begin());
    const std::optional<RootCause> cause = root_cause_of(replay, finding);
    if (cause) fold_under(replay.trace(), *cause, finding, std::array{&rest, &findings});
    (cause && finding.severity() == Severity::error ? causes : rest).push_back(std::move(finding));
  }
  findings = std::move(causes);
  std::ranges::move(rest, std::back_inserter(findings));
}

}  // namespace warpwalk::findings

#include "kernels/trace/trace_file_check.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/base/memory_size.hpp"
#include "messages/files.hpp"

namespace warpwalk::inline trace {
namespace {

// Readers allocate by these numbers, and no bytes of the file vouch for them. All lie far above real use.
constexpr std::uint32_t max_registers = 1U << 24;
constexpr std::uint64_t max_launch_array_size = 1U << 24;
constexpr std::uint64_t max_array_size = std::uint64_t{1} << 40;

constexpr std::uint32_t max_block_threads = 1024;
constexpr std::uint32_t max_grid_x = 0x7fffffff;
constexpr std::uint32_t max_grid_y_z = 65535;
constexpr std::uint8_t max_parts = 4;

void expect(bool holds, const char* flaw) {
  if (!holds) throw InputError(Message(flaw));
}

bool is_absent_or_below(std::uint32_t index, std::size_t count) { return index == no_index || index < count; }

bool is_between(std::uint64_t value, std::uint64_t low, std::uint64_t high) {
  return low <= value && value <= high;
}

void check_scalar(Scalar scalar) { expect(scalar <= Scalar::e8m0, "a value has no known type"); }

void check_place(const Place& place, const Trace& trace) {
  expect(place.file < trace.files.size(), "a place is in no file");
}

void check_layout(const Layout& layout) {
  expect(!layout.fields.empty(), "an element has no fields");
  expect(std::ranges::is_sorted(layout.fields, {}, &Field::offset), "an element's fields are out of order");
  for (const Field& field : layout.fields) {
    check_scalar(field.scalar);
    expect(std::uint64_t{field.offset} + size_of(field.scalar) <= layout.size,
           "a field lies outside its element");
  }
}

void check_shape(const Array& array) {
  check_layout(array.element);
  std::uint64_t room = array.length();
  for (const std::uint64_t extent : array.extents) {
    expect(extent <= room, "an array's extents exceed its size");
    if (extent != 0) room /= extent;
  }
}

void check_contents(const Contents& contents, std::uint64_t size, const Trace& trace) {
  const std::uint64_t kept = contents.bytes.size();
  expect((trace.host ? kept <= size : kept == size) &&
             (contents.written.empty() || contents.written.size() == kept),
         "an array's contents have the wrong size");
}

void check_operands(const Site& site, const Kernel& kernel) {
  const auto is_register = [&](std::uint32_t index) {
    return is_absent_or_below(index, kernel.register_count);
  };
  expect(std::ranges::all_of(site.results, is_register) && std::ranges::all_of(site.inputs, is_register) &&
             is_register(site.address),
         "a site uses a register that its kernel lacks");
  bool enough = true;
  switch (site.kind) {
    case SiteKind::load: enough = site.results.size() >= site.parts; break;
    case SiteKind::store: enough = site.inputs.size() >= site.parts; break;
    case SiteKind::set:
    case SiteKind::branch:
    case SiteKind::shuffle: enough = !site.inputs.empty(); break;
    default: break;
  }
  expect(enough, "a site has too few operands");
}

void check_site(const Site& site, const Kernel& kernel, const Trace& trace) {
  expect(site.kind <= SiteKind::exit && site.operation <= Operation::decrement &&
             site.ordering <= Ordering::sequential && site.scope <= Scope::system &&
             site.fences <= Fences::none,
         "a site is of no known kind");
  check_scalar(site.scalar);
  check_place(site.place, trace);
  expect(is_between(site.parts, 1, max_parts), "an access has the wrong number of parts");
  expect(site.frame < kernel.frames.size(), "a site is in no frame");
  check_operands(site, kernel);
  const bool jumps = site.kind == SiteKind::branch || site.kind == SiteKind::jump;
  expect(site.target < kernel.sites.size() || (!jumps && site.target == no_index), "a jump leads nowhere");
  expect(site.variable < kernel.variables.size() || (site.kind != SiteKind::set && site.variable == no_index),
         "a site sets no known variable");
}

void check_kernel(const Kernel& kernel, const Trace& trace) {
  check_place(kernel.declared, trace);
  expect(kernel.register_count <= max_registers, "a kernel has too many registers");
  for (std::size_t k = 0; k < kernel.frames.size(); ++k) {
    expect(is_absent_or_below(kernel.frames[k].parent, k), "a frame comes before its parent");
  }
  for (const Variable& variable : kernel.variables) {
    check_scalar(variable.scalar);
    check_place(variable.declared, trace);
    expect(variable.frame < kernel.frames.size(), "a variable is in no frame");
  }
  expect(!kernel.sites.empty() &&
             (kernel.sites.back().kind == SiteKind::exit || kernel.sites.back().kind == SiteKind::jump),
         "a kernel runs off its end");
  for (const Site& site : kernel.sites) check_site(site, kernel, trace);
}

void check_config(const LaunchConfig& config) {
  const auto& [grid, block, shared_bytes, arguments] = config;
  expect(is_between(grid.x, 1, max_grid_x) && is_between(grid.y, 1, max_grid_y_z) &&
             is_between(grid.z, 1, max_grid_y_z),
         "a grid has an impossible size");
  expect(std::max({block.x, block.y, block.z}) <= max_block_threads &&
             is_between(block.count(), 1, max_block_threads),
         "a block has an impossible size");
  for (const Argument& argument : arguments) check_scalar(argument.scalar);
}

void check_access(const Record& record, const Site& site, const Launch& launch, const Trace& trace) {
  const std::uint64_t size = std::uint64_t{size_of(site.scalar)} * site.parts;
  // The start and size of the last lane's array, which is nearly always this lane's too.
  Address start = 0;
  std::uint64_t array_size = 0;
  for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
    const Address address = record.columns[column::address][lane];
    if (address - start >= array_size) {
      const Array* array = find_array(trace, launch, address);
      start = address_in(region_of(address));
      array_size = array != nullptr ? array->size : 0;
    }
    expect(address - start < array_size && address - start + size <= array_size,
           "an access lies outside its array");
  });
}

void check_warp(const Bytes& stream, LaneMask present, const Launch& launch, const Trace& trace) {
  const std::vector<Site>& sites = trace.kernels[launch.kernel].sites;
  Record record;
  for (RecordReader reader(stream);;) {
    try {
      if (!reader.next(record)) return;
    } catch (const InputError&) {
      throw InputError(msg::unreadable_record());
    }
    expect(record.site < sites.size() && sites[record.site].recorded, "a record is of no recorded site");
    const Site& site = sites[record.site];
    expect(has_right_columns(site, record), "a record has the wrong columns");
    expect((record.lanes & ~present) == 0 && (record.skipped & ~record.lanes) == 0,
           "a record has the wrong lanes");
    if (is_access(site.kind)) {
      check_access(record, site, launch, trace);
    } else if (site.kind == SiteKind::shuffle) {
      for_each_lane(record.lanes, [&](std::uint32_t lane) {
        expect(record.columns[column::source_lane][lane] < warp_size, "a shuffle reads from no lane");
      });
    }
  }
}

void check_blocks(const Launch& launch, const Trace& trace) {
  std::uint64_t lowest_index = 0;
  for (const RecordedBlock& block : launch.blocks) {
    expect(is_between(block.index, lowest_index, launch.config.grid.count() - 1), "a block is out of place");
    lowest_index = block.index + 1;
    expect(block.warps.size() == launch.config.warps_per_block(), "a block has the wrong number of warps");
    for (std::uint32_t warp = 0; warp < block.warps.size(); ++warp)
      check_warp(block.warps[warp], lanes_of_warp(launch.config, warp), launch, trace);
  }
}

void check_screening(const Screening& screening, const Launch& launch, const Trace& trace) {
  const std::vector<Site>& sites = trace.kernels[launch.kernel].sites;
  const auto is_access_at = [&](std::uint32_t site, Address address) {
    return is_access(sites[site].kind) && find_array(trace, launch, address) != nullptr;
  };
  for (const auto* totals : {&screening.totals, &screening.left_out_totals}) {
    for (const SiteTotal& total : *totals) {
      expect(total.site < sites.size() && (sites[total.site].kind == SiteKind::branch ||
                                           is_access_at(total.site, address_in(total.region))),
             "a total is of no branch or access");
    }
  }
  for (const Suspect& suspect : screening.suspects) {
    for (const ThreadAtSite& at : {suspect.at, suspect.other}) {
      expect(suspect.kind <= SuspectKind::cost && at.site < sites.size() &&
                 at.block < launch.config.grid.count() && at.thread < launch.config.block.count() &&
                 (!is_race(suspect.kind) || is_access_at(at.site, suspect.address)),
             "a suspect has no kind, thread or site");
    }
  }
  if (!screening.survey) return;
  for (const BlockSort& sort : screening.survey->sorts) {
    expect(!sort.blocks.empty() && std::ranges::is_sorted(sort.blocks) &&
               sort.blocks.back() < launch.config.grid.count(),
           "a sort's blocks are out of place");
    for (const SortAccess& access : sort.accesses) {
      expect(access.site < sites.size() && access.region < first_launch_region &&
                 is_access_at(access.site, address_in(access.region)) &&
                 access.firsts.size() == sort.blocks.size() &&
                 std::ranges::max(access.firsts) < trace.arrays[access.region - first_device_region].size,
             "a sort's access is out of place");
    }
  }
  for (const StalledSum& stall : screening.survey->stalls) {
    expect(stall.at.site < sites.size() && is_access_at(stall.at.site, stall.address),
           "a stalled sum is at no access");
  }
}

void check_optimised(const OptimisedAccess& access, const Launch& launch, const Trace& trace) {
  check_place(access.place, trace);
  expect(access.total.site < trace.kernels[launch.kernel].sites.size() &&
             (is_access(access.kind) || access.kind == SiteKind::branch || access.kind == SiteKind::exit),
         "a count of the optimised build has no kind or site");
  if (const std::optional<Fault>& fault = access.misaligned) {
    expect(fault->block < launch.config.grid.count() && fault->thread < launch.config.block.count(),
           "a fault has no kind, thread or site");
  }
}

void check_launch(const Launch& launch, const Trace& trace) {
  expect(launch.kernel < trace.kernels.size(), "a launch has no kernel");
  const Kernel& kernel = trace.kernels[launch.kernel];
  check_config(launch.config);

  expect(launch.arrays.size() <= launch_region_count, "a launch has too many arrays");
  for (const Array& array : launch.arrays) {
    expect(array.space == Space::shared || array.space == Space::local, "an array is in the wrong space");
    expect(array.size <= max_launch_array_size, "a shared or local array is too large");
    expect(is_absent_or_below(array.variable, kernel.variables.size()), "an array is no known variable");
    check_shape(array);
    check_contents(array.initial, 0, trace);
  }

  const auto is_thread_at_site = [&](const auto& event) {
    return event.site < kernel.sites.size() && event.block < launch.config.grid.count() &&
           event.thread < launch.config.block.count();
  };
  expect(std::ranges::all_of(launch.printed, is_thread_at_site), "some output has no thread or site");
  for (const Fault& fault : launch.faults) {
    expect(fault.kind <= FaultKind::row_overrun && is_thread_at_site(fault),
           "a fault has no kind, thread or site");
  }
  for (const Snapshot& result : launch.results) {
    expect(result.array < trace.arrays.size(), "a result is of no array");
    check_contents(result.contents, trace.arrays[result.array].size, trace);
  }
  for (const ArrayUpdate& update : launch.updates) {
    expect(trace.host && update.array < trace.arrays.size(), "a launch is handed no known array");
    const std::uint64_t size = trace.arrays[update.array].size;
    expect(is_between(update.end_changed, update.first_changed, size), "a change lies outside its array");
    check_contents(update.contents, size, trace);
  }
  if (launch.screening) check_screening(*launch.screening, launch, trace);
  if (launch.optimised) {
    for (const OptimisedAccess& access : *launch.optimised) check_optimised(access, launch, trace);
  }
  check_blocks(launch, trace);
}

void check_host(const HostLog& host, const Trace& trace) {
  const auto is_array = [&](std::uint32_t array) { return is_absent_or_below(array, trace.arrays.size()); };
  for (const HostCall& call : host.calls) {
    expect(call.kind <= HostCallKind::read_clock && call.misuse <= Misuse::bad_handle,
           "a host call is of no known kind");
    check_place(call.place, trace);
    expect(is_absent_or_below(call.launch, trace.launches.size()), "a host call makes no known launch");
    for (const MemoryRange& range : {call.target, call.source}) {
      expect(range.kind <= MemoryKind::device && is_array(range.array) &&
                 (range.kind == MemoryKind::pageable) == (range.array == no_index),
             "a host call names no known memory");
    }
    for (const std::uint32_t array : call.arrays)
      expect(array < trace.arrays.size(), "a host call names no known memory");
    for (const CallConflict& conflict : call.checks.conflicts) {
      expect(std::cmp_less(conflict.earlier, &call - host.calls.data()) &&
                 conflict.array < trace.arrays.size() &&
                 std::max(conflict.earlier_use, conflict.later_use) <= MemoryUse::atomic &&
                 conflict.first < conflict.end && conflict.end <= trace.arrays[conflict.array].size,
             "a conflict is with no known call or memory");
    }
  }
  expect(host.ending.kind <= EndingKind::stopped && is_array(host.ending.array),
         "its ending is of no known kind");
  check_place(host.ending.place, trace);
}

void check_trace(const Trace& trace) {
  expect(trace.device.kind <= DeviceKind::gpu, "its device is of no known kind");
  expect(trace.language <= Language::opencl, "its source is in no known language");
  expect(!trace.files.empty(), "it has no source");
  expect(trace.arrays.size() <= first_launch_region - first_device_region, "it has too many arrays");
  for (const Array& array : trace.arrays) {
    expect(array.space == Space::global || array.space == Space::constant, "an array is in the wrong space");
    expect(array.variable == no_index, "an array is no known variable");
    expect(array.size <= max_array_size, "an array is too large");
    memory_size(array.size);  // Readers keep something for each element.
    check_shape(array);
    check_contents(array.initial, array.size, trace);
  }
  for (const Expectation& expected : trace.expectations) {
    expect(!trace.host && expected.array < trace.arrays.size() &&
               expected.tolerances.size() == trace.arrays[expected.array].element.fields.size(),
           "an expected result fits no array");
    check_contents(expected.contents, trace.arrays[expected.array].size, trace);
  }
  for (const Kernel& kernel : trace.kernels) check_kernel(kernel, trace);
  for (const Launch& launch : trace.launches) check_launch(launch, trace);
  if (trace.host) check_host(*trace.host, trace);
}

}  // namespace

std::optional<std::string> find_flaw(const Trace& trace) {
  try {
    check_trace(trace);
  } catch (const InputError& flaw) {
    return flaw.what();
  }
  return std::nullopt;
}

}  // namespace warpwalk::inline trace

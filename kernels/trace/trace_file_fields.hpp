// The fields of each part of a trace, in the order in which its file holds them.
// Files of every version must stay readable: a change here needs a new format version.
#pragma once

#include "kernels/trace/trace.hpp"

namespace warpwalk::inline trace {

// Each list takes its struct apart by a structured binding, so a field that is added to the struct and not to
// the file stops the build.
#define WARPWALK_FIELDS(Type, ...)               \
  template <typename Visit>                      \
  void visit_fields(Visit& visit, Type& whole) { \
    auto& [__VA_ARGS__] = whole;                 \
    visit(__VA_ARGS__);                          \
  }

// The same for a struct that gained fields in version 3. Both lists are in brackets.
#define WARPWALK_UNBRACKET(...) __VA_ARGS__
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPWALK_GROWN_FIELDS(Type, first, added)                       \
  template <typename Visit>                                             \
  void visit_fields(Visit& visit, Type& whole) {                        \
    auto& [WARPWALK_UNBRACKET first, WARPWALK_UNBRACKET added] = whole; \
    visit first;                                                        \
    if (visit.has_version(3)) visit added;                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

WARPWALK_FIELDS(Field, path, offset, scalar)
WARPWALK_FIELDS(Layout, name, size, fields)
WARPWALK_FIELDS(Place, file, line)
WARPWALK_GROWN_FIELDS(Site,
                      (kind, operation, scalar, parts, ordering, scope, recorded, place, in_library, frame,
                       results, inputs, address, fixed_address, target, variable),
                      (fences, is_return, instruction, constants, unset))
WARPWALK_FIELDS(Frame, parent, function)
WARPWALK_FIELDS(Variable, name, scalar, declared, frame)
WARPWALK_FIELDS(Kernel, name, declared, sites, register_count, frames, variables)
WARPWALK_FIELDS(Dim3, x, y, z)
WARPWALK_FIELDS(DeviceInfo, kind, name)
WARPWALK_FIELDS(SourceFile, name, text)
WARPWALK_FIELDS(Contents, bytes, written)
WARPWALK_FIELDS(Tolerance, absolute, relative, whole_below)
WARPWALK_FIELDS(Expectation, array, contents, tolerances, reference)
WARPWALK_FIELDS(Array, name, space, element, size, extents, initial, variable)
WARPWALK_FIELDS(Argument, name, parameter, offset, scalar, bits)
WARPWALK_FIELDS(LaunchConfig, grid, block, shared_bytes, arguments)
WARPWALK_FIELDS(RecordedBlock, index, warps, complete, multiprocessor, start_ns, end_ns)
WARPWALK_FIELDS(Fault, kind, site, count, block, thread, detail, text)
WARPWALK_FIELDS(Printed, block, thread, site, text)
WARPWALK_FIELDS(Snapshot, array, contents)
WARPWALK_FIELDS(ArrayUpdate, array, first_changed, end_changed, contents)
WARPWALK_FIELDS(Cost, actual, ideal)
WARPWALK_FIELDS(SiteTotal, site, region, cost, turns, excessive, contended, first, end)
WARPWALK_FIELDS(ThreadAtSite, block, thread, site)
WARPWALK_FIELDS(Suspect, kind, at, other, address, count, behaviour, unwritten)
WARPWALK_FIELDS(SortAccess, site, region, firsts)
WARPWALK_FIELDS(BlockSort, blocks, accesses)
WARPWALK_FIELDS(StalledSum, at, address, sum, count, lost)
WARPWALK_FIELDS(Survey, sorts, not_finite_blocks, stalls)
WARPWALK_FIELDS(MemoryRange, kind, array, offset, size, rows, pitch)
WARPWALK_FIELDS(CallConflict, earlier, earlier_use, later_use, array, first, end)
WARPWALK_FIELDS(CallChecks, is_compared, conflicts, leaves_values_behind)
WARPWALK_FIELDS(Ending, kind, code, place, array)
WARPWALK_FIELDS(HostLog, calls, output, ending)

// The updates and the screening, which older versions lack, have chunks of their own.
template <typename Visit>
void visit_fields(Visit& visit, Launch& whole) {
  auto& [kernel, config, arrays, blocks, faults, printed, results, stopped, updates, screening, optimised] =
      whole;
  visit(kernel, config, arrays, blocks, faults, printed, results, stopped);
}

// So have the checks of a program's calls.
template <typename Visit>
void visit_fields(Visit& visit, HostCall& whole) {
  auto& [kind, function, place, site, error, misuse, detail, text, stream, event, is_async, target, source,
         unwritten_bytes, first_unwritten, launch, arrays, grid, block, calls_left_out_before,
         follows_clock_reading, host_buffer_size, overwrites_pointer, checks] = whole;
  visit(kind, function, place, site, error, misuse, detail, text, stream, event, is_async, target, source,
        unwritten_bytes, first_unwritten, launch, arrays, grid, block, calls_left_out_before);
  if (visit.has_version(3)) visit(follows_clock_reading, host_buffer_size, overwrites_pointer);
}

// So has the survey.
template <typename Visit>
void visit_fields(Visit& visit, Screening& whole) {
  auto& [totals, suspects, incomplete, left_out_totals, survey] = whole;
  visit(totals, suspects, incomplete, left_out_totals);
}

#undef WARPWALK_FIELDS
#undef WARPWALK_GROWN_FIELDS
#undef WARPWALK_UNBRACKET

}  // namespace warpwalk::inline trace

// Everything that one run left behind. It stands alone: replay needs no source file, compiler or device.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/language.hpp"
#include "kernels/trace/address.hpp"
#include "kernels/trace/host.hpp"
#include "kernels/trace/kernel.hpp"
#include "kernels/trace/records.hpp"
#include "kernels/trace/screening.hpp"
#include "kernels/trace/value.hpp"

namespace warpwalk::inline trace {

enum class DeviceKind : std::uint8_t { cpu, gpu };

struct DeviceInfo {
  DeviceKind kind = DeviceKind::cpu;
  std::string name;

  bool operator==(const DeviceInfo&) const = default;
};

struct SourceFile {
  std::string name;  // As the user gave or included it.
  std::string text;

  bool operator==(const SourceFile&) const = default;
};

// What memory holds before anything writes it. Plainly not zero, as an int or as a float.
constexpr std::uint8_t unwritten_byte = 0xcd;

// In a whole program's trace these may be only the start of a large array. The rest is unknown.
struct Contents {
  Bytes bytes;
  Bytes written;  // For each byte, 1 if it was ever given a value. Empty means that all were.

  [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t size) const {
    return offset + size <= bytes.size();
  }

  // What is unknown counts as written, so that it is never grounds for a finding.
  [[nodiscard]] bool is_written(std::uint64_t offset) const {
    return offset >= written.size() || written[offset] != 0;
  }

  bool operator==(const Contents&) const = default;
};

// Each block has its own copy of a shared array, and each thread of a local one.
enum class Space : std::uint8_t { global, constant, shared, local };

struct Array {
  std::string name;  // Empty for what the user did not name: string literals, a library's tables, the stack.
  Space space = Space::global;
  Layout element;
  std::uint64_t size = 0;              // In bytes.
  std::vector<std::uint64_t> extents;  // In elements: {16, 17} for tile[16][17], and none for a lone value.
  Contents initial;                    // Global and constant arrays only. The others start unwritten.
  // For a local array that is really a scalar whose address is taken: into Kernel::variables.
  std::uint32_t variable = no_index;

  [[nodiscard]] std::uint64_t length() const { return size / element.size; }

  bool operator==(const Array&) const = default;
};

// One scalar that a kernel is launched with. A struct or a span is several.
struct Argument {
  std::string name;             // "n", "box.low.x"; a span's are "x" and "x.size()".
  std::uint32_t parameter = 0;  // Which of the kernel's parameters it is in, and at which byte.
  std::uint32_t offset = 0;
  Scalar scalar = Scalar::i32;
  Bits bits = 0;  // A pointer is an Address.

  bool operator==(const Argument&) const = default;
};

struct LaunchConfig {
  Dim3 grid;
  Dim3 block;
  std::uint32_t shared_bytes = 0;  // Dynamic shared memory.
  std::vector<Argument> arguments;

  [[nodiscard]] std::uint32_t warps_per_block() const {
    return static_cast<std::uint32_t>((block.count() + warp_size - 1) / warp_size);
  }

  bool operator==(const LaunchConfig&) const = default;
};

// The lanes of a warp that hold a thread.
inline LaneMask lanes_of_warp(const LaunchConfig& config, std::uint32_t warp) {
  const std::uint64_t threads = config.block.count() - (std::uint64_t{warp} * warp_size);
  return threads >= warp_size ? ~LaneMask{0} : (LaneMask{1} << threads) - 1;
}

struct RecordedBlock {
  std::uint64_t index = 0;
  std::vector<Bytes> warps;  // Each a stream for RecordReader.
  // False if its threads' records may stop short, each at a point of its own: the launch was stopped, or the
  // block alone outgrew the budget.
  bool complete = true;
  // From a GPU only: where it ran, and when, in nanoseconds after the first recorded block began.
  std::uint32_t multiprocessor = 0;
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;

  bool operator==(const RecordedBlock&) const = default;
};

enum class FaultKind : std::uint8_t {
  out_of_bounds,     // Skipped. Null and wild pointers too.
  misaligned,        // Skipped.
  outside_mask,      // Skipped: a warp mask leaves out the lane that gives it.
  failed_assert,     // The thread ends; traps too.
  step_limit,        // The launch stops: a loop ran too long, or calls nested too deep.
  deadlock,          // The launch stops: lanes wait for one that cannot come.
  overflow,          // Signed arithmetic wrapped around. The thread goes on.
  unset_variable,    // A variable is used before it has a value. The thread goes on.
  division_by_zero,  // Of integers. The thread goes on.
  unset_suspect,     // The guard lost sight of an unset value, which may never be used.
  row_overrun,       // An index is past its row, or past an array in a struct. The access is made.
};

// What a guard caught at one site, in any block, recorded or not.
struct Fault {
  FaultKind kind = FaultKind::out_of_bounds;
  std::uint32_t site = 0;
  std::uint64_t count = 0;
  // The first time that it happened to the lowest thread.
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  // The address, the warp mask, or the limit on loop iterations (0 if calls nested too deep). For an
  // overflow, both 32-bit operands with the first in the high word, or the 64-bit result. For a row, the
  // index in the high word and the address's low word in the other. A limit's high word is its LoopTrend.
  Bits detail = 0;
  std::string text;  // An assert's condition, a variable's name, or a row with its length: "tile[...][16]".

  bool operator==(const Fault&) const = default;
};

// Where a thread's loops were heading when they met the step limit.
enum class LoopTrend : std::uint8_t {
  unknown,  // The limit was given, so they were not watched.
  none,
  far,   // Away from a distant bound, or towards one that is over half its type's range away.
  slow,  // Towards a bound that would take too long to reach.
  near,
};

// These two are for a `step_limit`.
inline Bits iterations_of(const Fault& stop) { return stop.detail & 0xffffffff; }
inline LoopTrend trend_of(const Fault& stop) { return static_cast<LoopTrend>(stop.detail >> 32); }

struct Printed {
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  std::uint32_t site = 0;
  std::string text;

  bool operator==(const Printed&) const = default;
};

struct Snapshot {
  std::uint32_t array = 0;  // Into Trace::arrays.
  Contents contents;

  bool operator==(const Snapshot&) const = default;
};

// An array as a launch found it, after the host or a launch that was left out had changed it.
struct ArrayUpdate {
  std::uint32_t array = 0;  // Into Trace::arrays.
  // The bytes outside these still come from the launches before.
  std::uint64_t first_changed = 0;
  std::uint64_t end_changed = 0;
  Contents contents;

  bool operator==(const ArrayUpdate&) const = default;
};

// One access of a kernel's optimised build, over the whole grid.
struct OptimisedAccess {
  Place place;
  SiteKind kind = SiteKind::load;
  std::uint32_t width = 0;  // In bytes a lane.
  // Its region is the traced launch's for the same array, and its site the nearest traced one.
  SiteTotal total;
  std::optional<Fault> misaligned;

  bool operator==(const OptimisedAccess&) const = default;
};

struct Launch {
  std::uint32_t kernel = 0;  // Into Trace::kernels.
  LaunchConfig config;
  std::vector<Array> arrays;           // Shared and local; the kth is region `first_launch_region + k`.
  std::vector<RecordedBlock> blocks;   // By index. Fewer than the grid if the budget ran out.
  std::vector<Fault> faults;           // By site, then kind.
  std::vector<Printed> printed;        // In the order printed, by every block.
  std::vector<Snapshot> results;       // The arrays that it changed, as it left them.
  bool stopped = false;                // A guard ended it early.
  std::vector<ArrayUpdate> updates;    // Only in a whole program.
  std::optional<Screening> screening;  // Only from the CPU device.
  std::optional<std::vector<OptimisedAccess>> optimised;  // If that build was run too.

  bool operator==(const Launch&) const = default;
};

// A number may be off by `absolute`, plus `relative` times the right one.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
  double whole_below = 0;  // Two whole numbers that are smaller than this must be equal all the same.

  bool operator==(const Tolerance&) const = default;
};

// What an array should hold after the last launch.
struct Expectation {
  std::uint32_t array = 0;            // Into Trace::arrays.
  Contents contents;                  // What is unwritten here may be anything.
  std::vector<Tolerance> tolerances;  // For each member of an element.
  std::string reference;              // The kernel that gave it. Empty if the user did.

  bool operator==(const Expectation&) const = default;
};

struct Trace {
  DeviceInfo device;
  std::vector<SourceFile> files;  // The first is the one that was compiled.
  std::vector<Array> arrays;      // Global and constant; the kth is region `first_device_region + k`.
  std::vector<Kernel> kernels;
  std::vector<Launch> launches;
  std::vector<std::string> notices;  // Sentences for the user on what was left out or done again.
  bool finished = true;              // False if its file ends before the run did.
  std::optional<HostLog> host;       // Only for a whole program.
  Language language = Language::cuda;
  std::vector<Expectation> expectations;  // Never for a whole program.
  std::string estimate;  // A results::Estimate as it is stored, if one was made with the run.

  bool operator==(const Trace&) const = default;
};

// The array that `address` points into or past; null for a null or wild pointer.
const Array* find_array(const Trace& trace, const Launch& launch, Address address);

// What trace.arrays[array] holds once the first `launch_count` launches have run.
const Contents& contents_after(const Trace& trace, std::uint32_t array, std::size_t launch_count);

// What it holds as that launch begins.
const Contents& contents_before(const Trace& trace, std::uint32_t array, std::size_t launch);

// With no line break. Empty past the end of the file.
std::string_view line_of(const SourceFile& file, std::uint32_t line);

// Null if the trace does not keep that block.
const RecordedBlock* find_block(std::span<const RecordedBlock> blocks, std::uint64_t index);

// Whether the records of every block of the grid are there, and complete.
bool has_every_record(std::span<const RecordedBlock> blocks, const LaunchConfig& config);
bool is_recorded_whole(const Launch& launch);

// The blocks without which some fault or suspect cannot be judged or shown, the most needed first.
std::vector<std::uint64_t> blocks_of_interest(std::span<const Fault> faults, const Screening& screening);

// Whether it would be safe to run with no guards: nothing worse than an overflow was caught.
bool is_sound(const Launch& launch);

// All that the kernels, or the whole program, printed.
std::string output_of(const Trace& trace);

}  // namespace warpwalk::inline trace

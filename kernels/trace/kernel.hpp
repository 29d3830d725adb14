// What a trace knows of a kernel's code: enough to follow any thread's path and its data flow, not to run it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/trace/address.hpp"
#include "kernels/trace/value.hpp"

namespace warpwalk::inline trace {

// "No such index", for every 32-bit index in a trace.
constexpr std::uint32_t no_index = 0xffffffff;

struct Place {
  std::uint32_t file = 0;  // Into Trace::files.
  std::uint32_t line = 0;  // From 1.

  auto operator<=>(const Place&) const = default;
};

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] std::uint64_t count() const { return std::uint64_t{x} * y * z; }

  // The coordinates of the `index`th block of this grid or thread of this block; x runs fastest.
  [[nodiscard]] Dim3 position(std::uint64_t index) const {
    return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
            static_cast<std::uint32_t>(index / x / y)};
  }

  bool operator==(const Dim3&) const = default;
};

// Control passes to the next site unless its kind says otherwise. records.hpp says what each kind records.
enum class SiteKind : std::uint8_t {
  compute,       // results = operation(inputs). Never recorded.
  set,           // `variable` takes the value of inputs[0].
  load,          // results[k] = part k of the memory at `address`.
  store,         // Part k of the memory at `address` = inputs[k].
  atomic,        // results[0], if any, = the old value. Memory = operation(old value, inputs).
  barrier,       // Of the block. A counting barrier has an input and a result.
  warp_barrier,  // __syncwarp.
  fence,
  shuffle,  // results[0] = inputs[0] of the source lane. A further result carries no data.
  vote,  // Votes, matches and warp reductions: results = operation(inputs[0] of every lane that takes part).
  print,
  branch,  // To `target` for the lanes that take it. inputs[0] is the condition.
  jump,    // To `target`. Never recorded.
  exit,    // The thread ends. Never recorded.
};

enum class Operation : std::uint8_t {
  other,
  copy,  // Moves, conversions, packing and unpacking: the value is the same.
  add,
  subtract,
  multiply,
  multiply_add,  // inputs[0] * inputs[1] + inputs[2].
  divide,
  remainder,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  shift,
  compare,
  select,  // inputs[2] ? inputs[0] : inputs[1].
  exchange,
  compare_exchange,  // inputs[0] is compared, inputs[1] stored.
  increment,
  decrement,
};

enum class Ordering : std::uint8_t {
  plain,
  is_volatile,
  relaxed,
  acquire,
  release,
  acquire_release,
  sequential
};
enum class Scope : std::uint8_t { block, device, system };

// The memory that a barrier or a fence orders. Only OpenCL's can order less than all.
enum class Fences : std::uint8_t { all, shared, global, none };

// One instruction of the kernel, with every call inlined: a function called from two places has two sets of
// sites.
struct Site {
  SiteKind kind = SiteKind::compute;
  Operation operation = Operation::other;
  Scalar scalar = Scalar::u32;  // Of the value moved or computed. An array's own layout knows better.
  std::uint8_t parts = 1;       // Scalars in one access: 4 in a float4 load.
  Ordering ordering = Ordering::plain;
  Scope scope = Scope::device;

  // Whether threads that pass here leave a record. Of the kinds that record, only accesses to fixed, nameless
  // places on the stack do not: their `fixed_address` says where they go.
  bool recorded = false;

  // Always in the user's source. Library code has the place of the user's call, and `in_library` set.
  Place place;
  bool in_library = false;
  std::uint32_t frame = 0;  // Into Kernel::frames: the innermost block of the user's code.

  // Registers, each below Kernel::register_count. `no_index` stands for a constant or a built-in such as
  // threadIdx.
  std::vector<std::uint32_t> results;
  std::vector<std::uint32_t> inputs;
  std::uint32_t address = no_index;  // The register that an access takes its address from.
  Address fixed_address = 0;

  std::uint32_t target = no_index;    // Into Kernel::sites.
  std::uint32_t variable = no_index;  // Into Kernel::variables.

  Fences fences = Fences::all;
  bool is_return = false;  // It stands for a `return` that comes before its function's end.

  // The PTX instruction of a compute or vote site: "shl.b32". A guard's own test is "check", the
  // reading of an argument "ld.param", and that of a built-in its name: "%tid.x".
  std::string instruction;
  std::vector<Bits> constants;  // By input, for those that are constants. Empty if none is.
  // The variable that begins here with no value: in results[0] or, for a sum, from inputs[0] up to that.
  std::string unset;

  bool operator==(const Site&) const = default;
};

// A function body or a block within one. Frame 0 is the kernel's body.
struct Frame {
  std::uint32_t parent = no_index;
  std::string function;  // Empty for a block within a function.

  bool operator==(const Frame&) const = default;
};

// A scalar that the user named. It is in scope at the sites of its frame and of the frames inside that.
// It changes at `set` sites or, if its address is taken, by stores to the local array that names it.
struct Variable {
  std::string name;
  Scalar scalar = Scalar::i32;
  Place declared;
  std::uint32_t frame = 0;

  bool operator==(const Variable&) const = default;
};

// Sites lie in source order and each loop has one backward jump, its last site. So a warp that always moves
// the lanes at its lowest site rejoins them where their branches meet, and an early return holds nobody up.
struct Kernel {
  std::string name;  // "block_dot", "fold<Larger, 64>".
  Place declared;
  std::vector<Site> sites;  // Threads start at the first.
  std::uint32_t register_count = 0;
  std::vector<Frame> frames;
  std::vector<Variable> variables;

  bool operator==(const Kernel&) const = default;
};

}  // namespace warpwalk::inline trace

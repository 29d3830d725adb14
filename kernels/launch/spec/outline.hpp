// What an input is made of and what its kernels take, as plain data, and a first launch worked out from that.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/message.hpp"
#include "kernels/launch/spec/request.hpp"

namespace warpwalk::spec {

enum class ArgumentKind : std::uint8_t {
  count,     // A whole number wide enough to be a size.
  number,    // Any other.
  input,     // A pointer to const.
  array,     // A pointer that the kernel may write through.
  pointers,  // A pointer to elements that hold pointers.
  local,     // OpenCL's __local memory.
};

struct ArgumentOutline {
  std::string name;  // "n", "box.low.x".
  std::string type;
  ArgumentKind kind = ArgumentKind::number;
};

struct KernelOutline {
  std::string name;  // As --kernel takes it. "fold<...>" for a template that still needs arguments.
  std::vector<ArgumentOutline> arguments;

  // What its source mentions, which hints at the launch that it was written for.
  std::uint32_t dimensions = 1;
  bool uses_grid = false;
  bool uses_warp = false;
  bool uses_dynamic_shared = false;
  bool uses_threads = false;
  bool uses_barrier = false;

  std::string required_block;  // As --block takes it. Empty if any will do.
  LaunchSpec suggested;        // As much as the source tells of its launch.

  [[nodiscard]] bool needs_template_arguments() const { return name.ends_with("<...>"); }
};

struct Outline {
  std::vector<std::string> headers;  // Every place where one of the user's is, or was looked for.

  // The rest is only for a source file that compiles.
  std::vector<KernelOutline> kernels;
  std::vector<ArgumentOutline> variables;  // __constant__ and __device__.
  LaunchSpec launch;                       // The request's, completed.

  // A sentence on where that launch came from. Empty if the request gave more than a kernel's name.
  Message origin;
  bool is_guess = false;   // Some of its sizes are not the source's. Its data never is.
  bool is_scaled = false;  // It is the source's, made smaller.
};

// Whether `name` is `whole` itself, or a member or element of it: "box.low" and "box[2]" are within "box".
bool is_within(std::string_view name, std::string_view whole);

// Beyond a kernel's name.
inline bool has_values(const LaunchSpec& launch) {
  return launch != LaunchSpec{.kernel = launch.kernel, .expected = launch.expected};
}

// Whether the kernel is likely to write this buffer, and not to read it.
bool is_result(const KernelOutline& kernel, const ArgumentOutline& argument);

// Keeps what is given, or else what is suggested, and adds a small launch's value for whatever is not.
// Arguments come in the kernel's order, then the variables; those that name neither are left out.
LaunchSpec complete_launch(const KernelOutline& kernel, const std::vector<ArgumentOutline>& variables,
                           const LaunchSpec& asked);

}  // namespace warpwalk::spec

// A source file's launch as fields to fill in, made from its kernel's parameters.
#pragma once

#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/launch/spec/outline.hpp"
#include "visualizer/editor/text_buffer.hpp"

namespace warpwalk {

struct FormField {
  std::string flag;  // "--grid", or "--arg" for an argument.
  std::string name;  // "Grid", "x".
  std::string hint;  // What it counts, or its type.
  TextBuffer value;
  std::string error;
};

class LaunchForm {
 public:
  LaunchForm() = default;
  explicit LaunchForm(const Outline& outline);

  // The kernel, grid, block and shared bytes, then the arguments and the variables. None if there is no
  // kernel.
  std::vector<FormField> fields;

  [[nodiscard]] const std::vector<KernelOutline>& kernels() const { return kernels_; }

  // Starts afresh with the kernel that is `step` places on in the file.
  void turn_kernel(std::ptrdiff_t step);

  // An empty field is left out, so it gets its first value again.
  [[nodiscard]] LaunchFlags flags() const;

  // Puts each of a run's errors by the field that it quotes. Returns the first such field.
  std::optional<std::size_t> blame(const std::vector<Diagnostic>& errors);

 private:
  void fill(const LaunchFlags& flags);

  std::vector<KernelOutline> kernels_;
  std::vector<ArgumentOutline> variables_;
  std::size_t kernel_ = 0;
};

}  // namespace warpwalk

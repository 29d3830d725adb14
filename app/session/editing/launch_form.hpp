// A source file's launch as fields to fill in, made from its kernel's parameters.
#pragma once

#include <string>
#include <vector>

#include "app/session/editing/text_buffer.hpp"
#include "kernels/base/error.hpp"
#include "kernels/launch/spec/outline.hpp"

namespace warpwalk::editing {

struct FormField {
  std::string flag;  // "--grid", or "--arg" for an argument.
  std::string name;  // "Grid", "x".
  std::string hint;  // What it counts, or its type.
  TextBuffer value;
  std::string error;
};

// Of a file that has a main().
struct ProgramChoice {
  bool whole = true;  // Or else one kernel runs alone.
  std::vector<std::string> arguments;
};

class LaunchForm {
 public:
  LaunchForm() = default;
  explicit LaunchForm(const spec::Outline& outline,
                      const std::optional<ProgramChoice>& program = std::nullopt);

  // The kernel, grid, block and shared bytes, then the arguments, the variables and the expected results.
  // None if there is no kernel. A whole program has one, for its arguments.
  std::vector<FormField> fields;

  [[nodiscard]] const std::vector<spec::KernelOutline>& kernels() const { return kernels_; }

  // Starts afresh with the kernel that is `step` places on in the file. A whole program comes before the
  // first.
  void turn_kernel(std::ptrdiff_t step);

  [[nodiscard]] bool is_program() const { return is_program_; }
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  // Each of the two keeps what was typed for it.
  void choose_whole(bool whole);
  // Split at spaces outside quotes.
  [[nodiscard]] std::vector<std::string> program_arguments() const;

  // An empty field is left out, so it gets its first value again.
  [[nodiscard]] spec::LaunchSpec flags() const;

  // Puts each of a run's errors by the field that it quotes. Returns the first such field.
  std::optional<std::size_t> blame(const std::vector<Diagnostic>& errors);

 private:
  void fill(const spec::LaunchSpec& flags);

  std::vector<spec::KernelOutline> kernels_;
  std::vector<spec::ArgumentOutline> variables_;
  std::size_t kernel_ = 0;
  bool is_program_ = false;
  bool is_whole_ = false;
  std::vector<FormField> other_fields_;  // Those of the choice that is not taken.
};

}  // namespace warpwalk::editing

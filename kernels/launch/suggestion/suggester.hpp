// Suggests a launch for each kernel of a source, from its host code.
#pragma once

#include "kernels/launch/spec/outline.hpp"
#include "kernels/launch/suggestion/proposal.hpp"

namespace warpwalk::suggestion {

struct Suggestion {
  spec::LaunchSpec launch;  // It may lack any value.
  Message origin;
  bool is_guess = true;
  bool is_scaled = false;
};

// The first that the host code launches, as --kernel takes it. A template's unknown type is taken for float.
// Empty if the source prefers none.
std::string first_kernel(const SourceTree& tree);

class Suggester {
 public:
  // Keeps references to `tree` and `variables`.
  Suggester(const SourceTree& tree, const std::vector<ptx::KernelSignature>& kernels,
            const std::vector<ptx::ModuleVariable>& variables);

  [[nodiscard]] Suggestion suggest(const ptx::KernelSignature& kernel,
                                   const spec::KernelOutline& outline) const;

 private:
  [[nodiscard]] std::string block_for_shared_array(std::string_view kernel,
                                                   const spec::KernelOutline& outline) const;

  const SourceTree& tree_;
  const std::vector<ptx::ModuleVariable>& variables_;
  TypeSizes sizes_;
  HostLaunches host_;
};

}  // namespace warpwalk::suggestion

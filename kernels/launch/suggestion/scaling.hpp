// Makes a launch small enough to trace in a browser, by reading the host code again with smaller constants.
#pragma once

#include <functional>

#include "kernels/launch/suggestion/proposal.hpp"

namespace warpwalk::suggestion {

// What a kernel's text, with that of all it uses, says about its sizes.
struct KernelText {
  KernelText(const SourceTree& tree, std::string_view kernel);

  pruning::Words globals;      // The names that it uses and does not declare. No launch can change them.
  pruning::Words loop_bounds;  // The names in the heads of its loops.
  bool has_loop = false;
};

bool buffers_fit(const Proposal& proposal);

// How many threads of the launch may run.
double affordable_threads(const Proposal& proposal, const KernelText& kernel,
                          const std::vector<Constant>& constants);

struct Scaled {
  Proposal proposal;
  std::vector<std::string> originals;  // "n = 1048576".
};

// `propose` gives none if the kernel is then not launched.
std::optional<Scaled> scaled_down(const Proposal& original, const KernelText& kernel,
                                  const std::vector<Constant>& constants,
                                  const std::function<std::optional<Proposal>(const Replacements&)>& propose);

}  // namespace warpwalk::suggestion

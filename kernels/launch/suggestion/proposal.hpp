// A host launch in the terms of a compiled kernel: what it gives each parameter, and what it would cost.
#pragma once

#include <array>

#include "kernels/compiler/ptx/signature.hpp"
#include "kernels/launch/spec/request.hpp"
#include "kernels/launch/suggestion/host_launches.hpp"

namespace warpwalk::suggestion {

using Extents = std::array<double, 3>;

inline double count_of(const Extents& extents) { return extents[0] * extents[1] * extents[2]; }
std::string text_of(const Extents& extents);

struct Proposal {
  std::optional<Extents> grid;
  std::optional<Extents> block;
  std::optional<double> shared;
  // Those that do not depend on a size: fractions, and the device's variables.
  std::vector<spec::LaunchArgument> settings;
  std::vector<spec::LaunchArgument> sizes;  // Whole numbers, and the buffers whose contents are settled.
  std::map<std::string, double> counts;     // The whole numbers again.
  std::map<std::string, double> lengths;    // Of each buffer that has a known one.
  bool knows_sizes = true;                  // The grid, the block, the shared bytes and every whole number.
  bool is_complete = true;                  // And every buffer and variable.

  [[nodiscard]] double threads() const { return grid && block ? count_of(*grid) * count_of(*block) : 0; }
  [[nodiscard]] double longest() const;
  [[nodiscard]] double elements() const;
};

Proposal proposal_for(const HostLaunch& launch, const ptx::KernelSignature& kernel,
                      const std::vector<ptx::ModuleVariable>& variables);

}  // namespace warpwalk::suggestion

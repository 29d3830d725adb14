// Gives each global or constant variable that a build uses an array, after a plan's buffers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/compiler/lower/lower.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::run {

class VariableArrays {
 public:
  // Keeps references to both. `arrays` starts with the plan's buffers.
  VariableArrays(const Plan& plan, std::vector<Array>& arrays) : plan_(&plan), arrays_(&arrays) {}

  // For Context::locate, with any build of the plan's source. Throws InputError if there are too many.
  Address locate(const lower::Context& context, const ptx::Variable& variable);

 private:
  const Plan* plan_;
  std::vector<Array>* arrays_;
  std::map<std::string, std::size_t> indices_;
};

}  // namespace warpwalk::run

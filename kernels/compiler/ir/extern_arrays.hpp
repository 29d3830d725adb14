// clang's debug information leaves out an `extern __shared__` array, and the IR's integers have no sign. So
// each declaration is made to instantiate a function of ours, in include/cuda.cuh, with a pointer to the
// array.
#pragma once

#include <span>
#include <string>

#include "kernels/compiler/ir/module.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::ir {

// Every token stays on its line.
void describe_extern_arrays(std::span<SourceFile> files);

// The type of the array's elements. Null if its declaration was not found.
const Node* extern_element(const Module& module, const std::string& symbol);

}  // namespace warpwalk::ir

// What the lowering asks of a source, answered from the IR that its PTX was made of.
#pragma once

#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/ir/module.hpp"

namespace warpwalk::ir {

compiler::SourceFacts facts_in(const Module& module);

}  // namespace warpwalk::ir

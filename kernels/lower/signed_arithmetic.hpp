// PTX adds signed and unsigned numbers with one instruction, so which sums can overflow is worked out from
// the types of the variables, parameters and arrays that their values come from and go to.
#pragma once

#include <functional>

#include "kernels/lower/program.hpp"
#include "kernels/ptx/signature.hpp"

namespace warpwalk::lower {

// Sets `may_overflow` on the user's arithmetic that is surely signed. `element_at` gives the element type of
// the module's variable at an address, if there is one.
void mark_signed_arithmetic(Program& program, const KernelSignature& signature,
                            const std::function<std::optional<Layout>(Address)>& element_at);

}  // namespace warpwalk::lower

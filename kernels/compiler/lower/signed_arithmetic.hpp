// PTX adds signed and unsigned numbers with one instruction, so which sums can overflow is worked out from
// the types of the variables, parameters and arrays that their values come from.
#pragma once

#include <functional>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/compiler/ptx/signature.hpp"

namespace warpwalk::lower {

// Sets `may_overflow` on the user's arithmetic that may be signed. `element_at` gives the element type of
// the module's variable at an address, if there is one.
void mark_signed_arithmetic(Program& program, const ptx::KernelSignature& signature,
                            const std::function<std::optional<Layout>(Address)>& element_at);

// Whether the source shows that a marked instruction is signed. A cast or a constant can make it unsigned
// and leave no sign in the PTX, so this is false where nothing is known of the source.
bool is_signed_in_source(const Program& program, std::uint32_t site);

}  // namespace warpwalk::lower

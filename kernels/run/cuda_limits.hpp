// The limits by which CUDA refuses to build or to launch a kernel, other than its registers. They apply to
// the optimised build, whose sizes the caller has from ptxas if it can. Everything here throws InputError.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/run/plan.hpp"

namespace warpwalk::run {

constexpr std::uint64_t most_constant_bytes = 64U << 10;

// At the declaration of a kernel or variable, or else at the source.
[[noreturn]] void refuse_at(const Code& code, const std::string& symbol, const Cause& problem);

void check_constants(const Code& code, std::uint64_t bytes);
void check_launch(const Code& code, const PlannedLaunch& launch, std::uint64_t static_shared_bytes);

// With no ptxas: by the least that an optimised build would need.
void check_least_needs(const Plan& plan);

}  // namespace warpwalk::run

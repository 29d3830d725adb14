// The steps of a traced launch that a plan and a whole program share.
#pragma once

#include <functional>
#include <vector>

#include "kernels/compiler/lower/lower.hpp"
#include "kernels/compiler/lower/rules.hpp"
#include "kernels/devices/device.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::run {

constexpr std::uint32_t rounds_per_block = 1U << 22;
using lower::max_step_limit;

// `locate` says where a global or constant variable is. The result refers to `code`.
lower::Context lowering_context(const Code& code, std::function<Address(const ptx::Variable&)> locate);

// Fills in the addresses within the variable's initial value.
void relocate(const lower::Context& context, const ptx::Variable& variable, Bytes& initial);

// All of the launch but its results. `result` keeps only its notices.
Launch launch_of(std::uint32_t kernel, const lower::Program& program, LaunchConfig config,
                 devices::LaunchResult& result);

// Of all its blocks, going by those that are kept. It stands for the time that a run takes.
std::uint64_t bytes_to_record(const Launch& launch);

// False if no stream was longer.
bool shorten_streams(RecordedBlock& block, std::size_t most_records);

// For a launch that was stopped. False if there was nothing to cut.
bool keep_only_the_start(std::vector<RecordedBlock>& blocks);

}  // namespace warpwalk::run

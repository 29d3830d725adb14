// Turns what the probes wrote into the parts of a trace.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/gpu/probe_layout.hpp"
#include "kernels/lower/program.hpp"

namespace warpwalk::gpu {

// `reports` are of the first blocks and then the last. Blocks that never began are left out.
std::vector<RecordedBlock> read_blocks(const lower::Program& program, const LaunchConfig& config,
                                       std::span<const BlockReport> reports,
                                       std::span<const std::uint32_t> records, bool complete);

std::vector<Fault> read_faults(const LaunchConfig& config, std::span<const FaultTally> tallies);

std::vector<Printed> read_prints(std::span<const std::uint8_t> buffer);

}  // namespace warpwalk::gpu

// Prints a program as PTX that calls the probes.
#pragma once

#include <string>

#include "kernels/compiler/lower/program.hpp"

namespace warpwalk::gpu {

constexpr const char* probed_kernel_symbol = "warpwalk_kernel";
constexpr const char* probe_settings_symbol = "warpwalk_settings";

// probes.cu as PTX, without the lines that open a module.
std::string compile_probes();

// A whole module. Its kernel takes one parameter: what pack_arguments gives, and at least one byte.
std::string probed_ptx(const lower::Program& program, const std::string& probes);

}  // namespace warpwalk::gpu

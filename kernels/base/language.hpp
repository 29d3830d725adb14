// The languages that kernels are written in. HIP and OpenCL are compiled as CUDA: see docs/portability.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::inline base {

enum class Language : std::uint8_t { cuda, hip, opencl };

// By its ending.
Language language_of(const std::filesystem::path& file);

// Whether it ends in .cu, .hip or .cl.
bool is_kernel_file(const std::filesystem::path& file);

// Starts the compiled name of an OpenCL kernel's __local argument.
constexpr std::string_view local_argument_prefix = "__opencl_local_";

// The functions of the CUDA runtime that a whole program may call.
std::vector<std::string> runtime_calls();

// "hipMalloc" for "cudaMalloc". Also for types, constants and errors.
std::string hip_name(std::string_view cuda_name);

// Each word of the list with `prefix` before it.
std::vector<std::string> prefixed_words(std::string_view prefix, std::string_view list);

}  // namespace warpwalk::inline base

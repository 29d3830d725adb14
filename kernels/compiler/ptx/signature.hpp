// What a compiled file offers to whoever launches it, in the names and types of its source.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::ptx {

// One scalar within a parameter. A number or a pointer has one, a struct several. A span has one, its
// pointer.
struct ParameterPart {
  std::string name;  // "n", "box.low.x", "taps.weight[2]".
  std::uint32_t offset = 0;
  Scalar scalar = Scalar::i32;

  // For a pointer or span.
  Layout pointee;
  bool read_only = false;
  std::optional<std::uint32_t> length_offset;  // Where a span keeps its length, as a u64.
};

struct Parameter {
  std::string name;  // "arg2" if the source gives none.
  std::string type_name;
  std::uint32_t size = 0;
  std::vector<ParameterPart> parts;
};

struct KernelSignature {
  std::string symbol;
  std::string name;  // "block_dot", "fold<Larger, 64>".
  Place declared;
  std::vector<Parameter> parameters;
  std::optional<Dim3> required_block;  // From OpenCL's reqd_work_group_size.
};

// A __device__ or __constant__ variable of the user's. Its array holds the initial value that the source
// gives.
struct ModuleVariable {
  std::string symbol;
  Array array;
};

}  // namespace warpwalk::ptx

// A call's failure, on its way to the program as an error code.
#pragma once

#include <driver_types.h>

#include <string>
#include <utility>

#include "kernels/trace/host.hpp"

namespace warpwalk::runtime {

struct Failure {
  cudaError_t code = cudaErrorInvalidValue;
  Misuse misuse = Misuse::none;
  std::string detail;
};

inline void expect(bool holds, cudaError_t code = cudaErrorInvalidValue, Misuse misuse = Misuse::none) {
  if (!holds) throw Failure{code, misuse};
}

// As the toolkit's own runtime words them. These throw InputError if it is missing.
std::string error_name(cudaError_t code);
std::string error_string(cudaError_t code);

}  // namespace warpwalk::runtime

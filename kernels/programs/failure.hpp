// A call's failure, on its way to the program as an error code.
#pragma once

#include <driver_types.h>

#include <string>

#include "kernels/trace/host.hpp"

namespace warpwalk::programs {

struct Failure {
  cudaError_t code = cudaErrorInvalidValue;
  Misuse misuse = Misuse::none;
  std::string detail;
};

inline void expect(bool holds, cudaError_t code = cudaErrorInvalidValue, Misuse misuse = Misuse::none) {
  if (!holds) throw Failure{code, misuse};
}

// `why` goes into the finding.
inline void expect(bool holds, const char* why, cudaError_t code = cudaErrorInvalidValue) {
  if (!holds) throw Failure{code, Misuse::none, why};
}

inline void expect_flags(bool are_allowed) { expect(are_allowed, "it does not take those flags"); }

inline void expect_device(std::uint64_t number) {
  expect(number == 0, "the program has only device 0", cudaErrorInvalidDevice);
}

// As the toolkit's own runtime words them. These throw InputError if it is missing.
std::string error_name(cudaError_t code);
std::string error_string(cudaError_t code);

}  // namespace warpwalk::programs

// Runs of the kernels in this folder and of the catalog's, for the tests of replay and of the Tree view.
#pragma once

#include <string>
#include <vector>

#include "tests/support/run_source.hpp"

namespace warpwalk::tests {

// `kernel` is the name of a file here, less its extension.
Trace trace_sample(const std::string& kernel, const TestLaunch& launch,
                   const devices::RunOptions& options = {});

// The catalog's two launches, over 0 to n - 1.
Trace trace_two_pass_sum(int n, int threads, const devices::RunOptions& options = {});

struct Sample {
  std::string name;
  std::string kernel;
  TestLaunch launch;
  bool races = false;
};

const std::vector<Sample>& samples();
Trace trace_sample(const std::string& name, const devices::RunOptions& options = {});

}  // namespace warpwalk::tests

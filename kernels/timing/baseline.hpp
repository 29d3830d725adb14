// The same jobs in CUB and Thrust. NVRTC refuses those, so nvcc builds a library of each file in baselines/
// when it is first needed, and the library is cached.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace warpwalk::timing {

// The addresses are the GPU's.
struct BaselineCall {
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  int n = 0;
  std::uint64_t result = 0;
};

// For "cub_sum".
std::filesystem::path baseline_source(const std::string& name);

// Everything here throws InputError.
class Baseline {
 public:
  using Function = std::function<void(std::uint64_t scratch, std::size_t& scratch_size, const BaselineCall&)>;

  // Calls `before_building` if the cache does not have it. Needs no GPU.
  Baseline(const std::string& name, int architecture, const std::function<void()>& before_building);

  [[nodiscard]] Function function(const std::string& name) const;

 private:
  void* library_ = nullptr;  // Never closed: the CUDA runtime in it tidies up at exit.
};

}  // namespace warpwalk::timing

// The NVRTC library and its toolkit's headers, found and loaded at run time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::source {

struct Toolkit {
  std::filesystem::path headers;
  std::filesystem::path library;  // A bare name where it is left to the system's loader.
};

// That of the environment which built us; without one, that at $CUDA_PATH or /usr/local/cuda.
// Throws InputError if there is none.
Toolkit find_toolkit();

// The toolkit installed at `root`, if there is one.
std::optional<Toolkit> toolkit_at(const std::filesystem::path& root);

struct NvrtcJob {
  SourceFile source;
  std::vector<SourceFile> headers;
  std::vector<std::string> options;
  std::vector<std::string> instantiations;
};

struct NvrtcOutput {
  bool succeeded = false;
  std::string log;
  std::string ptx;
  std::vector<std::string> instantiated;
};

class Nvrtc {
 public:
  // Throws InputError if the library does not load.
  explicit Nvrtc(const Toolkit& toolkit);

  // "13.0".
  [[nodiscard]] std::string version() const;

  // Differs between any two builds of the library, which the version does not.
  [[nodiscard]] std::string identity() const;

  // `card` itself, unless it is newer than this compiler. The driver translates the PTX of any older one.
  [[nodiscard]] int architecture_for(int card) const;

  // Throws CompilerStopped if it crashes or reaches a limit.
  [[nodiscard]] NvrtcOutput run(const NvrtcJob& job) const;

 private:
  [[nodiscard]] NvrtcOutput run_here(const NvrtcJob& job) const;

  void* library_;
};

}  // namespace warpwalk::source

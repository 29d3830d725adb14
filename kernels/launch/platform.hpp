// What the portable core is handed to run a request: its files, compiler and devices. kernels/native is the
// one for Linux.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kernels/base/files.hpp"
#include "kernels/compiler/kernel_code.hpp"
#include "kernels/launch/remarks.hpp"
#include "kernels/launch/spec/request.hpp"
#include "kernels/run/cuda_limits.hpp"
#include "kernels/run/plan.hpp"
#include "kernels/run/progress.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {

// Runs a program that has been built. If `on_fallback` is set, the CPU device carries on where a GPU gives
// out, and it is told why.
using ProgramTracer = std::function<Trace(devices::Device&, const run::ProgressListener& on_progress,
                                          const std::function<void(const Message&)>& on_fallback)>;

// Everything here throws InputError.
class Platform {
 public:
  Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  virtual ~Platform() = default;

  [[nodiscard]] virtual const Files& files() const = 0;
  [[nodiscard]] virtual compiler::Compiled compile(const compiler::CompileRequest& request) const = 0;
  [[nodiscard]] virtual std::unique_ptr<devices::Device> open_device(DeviceKind kind) const = 0;

  // The rest is for a platform that has the tools.
  [[nodiscard]] virtual compiler::LazyFacts facts(const compiler::CompileRequest& /*request*/) const {
    return {};
  }
  // Every place where a header of the user's is, or was looked for.
  [[nodiscard]] virtual std::vector<std::string> header_places(
      const compiler::CompileRequest& /*request*/) const {
    return {};
  }
  // Adds the resources and the SASS of each kernel, by its symbol in this optimised build.
  virtual void assemble(const compiler::Compiled& /*optimised*/, int /*architecture*/,
                        std::map<std::string, compiler::KernelCode>& /*kernels*/) const {}
  // Whether any source can be given an optimised build.
  [[nodiscard]] virtual bool optimises() const { return false; }
  // Whether assemble() gives all that it names.
  [[nodiscard]] virtual bool has_assembler() const { return false; }
  // The files of the cards that the user has calibrated.
  [[nodiscard]] virtual std::vector<Files::Path> own_cards() const { return {}; }
  // Refuses a plan that CUDA would refuse to build or to launch.
  virtual void check_launches(const run::Plan& plan, const compiler::CompileRequest& /*request*/,
                              const devices::Device& /*device*/) const {
    run::check_least_needs(plan);
  }
  // If not, a file with main() stands for its kernels alone.
  [[nodiscard]] virtual bool runs_programs() const { return false; }
  [[nodiscard]] virtual ProgramTracer build_program(const spec::Request& request,
                                                    Remarks& /*remarks*/) const {
    throw InputError(request.input, 0, msg::program_needs_installation());
  }
};

}  // namespace warpwalk::launch

// The Platform in a browser: the CPU device, the builds that the site ships, and clang for the rest.
#pragma once

#include <deque>

#include "app/web/packs/precompiled.hpp"
#include "kernels/compiler/ir/compile.hpp"
#include "kernels/launch/platform.hpp"

namespace warpwalk::engine {

enum class CompilerKind : std::uint8_t { none, nvrtc, clang };

class BrowserPlatform final : public launch::Platform {
 public:
  BrowserPlatform(const Files& files, ir::RunClang run_clang)
      : files_(files), run_clang_(std::move(run_clang)) {}

  [[nodiscard]] const Files& files() const override { return files_; }
  [[nodiscard]] compiler::Compiled compile(const compiler::CompileRequest& request) const override;
  // Of the build just made, since both compilers give them with it.
  [[nodiscard]] compiler::LazyFacts facts(const compiler::CompileRequest& request) const override;
  [[nodiscard]] std::unique_ptr<devices::Device> open_device(DeviceKind kind) const override;
  // Only what the site ships has been through ptxas.
  void assemble(const compiler::Compiled& optimised, int architecture,
                std::map<std::string, compiler::KernelCode>& kernels) const override;
  [[nodiscard]] bool optimises() const override { return true; }

  // The one that made the latest debug build since the last call.
  CompilerKind take_compiler() { return std::exchange(latest_, CompilerKind::none); }

 private:
  struct Build {
    Files::Path key;
    CompilerKind compiler = CompilerKind::none;
    std::shared_ptr<const packs::Precompiled> code;
  };

  [[nodiscard]] Build build(const compiler::CompileRequest& request, const Files::Path& key) const;

  const Files& files_;
  ir::RunClang run_clang_;
  mutable std::deque<Build> builds_;  // The latest first. One run asks for its build several times.
  mutable CompilerKind latest_ = CompilerKind::none;
};

}  // namespace warpwalk::engine

// The two compilers, each with the CPU device. The environment's clang stands in for one in WebAssembly.
#pragma once

#include <memory>

#include "kernels/compiler/ir/compile.hpp"
#include "kernels/launch/platform.hpp"

namespace warpwalk::tests {

// It has NVRTC. Unlike the native platform, it has no ptxas to check launches with.
class NvrtcPlatform : public launch::Platform {
 public:
  [[nodiscard]] const Files& files() const override;
  [[nodiscard]] compiler::Compiled compile(const compiler::CompileRequest& request) const override;
  [[nodiscard]] compiler::LazyFacts facts(const compiler::CompileRequest& request) const override;
  [[nodiscard]] std::unique_ptr<devices::Device> open_device(DeviceKind kind) const override;
};

class ClangPlatform final : public NvrtcPlatform {
 public:
  [[nodiscard]] compiler::Compiled compile(const compiler::CompileRequest& request) const override;
  [[nodiscard]] compiler::LazyFacts facts(const compiler::CompileRequest& request) const override;

  mutable int clang_runs = 0;

 private:
  mutable ir::ClangJob job_;  // The last, and what came of it.
  mutable ir::ClangOutput output_;
  mutable std::shared_ptr<const ir::Translated> translated_;
};

}  // namespace warpwalk::tests

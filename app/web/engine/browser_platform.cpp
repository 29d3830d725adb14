#include "app/web/engine/browser_platform.hpp"

#include <algorithm>

#include "kernels/devices/cpu/cpu_device.hpp"
#include "messages/page.hpp"

namespace warpwalk::engine {

constexpr std::size_t builds_kept = 16;

BrowserPlatform::Build BrowserPlatform::build(const compiler::CompileRequest& request,
                                              const Files::Path& key) const {
  if (const auto kept = std::ranges::find(builds_, key, &Build::key); kept != builds_.end()) {
    Build found = std::move(*kept);
    builds_.erase(kept);
    return found;
  }
  if (files_.has(key)) {
    return {
        key, CompilerKind::nvrtc,
        std::make_shared<const packs::Precompiled>(packs::decode_precompiled(files_.bytes(key, text_limit)))};
  }
  ir::Translated built = ir::compile(request, files_, run_clang_);
  return {key, CompilerKind::clang,
          std::make_shared<const packs::Precompiled>(
              packs::Precompiled{std::move(built.compiled), std::move(built.facts)})};
}

compiler::Compiled BrowserPlatform::compile(const compiler::CompileRequest& request) const {
  builds_.push_front(build(request, packs::precompiled_path(request, files_)));
  if (builds_.size() > builds_kept) builds_.pop_back();
  if (request.build == compiler::Build::debug) latest_ = builds_.front().compiler;
  return builds_.front().code->compiled;
}

compiler::LazyFacts BrowserPlatform::facts(const compiler::CompileRequest& /*request*/) const {
  return [code = builds_.at(0).code]() -> const compiler::SourceFacts& { return code->facts; };
}

void BrowserPlatform::assemble(const compiler::Compiled& optimised, int architecture,
                               std::map<std::string, compiler::KernelCode>& kernels) const {
  const auto build = std::ranges::find_if(
      builds_, [&](const Build& kept) { return kept.code->compiled.ptx == optimised.ptx; });
  if (build == builds_.end()) return;
  for (const packs::AssembledKernel& shipped : build->code->assembled) {
    const auto wanted = kernels.find(shipped.symbol);
    if (wanted == kernels.end() || shipped.architecture != architecture) continue;
    compiler::KernelCode& kernel = wanted->second;
    kernel.assembled = true;
    kernel.resources = shipped.resources;
    for (std::size_t k = 0; k < shipped.sass.size(); ++k)
      kernel.sass.push_back({shipped.sass[k], shipped.places.at(k)});
  }
}

std::unique_ptr<devices::Device> BrowserPlatform::open_device(DeviceKind kind) const {
  if (kind == DeviceKind::gpu) throw InputError(msg::no_gpu_in_browser());
  return cpu::open_cpu_device();
}

}  // namespace warpwalk::engine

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
  latest_ = builds_.front().compiler;
  return builds_.front().code->compiled;
}

compiler::LazyFacts BrowserPlatform::facts(const compiler::CompileRequest& /*request*/) const {
  return [code = builds_.at(0).code]() -> const compiler::SourceFacts& { return code->facts; };
}

std::unique_ptr<devices::Device> BrowserPlatform::open_device(DeviceKind kind) const {
  if (kind == DeviceKind::gpu) throw InputError(msg::no_gpu_in_browser());
  return cpu::open_cpu_device();
}

}  // namespace warpwalk::engine

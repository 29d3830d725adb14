#include "kernels/timing/baseline.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "kernels/base/error.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/programs/toolchain.hpp"
#include "kernels/system/disk_cache.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t cached_libraries = 24;

// nvcc stumbles over some characters in a path, so it gets only plain names.
void build(const programs::Toolchain& tools, const std::string& name, int architecture,
           const fs::path& library) {
  system::write_file(library.parent_path() / (name + ".cu"), system::read_file(baseline_source(name)));
  const programs::ToolResult built = programs::run_tool(
      {tools.nvcc, "-O3", fmt::format("-arch=sm_{}", architecture), "-ccbin", tools.host_compiler, "-shared",
       "-Xcompiler", "-fPIC", "-L" + tools.cuda_libraries.string(), name + ".cu", "-o", library.filename()},
      library.parent_path());
  if (!built.succeeded)
    throw InputError(baseline_source(name).string(), 0, msg::baseline_build_failed(built.output));
}

}  // namespace

fs::path baseline_source(const std::string& name) {
  return system::product_path("kernels/timing/baselines") / (name + ".cu");
}

Baseline::Baseline(const std::string& name, int architecture, const std::function<void()>& before_building) {
  const programs::Toolchain tools = programs::find_toolchain();
  const std::string key =
      fmt::format("{} {} {}", tools.identity(), architecture, system::read_file(baseline_source(name)));
  std::optional<system::DiskCache> cache;
  if (const auto root = system::cache_folder()) cache.emplace(*root / "baselines", cached_libraries);
  const system::TemporaryFolder folder;
  const fs::path library = folder.path() / (name + ".so");
  if (const std::optional<std::string> cached = cache ? cache->find(key) : std::nullopt) {
    system::write_file(library, *cached);
  } else {
    before_building();
    build(tools, name, source::Nvrtc(source::find_toolkit()).architecture_for(architecture), library);
    if (cache) cache->store(key, system::read_file(library));
  }
  library_ = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library_ == nullptr) throw InputError(baseline_source(name).string(), 0, Message(dlerror()));
}

Baseline::Function Baseline::function(const std::string& name) const {
  // Each returns a cudaError_t.
  using Entry = int(void* scratch, std::size_t* size, void* a, void* b, int n, void* result);
  auto* entry = reinterpret_cast<Entry*>(dlsym(library_, name.c_str()));
  if (entry == nullptr) throw InputError(msg::no_baseline_function(name));
  return [entry, name](std::uint64_t scratch, std::size_t& size, const BaselineCall& call) {
    const auto pointer = [](std::uint64_t address) { return std::bit_cast<void*>(address); };
    const int error =
        entry(pointer(scratch), &size, pointer(call.a), pointer(call.b), call.n, pointer(call.result));
    if (error != 0) throw InputError(msg::baseline_failed(name, error));
  };
}

}  // namespace warpwalk::timing

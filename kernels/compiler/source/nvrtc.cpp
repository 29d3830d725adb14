#include "kernels/compiler/source/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>

#include "kernels/base/error.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/compiler/source/compiler_limits.hpp"
#include "kernels/system/locations.hpp"
#include "messages/devices.hpp"
#include "messages/launch.hpp"

// Takes the function's type from nvrtc.h and its address from the loaded library.
#define NVRTC(function) reinterpret_cast<decltype(&(function))>(find_symbol(library_, #function))

namespace warpwalk::source {

template <typename Visit>
void visit_fields(Visit& visit, NvrtcOutput& output) {
  visit(output.succeeded, output.log, output.ptx, output.instantiated);
}

namespace {

namespace fs = std::filesystem;

constexpr const char* library_name = "libnvrtc.so.13";

void* find_symbol(void* library, const char* name) {
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw InputError(msg::compiler_lacks_function(library_name, name));
  return symbol;
}

void check(nvrtcResult result) { require(result == NVRTC_SUCCESS, "a call to NVRTC failed"); }

template <typename GetSize, typename GetText>
std::string fetch_text(nvrtcProgram program, GetSize get_size, GetText get_text) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string text(size, '\0');
  check(get_text(program, text.data()));
  if (text.ends_with('\0')) text.pop_back();
  return text;
}

}  // namespace

std::optional<Toolkit> toolkit_at(const fs::path& root) {
  std::error_code unreadable;
  for (const fs::path& target : {root / "targets/x86_64-linux", root / "targets/sbsa-linux", root}) {
    if (!fs::exists(target / "include/cuda_runtime.h", unreadable)) continue;
    Toolkit toolkit{fs::absolute(target / "include").lexically_normal(), library_name};
    for (const fs::path& folder : {target / "lib", root / "lib64", root / "lib"}) {
      if (!fs::exists(folder / library_name, unreadable)) continue;
      toolkit.library = folder / library_name;
      break;
    }
    return toolkit;
  }
  return std::nullopt;
}

Toolkit find_toolkit() {
  if (const auto environment = system::environment_folder()) {
    if (auto toolkit = toolkit_at(*environment)) return *toolkit;
  }
  const std::string root = system::environment_variable("CUDA_PATH").value_or("/usr/local/cuda");
  if (auto toolkit = toolkit_at(root)) return *toolkit;
  throw InputError(msg::compiler_missing(root));
}

// Never unloaded: loading it is a third of a small kernel's compile time.
Nvrtc::Nvrtc(const Toolkit& toolkit) : library_(dlopen(toolkit.library.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (library_ == nullptr) throw InputError(msg::compiler_does_not_load(dlerror()));
}

std::string Nvrtc::version() const {
  int major = 0;
  int minor = 0;
  check(NVRTC(nvrtcVersion)(&major, &minor));
  return fmt::format("{}.{}", major, minor);
}

std::string Nvrtc::identity() const {
  Dl_info found{};
  require(dladdr(find_symbol(library_, "nvrtcVersion"), &found) != 0, "NVRTC is in no library");
  std::error_code unreadable;
  return fmt::format("{} {} {}", version(), fs::canonical(found.dli_fname, unreadable).filename().string(),
                     fs::file_size(found.dli_fname, unreadable));
}

int Nvrtc::architecture_for(int card) const {
  int count = 0;
  check(NVRTC(nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> known(count);  // In rising order.
  check(NVRTC(nvrtcGetSupportedArchs)(known.data()));
  const auto later = std::ranges::upper_bound(known, card);
  return later == known.begin() ? card : *std::prev(later);
}

NvrtcOutput Nvrtc::run(const NvrtcJob& job) const {
  const std::string answer = compile_in_child([&] {
    FieldWriter write;
    write(run_here(job));
    return write.bytes();
  });
  NvrtcOutput output;
  FieldReader read(answer);
  read(output);
  if (!read.read_exactly()) throw CompilerStopped(msg::compiler_gave_nothing());
  if (const auto limit = memory_limit_reached(output.log); limit && !output.succeeded)
    throw CompilerStopped(*limit);
  if (output.succeeded && output.instantiated.size() < job.instantiations.size())
    throw InputError(job.source.name, 0, msg::not_a_kernel(job.instantiations[output.instantiated.size()]));
  return output;
}

NvrtcOutput Nvrtc::run_here(const NvrtcJob& job) const {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const SourceFile& header : job.headers) {
    names.push_back(header.name.c_str());
    texts.push_back(header.text.c_str());
  }
  // For a cache of its own NVRTC would start the driver, which may be broken, and which the CPU device needs
  // no part of.
  std::vector<const char*> options{"--no-cache"};
  for (const std::string& option : job.options) options.push_back(option.c_str());

  nvrtcProgram program = nullptr;
  check(NVRTC(nvrtcCreateProgram)(&program, job.source.text.c_str(), job.source.name.c_str(),
                                  static_cast<int>(names.size()), texts.data(), names.data()));
  const auto destroy = NVRTC(nvrtcDestroyProgram);
  const std::unique_ptr<nvrtcProgram, decltype(destroy)> owner(&program, destroy);
  for (const std::string& name : job.instantiations)
    check(NVRTC(nvrtcAddNameExpression)(program, name.c_str()));

  const nvrtcResult result =
      NVRTC(nvrtcCompileProgram)(program, static_cast<int>(options.size()), options.data());
  NvrtcOutput output;
  output.succeeded = result == NVRTC_SUCCESS;
  output.log = fetch_text(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog));
  if (!output.succeeded) {
    if (output.log.empty()) output.log = NVRTC(nvrtcGetErrorString)(result);
    return output;
  }
  output.ptx = fetch_text(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX));
  for (const std::string& name : job.instantiations) {
    const char* symbol = nullptr;
    if (NVRTC(nvrtcGetLoweredName)(program, name.c_str(), &symbol) != NVRTC_SUCCESS) break;
    output.instantiated.emplace_back(symbol);
  }
  return output;
}

}  // namespace warpwalk::source

#include "kernels/compiler/source/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/base/encoding.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/base/language.hpp"
#include "kernels/compiler/pruning/device_code.hpp"
#include "kernels/compiler/pruning/macros.hpp"
#include "kernels/compiler/source/cache.hpp"
#include "kernels/compiler/source/compiler_limits.hpp"
#include "kernels/compiler/source/decoded_headers.hpp"
#include "kernels/compiler/source/file_names.hpp"
#include "kernels/compiler/source/includes.hpp"
#include "kernels/compiler/source/log.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/compiler/source/opencl_code.hpp"
#include "kernels/compiler/source/shims.hpp"
#include "kernels/compiler/source_scan.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/trace/trace_file_fields.hpp"
#include "messages/devices.hpp"

namespace warpwalk::source {
namespace {

namespace fs = std::filesystem;

// Raise it whenever the same job would give another Compiled.
constexpr int cache_version = 4;

// The architectures that added to the language.
constexpr std::array automatic_architectures{75, 80, 90};

compiler::CompileRequest with_decoded_headers(compiler::CompileRequest request) {
  const auto own_path = [](const fs::path& original, std::size_t /*number*/) { return original.string(); };
  if (auto decoded = decode_headers(request.source.text, search_folders(request), own_path)) {
    request.source.text = std::move(decoded->source);
    for (const DecodedHeaders::Copy& copy : decoded->copies)
      request.headers.push_back({copy.name, copy.text});
  }
  return request;
}

// A header of the user's hides the shim of the same name.
std::vector<SourceFile> shims_for(const compiler::CompileRequest& request, const UserHeaders& on_disk) {
  std::vector<SourceFile> shims = shim_headers();
  std::erase_if(shims, [&](const SourceFile& shim) {
    return std::ranges::count(request.headers, shim.name, &SourceFile::name) > 0 ||
           std::ranges::count(on_disk.files, shim.name, &SourceFile::name) > 0;
  });
  return shims;
}

// All of the job but its architecture and its paths on this machine.
NvrtcJob portable_job(const compiler::CompileRequest& request, const std::vector<SourceFile>& shims) {
  NvrtcJob job{request.source, request.headers, {}, request.instantiations};
  job.headers.insert(job.headers.end(), shims.begin(), shims.end());
  job.source.text = with_plain_line_ends(job.source.text);
  for (SourceFile& header : job.headers) header.text = with_plain_line_ends(header.text);
  job.options = {"-std=c++20", "--device-int128", fmt::format("--pre-include={}", compiler::prelude_name)};
  if (request.build == compiler::Build::debug) {
    // nvcc -G gives its front end --debug_mode, and NVRTC does not. Without it the debug information leaves
    // out the __shared__ arrays that are declared inside functions. NVRTC's manual does not list -Xcudafe.
    job.options.insert(job.options.end(), {"-G", "--fmad=false", "-Xcudafe=--debug_mode"});
    job.options.emplace_back("--diag-warn=175");  // "subscript out of range", for the lowering.
  } else if (std::ranges::count(request.extra_options, "-rdc=true") == 0) {
    // It changes no machine code. Relocatable code joins other PTX, where its files' numbers are taken.
    job.options.emplace_back("-lineinfo");
  }
  if (!request.defines.empty()) {
    job.headers.push_back(pruning::defines_header(request.defines));
    job.options.push_back(fmt::format("--pre-include={}", pruning::defines_name));
  }
  for (const std::string& define : request.defines) {
    // These are meant for the built-in header.
    if (define.starts_with('_') || define.substr(0, define.find('=')) == "NDEBUG")
      job.options.push_back("-D" + define);
  }
  job.options.insert(job.options.end(), request.extra_options.begin(), request.extra_options.end());
  return job;
}

// NVRTC does not look inside inline PTX, so the driver would be the first to refuse these.
bool needs_ampere(std::string_view ptx) {
  return compiler::contains_any(ptx, {"redux.sync.", "cp.async.", "mbarrier.", ".NaN.f", "min.f16", "max.f16",
                                      "min.ftz.f16", "max.ftz.f16", ".relu.f16", ".f16x2.f32"});
}

// Compiles one request's source, or what is kept of it.
class Compiler {
 public:
  Compiler(const compiler::CompileRequest& request, const std::vector<SourceFile>& shims,
           const Toolkit& toolkit, const Nvrtc& nvrtc)
      : request_(request),
        shims_(shims),
        toolkit_(toolkit),
        nvrtc_(nvrtc),
        names_(request, shims, toolkit.headers) {}

  // None if the source has errors, or plainly has host code.
  std::optional<compiler::Compiled> whole_source() {
    const std::string& text = request_.source.text;
    return compiler::defines_main(text) || compiler::launches_a_kernel(text)
               ? std::nullopt
               : attempt(with_decoded_headers(request_));
  }

  // After whole_source() has failed. Throws InputError.
  compiler::Compiled device_code() {
    pruning::DeviceCode code(request_, names_.header_search());
    if (!code.has_kernel()) {
      // With nothing to keep, the whole source's errors say most.
      if (std::optional<compiler::Compiled> compiled =
              errors_.empty() ? attempt(with_decoded_headers(request_)) : std::nullopt)
        return *compiled;
      throw InputError(diagnostics_of(errors_));
    }
    if (!code.is_whole_source() || std::ranges::any_of(errors_, &LoggedError::is_host_code)) errors_.clear();
    while (errors_.empty() || code.leave_out(errors_)) {
      const compiler::CompileRequest kept = code.request();
      std::optional<compiler::Compiled> compiled = attempt(kept);
      if (!compiled) continue;
      compiled->kept = kept.headers;
      compiled->kept.insert(compiled->kept.begin(), kept.source);
      compiled->kept_instantiations = kept.instantiations;
      code.finish(*compiled);
      return std::move(*compiled);
    }
    throw InputError(code.explain(errors_));
  }

  // Throws InputError.
  compiler::Compiled opencl_source() {
    OpenClCode code(request_, names_);
    while (errors_.empty() || code.work_around(errors_)) {
      std::optional<compiler::Compiled> compiled = attempt(code.request());
      if (!compiled) continue;
      compiled->ptx = with_required_sizes(std::move(compiled->ptx));
      // It may be a __local argument, which the user never declared as a variable.
      std::erase_if(compiled->warnings, [](const Diagnostic& warning) {
        return warning.message.value.ends_with("never referenced") ||
               warning.message.value.ends_with("never used");
      });
      std::ranges::copy(code.warnings(), std::back_inserter(compiled->warnings));
      return std::move(*compiled);
    }
    throw InputError(code.explain(errors_));
  }

  // After a success.
  [[nodiscard]] bool left_out_errors() const { return !errors_.empty(); }

 private:
  // Sets errors_ if it fails.
  std::optional<compiler::Compiled> attempt(const compiler::CompileRequest& request) {
    NvrtcJob job = portable_job(request, shims_);
    job.source.name = source_path(request);
    for (const fs::path& folder : search_folders(request)) job.options.push_back("-I" + folder.string());
    job.options.push_back("-I" + toolkit_.headers.string());
    job.options.push_back("-I" + (toolkit_.headers / "cccl").string());
    std::vector<int> architectures(automatic_architectures.begin(), automatic_architectures.end());
    if (request.architecture != 0) architectures = {nvrtc_.architecture_for(request.architecture)};

    NvrtcOutput output;
    int architecture = 0;
    job.options.emplace_back();
    for (const int candidate : architectures) {
      architecture = candidate;
      job.options.back() = fmt::format("-arch=compute_{}", architecture);
      output = nvrtc_.run(job);
      const bool try_later = output.succeeded ? architecture < 80 && needs_ampere(output.ptx)
                                              : may_need_later_architecture(output.log);
      if (!try_later) break;
    }
    const FileNamer name = [&](std::string_view path) { return names_.identify(path); };
    if (!output.succeeded) {
      errors_ = errors_in(output.log, request_, name);
      return std::nullopt;
    }
    compiler::Compiled compiled = name_files(output.ptx, request_.source, names_);
    compiled.architecture = architecture;
    compiled.instantiated = std::move(output.instantiated);
    compiled.warnings = warnings_in(output.log, name);
    return compiled;
  }

  const compiler::CompileRequest& request_;
  const std::vector<SourceFile>& shims_;
  const Toolkit& toolkit_;
  const Nvrtc& nvrtc_;
  FileNames names_;
  std::vector<LoggedError> errors_;
};

}  // namespace

compiler::Compiled compile(const compiler::CompileRequest& request) {
  require(!request.source.name.empty(), "a source file needs a name");
  // NVRTC takes C strings, and would silently stop at a zero byte.
  if (request.source.text.find('\0') != std::string::npos)
    throw InputError(request.source.name, 0, msg::source_not_text());
  const Toolkit toolkit = find_toolkit();
  const Nvrtc nvrtc(toolkit);
  const UserHeaders on_disk = find_user_headers(request);
  const std::vector<SourceFile> shims = shims_for(request, on_disk);
  const NvrtcJob job = portable_job(request, shims);

  FieldWriter key;
  key(cache_version, nvrtc.identity(), toolkit.headers.string(), request.architecture, request.source,
      job.headers, job.options, job.instantiations, on_disk.files);
  // Which kernels are wanted matters only where something had to go for an error.
  FieldWriter narrow_key = key;
  narrow_key(request.kernels);
  std::optional<CompileCache> cache;
  if (const auto folder = system::cache_folder(); folder && on_disk.complete)
    cache.emplace(*folder / "compiled");
  for (const FieldWriter* candidate : {&key, &narrow_key}) {
    if (std::optional<compiler::Compiled> cached = cache ? cache->find(candidate->bytes()) : std::nullopt)
      return std::move(*cached);
  }

  std::vector<SourceFile> files = on_disk.files;
  files.insert(files.begin(), request.source);
  std::ranges::for_each(files, compiler::check_nesting);
  Compiler compiler(request, shims, toolkit, nvrtc);
  std::optional<compiler::Compiled> compiled;
  try {
    const bool is_opencl = language_of(request.source.name) == Language::opencl;
    compiled = is_opencl ? compiler.opencl_source() : compiler.whole_source();
    if (!compiled) compiled = compiler.device_code();
  } catch (const CompilerStopped& stopped) {
    throw InputError(request.source.name, 0, stopped.message());
  } catch (const InputError& error) {
    throw InputError(compiler::blame_stray_characters(error.diagnostics(), files));
  }

  // A header that was saved meanwhile may have been compiled in either state.
  if (cache && find_user_headers(request).files == on_disk.files)
    cache->store((compiler.left_out_errors() ? narrow_key : key).bytes(), *compiled);
  return std::move(*compiled);
}

}  // namespace warpwalk::source

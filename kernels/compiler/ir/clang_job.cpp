#include "kernels/compiler/ir/clang_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/language.hpp"
#include "kernels/compiler/ir/extern_arrays.hpp"
#include "kernels/compiler/ir/headers.hpp"
#include "kernels/compiler/ir/opencl.hpp"
#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {
namespace {

using Path = std::filesystem::path;

constexpr int lowest_architecture = 75;

constexpr std::string_view fixed_arguments =
    "-cc1 -triple nvptx64-nvidia-cuda -aux-triple x86_64-unknown-linux-gnu -fcuda-is-device -target-cpu "
    "sm_75 "
    "-nostdsysteminc -nobuiltininc -x cuda -std=c++20 -emit-llvm "
    "-fdebug-compilation-dir=. -ffp-contract=off -fno-threadsafe-statics "
    "-fno-rtti "
    "-fno-strict-return -fno-caret-diagnostics -fno-show-column -ferror-limit 100 -Wno-c++11-narrowing "
    "-Wno-dangling-else -Wno-register -Wno-unknown-attributes -Wno-deprecated-volatile -Wuninitialized "
    "-U__CUDA_ARCH__ -isystem include";

constexpr std::string_view debug_arguments = "-O0 -disable-llvm-passes -debug-info-kind=standalone";

// A browser's clang knows no GPU's costs, so these say what NVRTC does: it inlines nearly everything, unrolls
// any loop four times, keeps indices to 32 bits, and copies no loop for the sake of an `if` in it.
constexpr std::string_view optimised_arguments =
    "-O3 -debug-info-kind=line-tables-only -funroll-loops -fno-jump-tables -mllvm -inline-threshold=2500 "
    "-mllvm -unroll-runtime -mllvm -unroll-allow-partial -mllvm -unroll-max-count=4 -mllvm "
    "-unroll-threshold=600 "
    "-mllvm -unroll-partial-threshold=150 "
    "-mllvm -indvars-widen-indvars=false -mllvm -unswitch-threshold=1";

// clang takes no struct for a constant, and would load threadIdx again after each store. A symbol keeps the
// form of its first use.
constexpr std::string_view constant_indices = R"(
extern const __device__ unsigned __tid asm("threadIdx"), __ctaid asm("blockIdx");
extern const __device__ unsigned __ntid asm("blockDim"), __nctaid asm("gridDim");
__attribute__((used)) __device__ unsigned __warpwalk_indices() { return __tid + __ctaid + __ntid + __nctaid; }
)";

// So that messages, debug information and __FILE__ all have the name that the user knows.
std::string under_name(const std::string& name, const std::string& text) {
  std::string literal;
  for (const char c : name)
    literal += c == '"' || c == '\\' || c == '\n' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return fmt::format("#line 1 \"{}\"\n{}\n", literal, text);
}

// The user's folders keep their places, so that a relative #include finds what it would find on the disk.
std::string place_of(const Path& path) { return "user" + ("/" / path).lexically_normal().string(); }

// Conditions are not evaluated, so it may add a header that is not needed.
void add_user_files(const pruning::SourceTree& tree, bool is_pruned, ClangJob& job) {
  for (const pruning::SourceTree::File& file : tree.files()) {
    job.user_files.push_back({file.name, file.text});
    job.files.push_back({place_of(file.path), is_pruned ? tree.kept_text(file) : file.text});
  }
}

}  // namespace

ClangJob job_for(const compiler::CompileRequest& request, const Files& files,
                 const pruning::SourceTree* kept) {
  ClangJob job{.arguments = prefixed_words("", fixed_arguments),
               .architecture = std::max(request.architecture, lowest_architecture),
               .is_optimised = request.build == compiler::Build::optimised,
               .instance_count = request.instantiations.size()};
  const pruning::HeaderSearch search = pruning::search_in(files, request);
  if (kept != nullptr) {
    add_user_files(*kept, true, job);
  } else {
    add_user_files(pruning::SourceTree(request, search), false, job);
  }
  for (const SourceFile& header : request.headers) {
    job.user_files.push_back(header);
    job.files.push_back({place_of(search.folders[0] / header.name), header.text});
  }

  const bool is_opencl = language_of(request.source.name) == Language::opencl;
  if (is_opencl) rewrite_opencl(job.files, request.defines);
  describe_extern_arrays(job.files);
  for (std::size_t k = 0; k < job.files.size(); ++k)
    job.files[k].text = under_name(job.user_files[k].name, job.files[k].text);
  for (std::size_t k = 0; k < request.instantiations.size(); ++k) {
    job.files[0].text += under_name(
        std::string(instance_file),
        fmt::format("__device__ void* {}{} = (void*)&{};", instance_prefix, k, request.instantiations[k]));
  }
  for (const SourceFile& header : own_headers()) job.files.push_back({"include/" + header.name, header.text});

  // After our headers, which a macro such as T or N would break. The IR has the same jump for a `return` as
  // for a `break` out of a function's last loop, so each gets a mark.
  std::string macros(job.is_optimised ? constant_indices : "");
  if (is_opencl) macros += opencl_opening;
  if (!job.is_optimised)
    macros +=
        fmt::format("#define return if ([[maybe_unused]] char {}; false) {{}} else return\n", return_mark);
  for (const std::string& define : request.defines) {
    if (!define.starts_with(compiler::local_size_lead)) macros += pruning::define_line(define);
  }
  job.files.push_back({"include/warpwalk/macros.cuh", macros + "#include <cassert>\n"});
  job.arguments.insert(job.arguments.end(),
                       {fmt::format("-D__CUDA_ARCH__={}", 10 * job.architecture), "-include",
                        "warpwalk/cuda.cuh", "-include", "warpwalk/macros.cuh"});
  std::ranges::move(prefixed_words("", job.is_optimised ? optimised_arguments : debug_arguments),
                    std::back_inserter(job.arguments));
  for (const Path& folder : search.folders) job.arguments.push_back("-I" + place_of(folder));
  job.arguments.insert(job.arguments.end(), {job.files[0].name, "-o", std::string(output_file)});
  return job;
}

}  // namespace warpwalk::ir

#include "kernels/compiler/ir/clang_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/language.hpp"
#include "kernels/compiler/ir/headers.hpp"
#include "kernels/compiler/ir/opencl.hpp"
#include "kernels/compiler/ir/translation.hpp"
#include "kernels/compiler/tokens.hpp"

namespace warpwalk::ir {
namespace {

using Path = std::filesystem::path;

constexpr int lowest_architecture = 75;

constexpr std::string_view fixed_arguments =
    "-cc1 -triple nvptx64-nvidia-cuda -aux-triple x86_64-unknown-linux-gnu -fcuda-is-device -target-cpu "
    "sm_75 "
    "-nostdsysteminc -nobuiltininc -x cuda -std=c++20 -O0 -disable-llvm-passes -emit-llvm "
    "-debug-info-kind=standalone -fdebug-compilation-dir=. -ffp-contract=off -fno-threadsafe-statics "
    "-fno-rtti "
    "-fno-strict-return -fno-caret-diagnostics -fno-show-column -ferror-limit 20 -Wno-c++11-narrowing "
    "-Wno-dangling-else -Wno-register -Wno-unknown-attributes -Wno-deprecated-volatile -Wuninitialized "
    "-U__CUDA_ARCH__ -isystem include -include warpwalk/cuda.cuh";

// So that messages, debug information and __FILE__ all have the name that the user knows.
std::string under_name(const std::string& name, const std::string& text) {
  std::string literal;
  for (const char c : name)
    literal += c == '"' || c == '\\' || c == '\n' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return fmt::format("#line 1 \"{}\"\n{}\n", literal, text);
}

// The user's folders keep their places, so that a relative #include finds what it would find on the disk.
class UserFileFinder {
 public:
  UserFileFinder(const compiler::CompileRequest& request, const Files& files, ClangJob& job)
      : files_(files), job_(job) {
    folders.push_back(files.absolute(request.folder.empty() ? "." : request.folder));
    for (const Path& folder : request.include_folders) folders.push_back(files.absolute(folder));
  }

  static std::string place_of(const Path& path) { return "user" + ("/" / path).lexically_normal().string(); }

  void add(const Path& path, const SourceFile& file) {
    job_.user_files.push_back(file);
    job_.files.push_back({place_of(path), file.text});
  }

  // Conditions are not evaluated, so it may add a header that is not needed.
  void add_includes(const std::string& text, const Path& home) {
    for (const std::vector<compiler::Token>& directive : compiler::tokenise(text).directives) {
      if (directive.size() < 3 || directive[1] != "include") continue;
      const std::string_view spelled = compiler::text_of(std::span(directive).subspan(2));
      if (spelled.size() > 2)
        add_header(spelled.substr(1, spelled.size() - 2), spelled[0] == '"' ? home : folders[0]);
    }
  }

  std::vector<Path> folders;

 private:
  void add_header(const Path& name, const Path& home) {
    for (std::size_t k = 0; k <= folders.size(); ++k) {
      const Path path = ((k == 0 ? home : folders[k - 1]) / name).lexically_normal();
      if (std::ranges::count(job_.files, place_of(path), &SourceFile::name) != 0) return;
      if (!files_.is_file(path)) continue;
      const std::string text = files_.source(path);
      add(path, {path.lexically_relative(folders[k == 0 ? 0 : k - 1]).string(), text});
      add_includes(text, path.parent_path());
      return;
    }
  }

  const Files& files_;
  ClangJob& job_;
};

}  // namespace

ClangJob job_for(const compiler::CompileRequest& request, const Files& files) {
  ClangJob job{.arguments = prefixed_words("", fixed_arguments),
               .architecture = std::max(request.architecture, lowest_architecture),
               .instance_count = request.instantiations.size()};
  UserFileFinder finder(request, files, job);
  const Path home = finder.folders[0];
  finder.add(home / Path(request.source.name).filename(), request.source);
  for (const SourceFile& header : request.headers) finder.add(home / header.name, header);
  finder.add_includes(request.source.text, home);
  for (const SourceFile& header : request.headers) finder.add_includes(header.text, home);

  const bool is_opencl = language_of(request.source.name) == Language::opencl;
  if (is_opencl) rewrite_opencl(job.files, request.defines);
  for (std::size_t k = 0; k < job.files.size(); ++k)
    job.files[k].text = under_name(job.user_files[k].name, job.files[k].text);
  for (std::size_t k = 0; k < request.instantiations.size(); ++k) {
    job.files[0].text += under_name("<launch>", fmt::format("__device__ void* {}{} = (void*)&{};",
                                                            instance_prefix, k, request.instantiations[k]));
  }
  for (const SourceFile& header : own_headers()) job.files.push_back({"include/" + header.name, header.text});

  // After our headers, which a macro such as T or N would break. The IR has the same jump for a `return` as
  // for a `break` out of a function's last loop, so each gets a mark.
  std::string macros = fmt::format("{}#define return if ([[maybe_unused]] char {}; false) {{}} else return\n",
                                   is_opencl ? opencl_opening : "", return_mark);
  for (std::string define : request.defines) {
    if (define.starts_with(compiler::local_size_lead)) continue;
    const std::size_t equals = define.find('=');
    macros += fmt::format("#define {}\n",
                          equals == std::string::npos ? define + " 1" : define.replace(equals, 1, " "));
  }
  job.files.push_back({"include/warpwalk/macros.cuh", macros + "#include <cassert>\n"});
  job.arguments.insert(job.arguments.end(), {"-include", "warpwalk/macros.cuh",
                                             fmt::format("-D__CUDA_ARCH__={}", 10 * job.architecture)});
  for (const Path& folder : finder.folders) job.arguments.push_back("-I" + UserFileFinder::place_of(folder));
  job.arguments.insert(job.arguments.end(), {job.files[0].name, "-o", std::string(output_file)});
  return job;
}

}  // namespace warpwalk::ir

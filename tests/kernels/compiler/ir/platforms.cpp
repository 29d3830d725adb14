#include "tests/kernels/compiler/ir/platforms.hpp"

#include "kernels/compiler/source/source_facts.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/bounded_run.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/temporary_folder.hpp"

namespace warpwalk::tests {
namespace {

ir::ClangOutput run_clang(const ir::ClangJob& job) {
  const system::TemporaryFolder folder;
  for (const SourceFile& file : job.files) {
    std::filesystem::create_directories((folder.path() / file.name).parent_path());
    system::write_file(folder.path() / file.name, file.text);
  }
  std::vector<std::string> words{source::find_clang().value().string()};
  words.insert(words.end(), job.arguments.begin(), job.arguments.end());
  const system::BoundedRun run = run_bounded(system::command_in(folder.path(), words), {});
  return {run.succeeded() ? system::read_file(folder.path() / ir::output_file) : "", run.output};
}

}  // namespace

const Files& NvrtcPlatform::files() const { return native::native_platform().files(); }

compiler::Compiled NvrtcPlatform::compile(const compiler::CompileRequest& request) const {
  return native::native_platform().compile(request);
}

compiler::LazyFacts NvrtcPlatform::facts(const compiler::CompileRequest& request) const {
  return native::native_platform().facts(request);
}

std::unique_ptr<devices::Device> NvrtcPlatform::open_device(DeviceKind /*kind*/) const {
  return native::native_platform().open_device(DeviceKind::cpu);
}

compiler::Compiled ClangPlatform::compile(const compiler::CompileRequest& request) const {
  translated_ =
      std::make_shared<const ir::Translated>(ir::compile(request, files(), [&](const ir::ClangJob& job) {
        if (job.arguments != job_.arguments || job.files != job_.files) {
          output_ = run_clang(job);
          job_ = job;
          ++clang_runs;
        }
        return output_;
      }));
  return translated_->compiled;
}

compiler::LazyFacts ClangPlatform::facts(const compiler::CompileRequest& /*request*/) const {
  return [translated = translated_]() -> const compiler::SourceFacts& { return translated->facts; };
}

}  // namespace warpwalk::tests

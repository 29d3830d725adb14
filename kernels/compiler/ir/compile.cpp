#include "kernels/compiler/ir/compile.hpp"

#include "kernels/compiler/ir/clang_log.hpp"
#include "kernels/compiler/ir/facts.hpp"
#include "kernels/compiler/ir/translation.hpp"

namespace warpwalk::ir {

Translated translate(const ClangJob& job, const ClangOutput& output) {
  if (output.ir.empty()) throw InputError(errors_in(output.log, job));
  const Module module(output.ir);
  ModuleTranslation translation(module, job.user_files);
  compiler::Compiled compiled{.architecture = job.architecture,
                              .warnings = warnings_in(output.log, job, module)};
  for (std::size_t k = 0; k < job.instance_count; ++k) {
    const Global& instance = module.globals.at(fmt::format("{}{}", instance_prefix, k));
    compiled.instantiated.push_back(translation.symbol(instance.initial.name));
  }
  compiled.ptx = fmt::format(".version 9.0\n.target sm_{}, debug\n.address_size 64\n{}", job.architecture,
                             translation.run());
  for (std::uint32_t number = 1; number <= job.user_files.size(); ++number) {
    if (number > 1 && !translation.debug.mentions_file(number)) continue;
    compiled.files.push_back(job.user_files[number - 1]);
    compiled.file_numbers.push_back(number);
  }
  return {std::move(compiled), facts_in(module)};
}

Translated compile(const compiler::CompileRequest& request, const Files& files, const RunClang& run_clang) {
  const ClangJob job = job_for(request, files);
  return translate(job, run_clang(job));
}

}  // namespace warpwalk::ir

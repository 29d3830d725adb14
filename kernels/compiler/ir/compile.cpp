#include "kernels/compiler/ir/compile.hpp"

#include "kernels/base/language.hpp"
#include "kernels/compiler/ir/clang_log.hpp"
#include "kernels/compiler/ir/facts.hpp"
#include "kernels/compiler/ir/headers.hpp"
#include "kernels/compiler/ir/translation.hpp"
#include "kernels/compiler/pruning/device_code.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "messages/clang.hpp"
#include "messages/compiler.hpp"
#include "messages/devices.hpp"

namespace warpwalk::ir {

namespace {

constexpr std::size_t most_errors_shown = 20;

Translated translate(const ClangJob& job, const ClangOutput& output) {
  const Module module(output.ir);
  ModuleTranslation translation(module, job.user_files, job.is_optimised);
  compiler::Compiled compiled{.architecture = job.architecture,
                              .warnings = warnings_in(output.log, job, module)};
  for (std::size_t k = 0; k < job.instance_count; ++k) {
    const Global& instance = module.globals.at(fmt::format("{}{}", instance_prefix, k));
    compiled.instantiated.push_back(translation.symbol(instance.initial.name));
  }
  compiled.ptx = fmt::format(".version 9.0\n.target sm_{}{}\n.address_size 64\n{}", job.architecture,
                             job.is_optimised ? "" : ", debug", translation.run());
  for (std::uint32_t number = 1; number <= job.user_files.size(); ++number) {
    if (number > 1 && !translation.debug.mentions_file(number)) continue;
    compiled.files.push_back(job.user_files[number - 1]);
    compiled.file_numbers.push_back(number);
  }
  return {std::move(compiled), job.is_optimised ? compiler::SourceFacts{} : facts_in(module)};
}

// One of the toolkit's that only a kernel would use. The others are of no use without host code.
bool serves_kernels(const std::string& header) {
  return std::ranges::any_of(prefixed_words("",
                                            "mma.h curand_kernel.h cuComplex.h cuda_pipeline cuda_fp cuda/ "
                                            "cub/ cooperative_groups/ hip/ cute/ cutlass/"),
                             [&](const std::string& start) { return header.starts_with(start); });
}

class ClangCompiler {
 public:
  ClangCompiler(const compiler::CompileRequest& request, const Files& files, const RunClang& run_clang)
      : request_(request), files_(files), run_clang_(run_clang) {}

  Translated compile(pruning::DeviceCode& code) {
    bool lacks_header = false;
    for (const pruning::SourceTree::Include& include : code.tree().includes) {
      lacks_header = lacks_header || !include.is_kept;
      if (include.is_missing && serves_kernels(include.name))
        code.suspect(include, msg::clang_lacks_header(include.name));
    }
    // OpenCL's kernels are not marked as CUDA's are, so there seem to be none.
    if (!code.has_kernel() || (!code.has_host_code() && !lacks_header)) {
      if (std::optional<Translated> whole = attempt(request_, nullptr)) return std::move(*whole);
      if (!code.has_kernel() && code.has_host_code() && language_of(request_.source.name) != Language::opencl)
        throw InputError(request_.source.name, 0, msg::no_kernel_in_host_code());
      if (!code.has_kernel()) throw InputError(diagnostics_of(errors_));
      if (!are_in_kept_code(code.tree())) errors_.clear();
    }
    while (errors_.empty() || code.leave_out(errors_)) {
      compiler::CompileRequest kept = request_;
      kept.instantiations = code.instantiations();
      std::optional<Translated> translated = attempt(kept, &code.tree());
      if (!translated) continue;
      code.finish(translated->compiled);
      return std::move(*translated);
    }
    throw InputError(code.explain(errors_));
  }

 private:
  // What cannot be optimised is built for debugging, whose errors are those that the user knows.
  std::optional<Translated> attempt(compiler::CompileRequest request, const pruning::SourceTree* kept) {
    std::optional<Translated> translated = attempt(job_for(request, files_, kept));
    if (translated || std::exchange(request.build, compiler::Build::debug) == compiler::Build::debug)
      return translated;
    return attempt(job_for(request, files_, kept));
  }

  // Sets errors_ if it fails.
  std::optional<Translated> attempt(const ClangJob& job) {
    const ClangOutput output = run_clang_(job);
    if (output.ir.empty()) {
      errors_ = errors_in(output.log, job);
      return std::nullopt;
    }
    try {
      return translate(job, output);
    } catch (const InputError& error) {
      const Diagnostic& refusal = error.diagnostics().front();
      errors_ = {{.diagnostic = refusal, .places = {{refusal.file, refusal.line}}}};
      return std::nullopt;
    }
  }

  // If so, another run would only repeat them.
  [[nodiscard]] bool are_in_kept_code(const pruning::SourceTree& tree) const {
    return std::ranges::none_of(tree.parts, [&](const pruning::SourceTree::Part& part) {
      return !part.is_kept && std::ranges::any_of(errors_, [&](const pruning::LoggedError& error) {
        return part.holds(error.diagnostic);
      });
    });
  }

  const compiler::CompileRequest& request_;
  const Files& files_;
  const RunClang& run_clang_;
  std::vector<pruning::LoggedError> errors_;
};

}  // namespace

Translated compile(const compiler::CompileRequest& request, const Files& files, const RunClang& run_clang) {
  if (request.source.text.find('\0') != std::string::npos)
    throw InputError(request.source.name, 0, msg::source_not_text());
  pruning::HeaderSearch search = pruning::search_in(files, request);
  search.is_provided = [&request, own = own_headers()](const std::string& header) {
    return std::ranges::count(own, header, &SourceFile::name) != 0 ||
           std::ranges::count(request.headers, header, &SourceFile::name) != 0;
  };
  pruning::DeviceCode code(request, search);
  try {
    return ClangCompiler(request, files, run_clang).compile(code);
  } catch (const InputError& error) {
    std::vector<SourceFile> texts;
    for (const pruning::SourceTree::File& file : code.tree().files()) texts.push_back({file.name, file.text});
    std::vector<Diagnostic> errors = compiler::blame_stray_characters(error.diagnostics(), texts);
    errors.resize(std::min(errors.size(), most_errors_shown));
    throw InputError(errors);
  }
}

}  // namespace warpwalk::ir

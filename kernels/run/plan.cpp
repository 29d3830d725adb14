#include "kernels/run/plan.hpp"

#include "kernels/compiler/ptx/interface.hpp"
#include "kernels/compiler/source_scan.hpp"

namespace warpwalk::run {

std::shared_ptr<const Code> load_code(
    const compiler::CompileRequest& request, compiler::Compiled compiled,
    const std::function<compiler::LazyFacts(const compiler::CompileRequest&)>& facts_for) {
  auto module = std::make_shared<const ptx::Module>(ptx::parse(compiled.ptx));
  compiler::CompileRequest kept = request;
  if (!compiled.kept.empty()) {
    kept.source = compiled.kept.front();
    kept.headers.assign(compiled.kept.begin() + 1, compiled.kept.end());
    kept.instantiations = compiled.kept_instantiations;
  }
  const ptx::UserFiles files{compiled.file_numbers};
  return std::make_shared<const Code>(Code{std::move(compiled), module, kernels_of(*module, files),
                                           variables_of(*module, files), facts_for(kept),
                                           compiler::language_of(request.source)});
}

}  // namespace warpwalk::run

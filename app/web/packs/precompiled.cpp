#include "app/web/packs/precompiled.hpp"

#include <fmt/format.h>

#include "kernels/base/fields.hpp"
#include "kernels/compiler/ir/clang_job.hpp"
#include "kernels/trace/trace_file_fields.hpp"
#include "messages/site.hpp"

namespace warpwalk::packs {

template <typename Visit>
void visit_fields(Visit& visit, AssembledKernel& kernel) {
  auto& [registers, barriers, shared, stack, spill_stores, spill_loads] = kernel.resources;
  visit(kernel.symbol, kernel.architecture, registers, barriers, shared, stack, spill_stores, spill_loads,
        kernel.sass, kernel.places);
}

Files::Path precompiled_path(const compiler::CompileRequest& request, const Files& files) {
  FieldWriter key;
  key(ir::job_for(request, files).user_files,
      request.build == compiler::Build::debug ? request.architecture : -1, request.defines,
      request.instantiations, request.kernels);
  // FNV-1a, since std::hash differs between the site's builder and its engine.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : key.bytes()) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return fmt::format("/site/compiled/{:016x}", hash);
}

std::string encode(const Precompiled& build) {
  FieldWriter writer;
  writer(build.compiled, build.facts, build.assembled);
  return writer.bytes();
}

Precompiled decode_precompiled(std::string_view bytes) {
  Precompiled build;
  FieldReader reader(bytes);
  reader(build.compiled, build.facts, build.assembled);
  if (!reader.read_exactly()) throw InputError(msg::site_part_damaged());
  return build;
}

}  // namespace warpwalk::packs

#include "app/web/packs/precompiled.hpp"

#include <fmt/format.h>

#include "kernels/base/fields.hpp"
#include "kernels/compiler/ir/clang_job.hpp"
#include "kernels/trace/trace_file_fields.hpp"
#include "messages/site.hpp"

namespace warpwalk::packs {

Files::Path precompiled_path(const compiler::CompileRequest& request, const Files& files) {
  FieldWriter key;
  key(ir::job_for(request, files).user_files, request.architecture, request.defines, request.instantiations,
      request.kernels);
  // FNV-1a, since std::hash differs between the site's builder and its engine.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : key.bytes()) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return fmt::format("/site/compiled/{:016x}", hash);
}

std::string encode(const Precompiled& build) {
  FieldWriter writer;
  writer(build.compiled, build.facts);
  return writer.bytes();
}

Precompiled decode_precompiled(std::string_view bytes) {
  Precompiled build;
  FieldReader reader(bytes);
  reader(build.compiled, build.facts);
  if (!reader.read_exactly()) throw InputError(msg::site_part_damaged());
  return build;
}

}  // namespace warpwalk::packs

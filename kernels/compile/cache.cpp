#include "kernels/compile/cache.hpp"

#include "kernels/base/fields.hpp"
#include "kernels/trace/trace_file_fields.hpp"

namespace warpwalk {

template <typename Visit>
void visit_fields(Visit& visit, Compiled& compiled) {
  visit(compiled.ptx, compiled.architecture, compiled.files, compiled.file_numbers, compiled.instantiated,
        compiled.warnings, compiled.notice);
}

std::optional<Compiled> CompileCache::find(const std::string& key) const {
  const std::optional<std::string> entry = entries_.find(key);
  if (!entry) return std::nullopt;
  Compiled compiled;
  FieldReader read(*entry);
  read(compiled);
  return read.read_exactly() ? std::optional(std::move(compiled)) : std::nullopt;
}

void CompileCache::store(const std::string& key, const Compiled& compiled) const {
  FieldWriter write;
  write(compiled);
  entries_.store(key, write.bytes());
}

}  // namespace warpwalk

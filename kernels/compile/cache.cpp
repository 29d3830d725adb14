#include "kernels/compile/cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "kernels/base/compression.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/base/files.hpp"
#include "kernels/trace/trace_file_fields.hpp"

namespace warpwalk {

namespace fs = std::filesystem;

template <typename Visit>
void visit_fields(Visit& visit, Diagnostic& diagnostic) {
  visit(diagnostic.file, diagnostic.line, diagnostic.message);
}

template <typename Visit>
void visit_fields(Visit& visit, Compiled& compiled) {
  visit(compiled.ptx, compiled.architecture, compiled.files, compiled.file_numbers, compiled.instantiated,
        compiled.warnings);
}

// An entry holds its whole key, so two keys with one hash only evict each other.
fs::path CompileCache::path_of(const std::string& key) const {
  return folder_ / fmt::format("{:016x}.zst", std::hash<std::string>()(key));
}

std::optional<Compiled> CompileCache::find(const std::string& key) const {
  constexpr std::size_t size_limit = std::size_t{1} << 30;
  const fs::path path = path_of(key);
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  std::string entry;
  try {
    entry = decompress(read_file(path), size_limit).value_or("");
  } catch (const InputError&) {
    return std::nullopt;
  }
  std::string stored_key;
  Compiled compiled;
  FieldReader read(entry);
  read(stored_key, compiled);
  if (!read.read_exactly() || stored_key != key) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return compiled;
}

void CompileCache::store(const std::string& key, const Compiled& compiled) const {
  FieldWriter write;
  write(key, compiled);
  try {
    fs::create_directories(folder_);
    make_room();
    write_file(path_of(key), compress(write.bytes()));
  } catch (const std::runtime_error&) {
    return;  // A full or read-only disk: the next run compiles again.
  }
}

void CompileCache::make_room() const {
  const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder_), {});
  if (entries.size() < capacity_) return;
  std::error_code removed_by_another;
  std::vector<std::pair<fs::file_time_type, fs::path>> by_age;
  by_age.reserve(entries.size());
  for (const auto& entry : entries)
    by_age.emplace_back(entry.last_write_time(removed_by_another), entry.path());
  std::ranges::sort(by_age);
  by_age.resize(by_age.size() - (capacity_ / 2));
  for (const auto& [time, path] : by_age) fs::remove(path, removed_by_another);
}

}  // namespace warpwalk

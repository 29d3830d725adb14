#include "kernels/system/disk_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "kernels/base/compression.hpp"
#include "kernels/base/error.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/system/files.hpp"

namespace warpwalk::system {

namespace fs = std::filesystem;

// An entry holds its whole key, so two keys with one hash only evict each other.
fs::path DiskCache::path_of(const std::string& key) const {
  return folder_ / fmt::format("{:016x}.zst", std::hash<std::string>()(key));
}

std::optional<std::string> DiskCache::find(const std::string& key) const {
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
  std::string value;
  FieldReader read(entry);
  read(stored_key, value);
  if (!read.read_exactly() || stored_key != key) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return value;
}

void DiskCache::store(const std::string& key, const std::string& value) const {
  FieldWriter write;
  write(key, value);
  try {
    fs::create_directories(folder_);
    make_room();
    write_file(path_of(key), compress(write.bytes()));
  } catch (const std::runtime_error&) {
    return;  // A full or read-only disk: the next run does the work again.
  }
}

void DiskCache::make_room() const {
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

}  // namespace warpwalk::system

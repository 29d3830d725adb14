// What compilers gave, on disk.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "kernels/base/fields.hpp"
#include "kernels/compiler/compilation.hpp"
#include "kernels/system/disk_cache.hpp"
#include "kernels/trace/trace_file_fields.hpp"

namespace warpwalk::source {

template <typename Value>
class ValueCache {
 public:
  explicit ValueCache(std::filesystem::path folder, std::size_t capacity = 2000)
      : entries_(std::move(folder), capacity) {}

  [[nodiscard]] std::optional<Value> find(const std::string& key) const {
    const std::string entry = entries_.find(key).value_or("");
    Value value;
    FieldReader read(entry);
    read(value);
    return read.read_exactly() ? std::optional(std::move(value)) : std::nullopt;
  }

  void store(const std::string& key, const Value& value) const {
    FieldWriter write;
    write(value);
    entries_.store(key, write.bytes());
  }

 private:
  system::DiskCache entries_;
};

using CompileCache = ValueCache<compiler::Compiled>;

}  // namespace warpwalk::source

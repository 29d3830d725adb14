// Compiled code on disk.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "kernels/base/disk_cache.hpp"
#include "kernels/compile/compile.hpp"

namespace warpwalk {

template <typename Visit>
void visit_fields(Visit& visit, Diagnostic& diagnostic) {
  visit(diagnostic.file, diagnostic.line, diagnostic.message);
}

class CompileCache {
 public:
  explicit CompileCache(std::filesystem::path folder, std::size_t capacity = 2000)
      : entries_(std::move(folder), capacity) {}

  [[nodiscard]] std::optional<Compiled> find(const std::string& key) const;
  void store(const std::string& key, const Compiled& compiled) const;

 private:
  DiskCache entries_;
};

}  // namespace warpwalk

// Compiled code on disk, one file for each key. Any trouble with the disk only makes it miss.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "kernels/compile/compile.hpp"

namespace warpwalk {

class CompileCache {
 public:
  // Past `capacity` entries, those unused for longest are removed.
  explicit CompileCache(std::filesystem::path folder, std::size_t capacity = 2000)
      : folder_(std::move(folder)), capacity_(capacity) {}

  [[nodiscard]] std::optional<Compiled> find(const std::string& key) const;
  void store(const std::string& key, const Compiled& compiled) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const;
  void make_room() const;

  std::filesystem::path folder_;
  std::size_t capacity_;
};

}  // namespace warpwalk

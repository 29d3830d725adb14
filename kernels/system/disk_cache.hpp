// Bytes on disk, one compressed file for each key. Any trouble with the disk only makes it miss.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace warpwalk::system {

class DiskCache {
 public:
  // Past `capacity` entries, those unused for longest are removed.
  DiskCache(std::filesystem::path folder, std::size_t capacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  [[nodiscard]] std::optional<std::string> find(const std::string& key) const;
  void store(const std::string& key, const std::string& value) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const;
  void make_room() const;

  std::filesystem::path folder_;
  std::size_t capacity_;
};

}  // namespace warpwalk::system

// A file of any size, read a chunk at a time as 32-bit words.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "kernels/system/descriptor.hpp"

namespace warpwalk::timing {

// Everything here throws InputError.
class ChunkedFile {
 public:
  ChunkedFile(const std::filesystem::path& path, std::size_t chunk_bytes);
  // One of random words. It has no name, so it goes when this does, however the program ends.
  ChunkedFile(std::uint64_t size, std::size_t chunk_bytes);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t chunks() const { return (size_ + chunk_bytes_ - 1) / chunk_bytes_; }
  // Zeros fill up the file's last word.
  [[nodiscard]] std::size_t words_in(std::uint64_t chunk) const { return (bytes_in(chunk) + 3) / 4; }

  // Into the start of `room`, by so many threads side by side.
  void read(std::uint64_t chunk, std::span<std::uint32_t> room, unsigned readers = 1) const;

  // Asks the system to drop the file from its page cache.
  void evict() const;
  // Of a sample of its pages.
  [[nodiscard]] double cached_share() const;

 private:
  ChunkedFile(std::string name, int descriptor, std::size_t chunk_bytes);

  [[nodiscard]] std::size_t bytes_in(std::uint64_t chunk) const {
    return std::min(chunk_bytes_, size_ - (chunk * chunk_bytes_));
  }
  void read_part(std::uint64_t offset, std::span<std::byte> part) const;

  std::string name_;
  system::Descriptor descriptor_;
  std::uint64_t size_ = 0;
  std::size_t chunk_bytes_;
};

}  // namespace warpwalk::timing

// The files that the portable core is handed: a disk, or what a browser holds. docs/limits.md lists the
// sizes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/encoding.hpp"

namespace warpwalk::inline base {

struct FileLimit {
  std::string_view noun;
  std::uint64_t mebibytes = 0;
};

constexpr FileLimit source_limit{"a source file", 16};
constexpr FileLimit json_limit{"a JSON file", 16};
constexpr FileLimit text_limit{"a text file", 128};
constexpr FileLimit npy_limit{"a .npy file", 4096};
constexpr FileLimit trace_limit{"a trace", 8192};

class Files {
 public:
  using Path = std::filesystem::path;

  enum class Kind : std::uint8_t { none, file, folder, other };

  Files() = default;
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  virtual ~Files() = default;

  [[nodiscard]] virtual Kind kind(const Path& path) const = 0;
  // Throws InputError with the path and the cause.
  [[nodiscard]] virtual std::string bytes(const Path& path, FileLimit limit) const = 0;
  // In any order. Empty if there is no such folder.
  [[nodiscard]] virtual std::vector<Path> list(const Path& folder) const = 0;

  // Something shipped with the product, by its place in the checkout: "kernels/catalog".
  [[nodiscard]] virtual Path product(const Path& relative) const { return relative; }
  [[nodiscard]] virtual Path font(std::string_view name) const { return product("assets/fonts") / name; }
  [[nodiscard]] virtual Path absolute(const Path& path) const { return path.lexically_normal(); }
  [[nodiscard]] virtual bool is_same(const Path& a, const Path& b) const {
    return absolute(a) == absolute(b);
  }

  [[nodiscard]] bool has(const Path& path) const { return kind(path) != Kind::none; }
  [[nodiscard]] bool is_file(const Path& path) const { return kind(path) == Kind::file; }
  // As UTF-8 with \n line ends, however it was saved.
  [[nodiscard]] std::string text(const Path& path, FileLimit limit = text_limit) const {
    return decode_text(bytes(path, limit), path.string());
  }
  [[nodiscard]] std::string source(const Path& path) const {
    return decode_source(bytes(path, source_limit), path.string());
  }
};

}  // namespace warpwalk::inline base

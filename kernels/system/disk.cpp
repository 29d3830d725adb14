#include "kernels/system/disk.hpp"

#include "kernels/base/error.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "messages/files.hpp"

namespace warpwalk::system {
namespace {

class Disk final : public Files {
 public:
  [[nodiscard]] Kind kind(const Path& path) const override {
    std::error_code unreadable;
    const std::filesystem::file_status found = status(path, unreadable);
    if (!exists(found)) return Kind::none;
    if (is_directory(found)) return Kind::folder;
    return is_regular_file(found) ? Kind::file : Kind::other;
  }

  [[nodiscard]] std::string bytes(const Path& path, FileLimit limit) const override {
    std::error_code reported_by_reading;
    if (std::filesystem::is_character_file(path, reported_by_reading))
      throw InputError(path.string(), 0, msg::endless_file());
    const std::uintmax_t size = std::filesystem::file_size(path, reported_by_reading);
    if (!reported_by_reading && size > limit.mebibytes << 20) {
      throw InputError(path.string(), 0,
                       msg::file_too_large(limit.noun, limit.mebibytes, ((size - 1) >> 20) + 1));
    }
    return read_file(path);
  }

  [[nodiscard]] std::vector<Path> list(const Path& folder) const override {
    std::error_code absent;
    return {std::filesystem::directory_iterator(folder, absent), std::filesystem::directory_iterator()};
  }

  [[nodiscard]] Path product(const Path& relative) const override { return product_path(relative); }
  [[nodiscard]] Path font(std::string_view name) const override { return find_font(name).value_or(Path()); }
  [[nodiscard]] Path absolute(const Path& path) const override {
    return std::filesystem::absolute(path).lexically_normal();
  }

  [[nodiscard]] bool is_same(const Path& a, const Path& b) const override {
    std::error_code absent;
    return equivalent(a, b, absent);
  }
};

}  // namespace

const Files& disk() {
  static const Disk files;
  return files;
}

std::string read_header(const std::filesystem::path& path) {
  const std::string bytes = disk().bytes(path, source_limit);
  return in_utf8(bytes) ? decode_source(bytes, path.string()) : bytes;
}

}  // namespace warpwalk::system

// A site's files as its engine sees them: in memory, from packs. A page loads the course's pack first, and
// each other when a job asks for a file in it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/base/files.hpp"

namespace warpwalk::packs {

// Its text is the input that names the site's course.
constexpr std::string_view input_file = "site/input";

struct PackedFile {
  std::string path;
  std::string bytes;
  std::string part;  // If the bytes are not here: the name of the pack that has them.
};

std::string encode_pack(const std::vector<PackedFile>& files);

// The job is run again once the page has loaded that part. It is no std::exception, so that nothing takes it
// for a failure.
struct PartMissing {
  std::string part;
};

// A relative path and the same one from the root are one file.
class PackedFiles final : public Files {
 public:
  // Throws InputError if the pack is damaged.
  void add_pack(std::string_view pack);
  void put(const Path& path, std::string bytes);
  void remove(const Path& file_or_folder);

  [[nodiscard]] Kind kind(const Path& path) const override;
  // Also throws PartMissing.
  [[nodiscard]] std::string bytes(const Path& path, FileLimit limit) const override;
  [[nodiscard]] std::vector<Path> list(const Path& folder) const override;
  // Apart from a user's files, whatever their names.
  [[nodiscard]] Path product(const Path& relative) const override { return "/warpwalk" / relative; }
  [[nodiscard]] Path absolute(const Path& path) const override { return ("/" / path).lexically_normal(); }

 private:
  std::map<std::string, PackedFile> files_;
};

}  // namespace warpwalk::packs

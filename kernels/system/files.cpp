#include "kernels/system/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <random>
#include <system_error>

#include "kernels/base/error.hpp"
#include "kernels/system/descriptor.hpp"
#include "kernels/system/sweeper.hpp"
#include "messages/files.hpp"

namespace warpwalk::system {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

// Its operations throw std::system_error.
class OpenFile {
 public:
  OpenFile(const fs::path& path, int flags) : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (!descriptor_.is_open()) throw_errno();
  }

  // A file in the folder that has no name, and so ends with this process. NFS and memory sticks have none.
  static std::optional<OpenFile> unnamed_in(const fs::path& folder) {
    try {
      return OpenFile(folder, O_WRONLY | O_TMPFILE);
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::operation_not_supported) throw;
      return std::nullopt;
    }
  }

  // False if the name is taken.
  [[nodiscard]] bool take_name(const fs::path& name) const {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_.number());
    if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
    if (errno != EEXIST) throw_errno();
    return false;
  }

  [[nodiscard]] std::string read_all() const {
    std::string contents;
    struct stat facts{};
    if (::fstat(descriptor_.number(), &facts) == 0) contents.reserve(static_cast<std::size_t>(facts.st_size));
    std::array<char, 65536> piece{};
    for (;;) {
      const ssize_t count = ::read(descriptor_.number(), piece.data(), piece.size());
      if (count == 0) return contents;
      if (count > 0) contents.append(piece.data(), static_cast<std::size_t>(count));
      if (count < 0 && errno != EINTR) throw_errno();
    }
  }

  void write_all(std::string_view contents) const {
    while (!contents.empty()) {
      const ssize_t count = ::write(descriptor_.number(), contents.data(), contents.size());
      if (count > 0) contents.remove_prefix(static_cast<std::size_t>(count));
      if (count < 0 && errno != EINTR) throw_errno();
    }
  }

  void write_in_place_of(const fs::file_status& old, std::string_view contents) const {
    // Memory sticks keep no permissions, so this may fail.
    if (fs::exists(old)) ::fchmod(descriptor_.number(), static_cast<mode_t>(old.permissions()));
    write_all(contents);
    // Or a power cut could lose the old contents as well as the new.
    if (fs::exists(old) && ::fsync(descriptor_.number()) != 0 && errno != EINVAL) throw_errno();
  }

 private:
  Descriptor descriptor_;
};

void replace_file(const fs::path& path, const fs::file_status& old, std::string_view contents) {
  // A rename would replace a link instead of its target, and would ignore a write-protected file.
  const fs::path target = fs::exists(old) ? fs::canonical(path) : fs::absolute(path);
  if (fs::exists(old) && ::access(target.c_str(), W_OK) != 0) throw_errno();

  const std::optional<OpenFile> unnamed = OpenFile::unnamed_in(target.parent_path());
  if (unnamed) {
    unnamed->write_in_place_of(old, contents);
    if (unnamed->take_name(target)) return;
  }

  // Only a rename replaces a file in one step, and it needs a name to start from.
  std::random_device random;
  const fs::path draft = target.parent_path() / fmt::format(".warpwalk-{:08x}{:08x}", random(), random());
  const Sweeper sweeper(draft);
  try {
    if (!unnamed || !unnamed->take_name(draft))
      OpenFile(draft, O_WRONLY | O_CREAT | O_EXCL).write_in_place_of(old, contents);
    fs::rename(draft, target);
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  try {
    return OpenFile(path, O_RDONLY).read_all();
  } catch (const std::system_error& error) {
    throw InputError(path.string(), 0, msg::cannot_read(error.code().message()));
  }
}

void write_file(const fs::path& path, std::string_view contents) {
  try {
    const fs::file_status old = fs::status(path);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
      OpenFile(path, O_WRONLY).write_all(contents);
    } else {
      replace_file(path, old, contents);
    }
  } catch (const std::system_error& error) {
    const bool no_folder = error.code() == std::errc::no_such_file_or_directory;
    throw InputError(
        path.string(), 0,
        no_folder ? msg::cannot_write(msg::folder_absent()) : msg::cannot_write(error.code().message()));
  }
}

}  // namespace warpwalk::system

#include "kernels/system/temporary_folder.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "kernels/base/error.hpp"
#include "kernels/system/locations.hpp"
#include "messages/files.hpp"

namespace warpwalk::system {
namespace {

std::filesystem::path new_folder(std::string_view prefix) {
  const std::filesystem::path parent = environment_variable("TMPDIR").value_or("/tmp");
  std::string name = (parent / fmt::format("{}XXXXXX", prefix)).string();
  if (mkdtemp(name.data()) == nullptr) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError(msg::no_temporary_folder(parent.string(), cause));
  }
  return std::filesystem::canonical(name);
}

}  // namespace

TemporaryFolder::TemporaryFolder(std::string_view prefix) : path_(new_folder(prefix)) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace warpwalk::system

#include <cstdlib>
#include <system_error>

#include "kernels/base/error.hpp"
#include "kernels/system/locations.hpp"
#include "messages/files.hpp"

namespace warpwalk::system {
namespace {

namespace fs = std::filesystem;

fs::path product_root() {
  for (fs::path folder = running_program().parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (is_present(folder / "kernels/catalog/block_dot.json")) return folder;
  }
  return WARPWALK_CHECKOUT;  // The build folder lies outside the checkout.
}

std::optional<fs::path> user_folder(const char* variable, const char* below_home) {
  // The XDG specification says to ignore a relative path.
  const auto chosen = environment_variable(variable);
  if (chosen && fs::path(*chosen).is_absolute()) return fs::path(*chosen) / "warpwalk";
  if (const auto home = environment_variable("HOME")) return fs::path(*home) / below_home / "warpwalk";
  return std::nullopt;
}

}  // namespace

bool is_present(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<fs::path> cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }
std::optional<fs::path> data_folder() { return user_folder("XDG_DATA_HOME", ".local/share"); }
std::optional<fs::path> config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }

fs::path product_path(const fs::path& relative) { return product_root() / relative; }

std::optional<fs::path> environment_folder() {
  for (const fs::path& folder :
       {running_program().parent_path() / "environment", fs::path(WARPWALK_ENVIRONMENT)}) {
    if (is_present(folder)) return folder;
  }
  return std::nullopt;
}

std::optional<fs::path> find_font(std::string_view file_name) {
  for (const std::optional<fs::path>& folder :
       {std::optional(product_path("assets")), environment_folder()}) {
    if (folder && is_present(*folder / "fonts" / file_name)) return *folder / "fonts" / file_name;
  }
  return std::nullopt;
}

fs::path running_program() { return fs::read_symlink("/proc/self/exe"); }

fs::path sibling_program(std::string_view name) {
  const fs::path folder = running_program().parent_path();
  // Test programs lie one folder below the product's.
  for (const fs::path& program : {folder / name, folder.parent_path() / name}) {
    std::error_code unreadable;
    if (fs::is_regular_file(program, unreadable)) return program;
  }
  throw InputError((folder / name).string(), 0, msg::product_part_missing());
}

}  // namespace warpwalk::system

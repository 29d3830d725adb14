#include "app/web/site_parts.hpp"

#include <unistd.h>

#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/system/spawn.hpp"
#include "messages/site.hpp"

namespace warpwalk::web {
namespace {

std::filesystem::path parts_folder() {
  if (const auto chosen = system::environment_variable("WARPWALK_SITE_PARTS")) return *chosen;
  const std::filesystem::path home = system::product_path({});
  const std::filesystem::path script = home / "app/web/build";
  if (!system::is_present(script)) {
    std::filesystem::path installed = home / "site";
    if (!system::is_present(installed)) throw InputError(msg::site_parts_not_installed());
    return installed;
  }
  system::Spawn build = system::command_in({}, {script.string()});
  build.descriptors = {{STDERR_FILENO, STDOUT_FILENO}};
  if (system::wait_status(system::spawn(build)) != 0)
    throw InputError(script.string(), 0, msg::site_parts_not_built());
  return home / "build/web/site";
}

}  // namespace

SiteFiles find_parts() {
  const std::filesystem::path folder = parts_folder();
  SiteFiles parts;
  std::error_code reported_below;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, reported_below)) {
    if (entry.is_regular_file()) parts[entry.path().lexically_relative(folder)] = system::read_file(entry);
  }
  for (const char* name : {"index.html", "service-worker.js"}) {
    if (!parts.contains(name)) throw InputError(folder.string(), 0, msg::not_site_parts(name));
  }
  return parts;
}

}  // namespace warpwalk::web

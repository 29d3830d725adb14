#include "app/web/site_folder.hpp"

#include <fmt/format.h>

#include <sstream>

#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/shapes.hpp"
#include "messages/files.hpp"
#include "messages/sessions.hpp"

namespace warpwalk::web {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view ledger_name = ".warpwalk-site";
constexpr std::string_view ledger_heading = "warpwalk site 1: the files that it wrote, and may replace";

// Paths, each with the hash of what was written there.
using Ledger = std::set<std::pair<std::string, std::string>>;

Ledger read_ledger(const fs::path& file) {
  if (!system::is_present(file)) return {};
  std::istringstream lines(system::read_file(file));
  if (std::string heading; !std::getline(lines, heading) || heading != ledger_heading)
    throw InputError(file.string(), 1, msg::site_list_damaged());
  Ledger ledger;
  for (std::string path, hash; lines >> path >> hash;) {
    if (!path.starts_with('/') && path.find("..") == std::string::npos) ledger.emplace(path, hash);
  }
  return ledger;
}

void write_ledger(const fs::path& file, const Ledger& ledger) {
  std::string text = fmt::format("{}\n", ledger_heading);
  for (const auto& [path, hash] : ledger) text += fmt::format("{} {}\n", path, hash);
  system::write_file(file, text);
}

// Empty for anything but a plain file.
std::string hash_at(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(fs::symlink_status(file, ignored)) ? timing::text_hash(system::read_file(file))
                                                                : "";
}

// The file, or a file where one of its folders belongs. Empty if there is neither.
fs::path occupant_of(const fs::path& folder, const fs::path& path) {
  std::error_code ignored;
  for (fs::path part = path; !part.empty(); part = part.parent_path()) {
    if (fs::exists(fs::symlink_status(folder / part, ignored)))
      return part != path && fs::is_directory(folder / part, ignored) ? fs::path() : folder / part;
  }
  return {};
}

void remove_with_empty_folders(const fs::path& folder, fs::path path) {
  std::error_code ignored;
  if (!fs::remove(folder / path, ignored))
    throw InputError((folder / path).string(), 0, msg::cannot_remove_site_file());
  for (path = path.parent_path(); !path.empty() && !fs::is_symlink(folder / path, ignored);
       path = path.parent_path())
    fs::remove(folder / path, ignored);
}

}  // namespace

void prepare_site_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError(folder.string(), 0, msg::cannot_make_folder(error.message()));
}

void write_site(const fs::path& folder, const SiteFiles& files) {
  const Ledger earlier = read_ledger(folder / ledger_name);
  Ledger wanted;
  std::vector<std::string> changed;
  for (const auto& [path, contents] : files) {
    const std::string hash = timing::text_hash(contents);
    const std::string found = hash_at(folder / path);
    wanted.emplace(path, hash);
    if (found == hash) continue;
    changed.push_back(path);
    if (const fs::path occupant = occupant_of(folder, path);
        !occupant.empty() && !earlier.contains({path, found})) {
      throw InputError(occupant.string(), 0, msg::in_the_way_of_site());
    }
  }
  // Both versions count as ours until the end, so that a build that is cut short can be run again.
  Ledger either = earlier;
  either.insert(wanted.begin(), wanted.end());
  prepare_site_folder(folder);
  write_ledger(folder / ledger_name, either);
  for (const std::string& path : changed) {
    prepare_site_folder((folder / path).parent_path());
    system::write_file(folder / path, files.at(path));
  }
  for (const auto& [path, hash] : earlier) {
    if (!files.contains(path) && hash_at(folder / path) == hash) remove_with_empty_folders(folder, path);
  }
  write_ledger(folder / ledger_name, wanted);
}

}  // namespace warpwalk::web

#include "app/web/site_places.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/web/packs/packed_files.hpp"
#include "kernels/system/locations.hpp"

namespace warpwalk::web {
namespace {

// The home folder, or a folder at the root. The way from one to another would spell out the user's name.
Files::Path region_of(const Files::Path& path) {
  Files::Path home = system::environment_variable("HOME").value_or("/");
  if (home.has_relative_path() && lies_in(path, home)) return home;
  const Files::Path folders = path.parent_path().relative_path();
  return folders.empty() ? "/" : "/" / *folders.begin();
}

}  // namespace

bool lies_in(const Files::Path& path, const Files::Path& folder) {
  return (path / "").string().starts_with((folder / "").string());
}

SitePlaces::SitePlaces(const Files::Path& input, const std::set<Files::Path>& used, const Files& files)
    : files_(files), product_(canonical(files.product({}))) {
  const auto add = [&](const Files::Path& path) {
    if (is_product(path)) return;
    const Root first{path.parent_path(),
                     roots_.empty() ? "/course" : fmt::format("/course-{}", roots_.size() + 1)};
    Files::Path& root = roots_.try_emplace(region_of(path), first).first->second.folder;
    while (!lies_in(path.parent_path(), root)) root = root.parent_path();
  };
  add(input);
  std::ranges::for_each(used, add);
}

Files::Path SitePlaces::in_product(const Files::Path& path) const {
  std::error_code absent;
  const Files::Path real = weakly_canonical(files_.absolute(path).parent_path(), absent) / path.filename();
  for (const char* folder : {"assets", "kernels", "lessons/course", "lessons/exercises"}) {
    if (lies_in(real, product_ / folder)) return real.lexically_relative(product_);
  }
  return {};
}

Files::Path SitePlaces::of(const Files::Path& path) const {
  if (is_product(path)) return packs::PackedFiles().product(in_product(path)).lexically_normal();
  const Files::Path whole = files_.absolute(path);
  const auto root = roots_.find(region_of(whole));
  if (root == roots_.end() || !lies_in(whole, root->second.folder)) return "/unused";
  return (root->second.place / whole.lexically_relative(root->second.folder)).lexically_normal();
}

}  // namespace warpwalk::web

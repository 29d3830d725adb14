// Where a site keeps each file of the disk. No place tells where the site was built, or by whom.
#pragma once

#include <map>
#include <set>

#include "kernels/base/files.hpp"

namespace warpwalk::web {

// The product's files keep their places in it. A lecturer's keep theirs relative to each other, under
// /course. Those that lie apart from `input`, such as one in /data and one in the home folder, go under
// /course-2.
class SitePlaces {
 public:
  // `used` are files and folders. All paths are absolute.
  SitePlaces(const Files::Path& input, const std::set<Files::Path>& used, const Files& files);

  // What the site does not use gets a place where nothing is.
  [[nodiscard]] Files::Path of(const Files::Path& path) const;
  [[nodiscard]] bool is_product(const Files::Path& path) const { return !in_product(path).empty(); }

 private:
  [[nodiscard]] Files::Path in_product(const Files::Path& path) const;

  struct Root {
    Files::Path folder;
    Files::Path place;
  };

  const Files& files_;
  Files::Path product_;
  std::map<Files::Path, Root> roots_;  // By region.
};

bool lies_in(const Files::Path& path, const Files::Path& folder);

}  // namespace warpwalk::web

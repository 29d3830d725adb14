// A course as a static site: the parts that every site has, and the course's files in packs. docs/site.md
// describes it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "kernels/launch/platform.hpp"

namespace warpwalk::web {

struct SiteOptions {
  bool runs_host_code = false;  // For a program's page that has no recording.
  bool with_solutions = true;
  bool with_notes = false;
  std::function<void(const std::string& stage)> on_stage = [](const std::string&) {};
};

// Contents, by path within the site.
using SiteFiles = std::map<std::string, std::string>;

struct Website {
  SiteFiles files;
  std::size_t pages = 0;
  std::size_t builds = 0;
  std::vector<Diagnostic> warnings;
};

// `input` is as for lesson::find_course; a lesson of a course is shipped alone. Throws InputError with the
// mistakes of every page that cannot be shown as it opens.
Website build_site(const std::string& input, SiteFiles parts, const launch::Platform& platform,
                   const SiteOptions& options);

}  // namespace warpwalk::web

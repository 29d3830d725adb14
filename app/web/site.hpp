// A course as static pages. docs/site.md describes them.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "app/session/page_runner.hpp"
#include "lessons/engine/lesson/course.hpp"

namespace warpwalk::web {

struct SiteOptions {
  session::PlayOptions play;
  bool with_solutions = true;
  bool with_notes = false;
  std::function<void(const lesson::Lesson&)> on_lesson = [](const lesson::Lesson&) {
  };  // As work on it begins.
};

// Contents, by path within the site.
using SiteFiles = std::map<std::string, std::string>;

struct Website {
  SiteFiles files;
  std::size_t pages = 0;
  std::vector<Diagnostic> left_out;  // The settings that a page could not be shown at.
};

// Of the chosen lesson alone, if there is one. Throws InputError with the mistakes of every page that
// cannot be shown as it opens.
Website build_site(const lesson::Course& course, session::Session& session, const SiteOptions& options);

}  // namespace warpwalk::web

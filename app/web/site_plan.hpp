// Which lessons a site holds, where they lie, and the document around every page.
#pragma once

#include "lessons/engine/lesson/course.hpp"

namespace warpwalk::web {

struct PlannedLesson {
  const lesson::Lesson* lesson = nullptr;
  std::string part;  // Its title.
  std::string name;  // Unique, and safe in an address.

  // From the site's root. Pages count from 0 here, and from 1 in the path.
  [[nodiscard]] std::string page_path(std::size_t page) const;
  [[nodiscard]] std::string heading() const;  // As HTML: "12. The reduction tree".
};

struct SitePlan {
  std::string title;
  std::vector<PlannedLesson> lessons;
  const lesson::Glossary* glossary = nullptr;
};

// The course must outlive it.
SitePlan plan_site(const lesson::Course& course);

// Letters, digits, - and _ alone.
std::string safe_name(std::string_view name);

// All but `root` are HTML.
struct Document {
  std::string title;
  std::string root;  // The way to the site's root: "" or "../../".
  std::string bar;   // For the middle of the top bar.
  std::string body;
};

std::string document_html(const SitePlan& plan, const Document& document);

}  // namespace warpwalk::web

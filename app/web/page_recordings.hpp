// A page, played at each of its recorded settings and orders.
#pragma once

#include "app/web/site.hpp"

namespace warpwalk::web {

struct PageRecordings {
  std::string opening_text;  // As HTML, for a browser that runs no script.
  std::string data;          // Elements for lesson_page.js to read.
  std::vector<Diagnostic> left_out;
};

// Throws InputError if the page has a mistake as it opens.
PageRecordings record_page(const lesson::LessonPage& page, const lesson::Glossary& glossary,
                           session::PageRunner& player, const diagrams::Fonts& fonts,
                           const SiteOptions& options);

}  // namespace warpwalk::web

// The site's pages about the whole course.
#pragma once

#include "app/web/site_plan.hpp"

namespace warpwalk::web {

std::string map_page(const SitePlan& plan);
std::string glossary_page(const SitePlan& plan);

// A link to each page of the lesson, on which progress.js marks those that are done.
std::string page_links(const PlannedLesson& planned, const std::string& root,
                       std::optional<std::size_t> current = std::nullopt);

}  // namespace warpwalk::web

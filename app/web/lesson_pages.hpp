// A lesson's page as an HTML file, with its listing, its versions or its exercise.
#pragma once

#include "app/web/page_recordings.hpp"
#include "app/web/site_plan.hpp"

namespace warpwalk::web {

// Adds an exercise's starter too. `planned` is one of the plan's lessons.
void add_lesson_page(SiteFiles& files, const SitePlan& plan, const PlannedLesson& planned, std::size_t number,
                     const PageRecordings& recordings, const SiteOptions& options);

}  // namespace warpwalk::web

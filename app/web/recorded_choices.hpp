// Which of a page's settings and orders the site records.
#pragma once

#include "lessons/engine/lesson/page_runs.hpp"

namespace warpwalk::web {

// Every combination of a few values of each slider, ends first, and of a few orders if the page shuffles.
// Each names every slider. The first is how the page opens.
std::vector<lesson::PageChoices> recorded_choices(const lesson::LessonPage& page);

}  // namespace warpwalk::web

// The builds that a page's sliders can ask for, worked out without running anything.
#pragma once

#include "kernels/compiler/compilation.hpp"
#include "lessons/engine/lesson/page_runs.hpp"

namespace warpwalk::web {

struct SliderBuild {
  lesson::PageChoices choices;  // Some that lead to it.
  compiler::CompileRequest request;
};

struct SliderBuilds {
  std::vector<SliderBuild> builds;  // All different. The page's own is the first.
  bool is_complete = true;
};

constexpr std::size_t most_builds_of_a_run = 128;

// For one of the page's runs, of a kernel. Throws InputError if its own build cannot be worked out.
SliderBuilds slider_builds(const lesson::LessonPage& page, const lesson::PageInput& showing,
                           const Files& files);

}  // namespace warpwalk::web

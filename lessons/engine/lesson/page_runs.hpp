// What has to be run, or read, for a page.
#pragma once

#include <memory>

#include "kernels/timing/results/result.hpp"
#include "lessons/engine/lesson/lesson.hpp"

namespace warpwalk::lesson {

// What the learner has changed on a page.
struct PageChoices {
  spec::NamedValues sliders;                  // Any that are left out stand at their defaults.
  std::optional<devices::Schedule> schedule;  // From Shuffle.
};

// The order that Shuffle gives after `last`, or at its first press. It is never the page's own.
devices::Schedule next_shuffle(const LessonPage& page, const std::optional<devices::Schedule>& last);

// "n = 8 and schedule reverse".
std::string choices_text(const PageChoices& choices);

// Of every parameter and derived value.
spec::NamedValues values_of(const PageInput& showing, const PageChoices& choices);

// What a page runs as it opens. It needs no GPU and runs no host code, so there is none for a program that
// has no recording.
std::optional<spec::Request> opening_request(const PageInput& showing, const PageChoices& choices);

// The run itself, where the page opens on a recording or on nothing. A kernel's asks for the GPU, and is to
// be tried at once: it fails without one. A program's must wait until the user asks.
std::optional<spec::Request> live_request(const PageInput& showing);

// What to estimate for a run. A page sets a size that can be drawn; where its launch file has one to time,
// only the sliders of a Speed or Code page change that.
spec::Request estimated_request(const LessonPage& page, const PageInput& showing, spec::Request run);

// Whether the page's view or its words need times.
bool needs_timing(const LessonPage& page);

// As shipped, CPU loops too. None if there are none for this input.
std::optional<results::Timing> recorded_timing(const PageInput& showing);

// The charts of a suite that the page shows or quotes.
std::vector<std::string> charts_of(const LessonPage& page);

// The sliders at their defaults, then at each combination of their ends.
std::vector<PageChoices> extreme_choices(const LessonPage& page);

// A page's runs, once they are there. Each may be null.
struct PageRuns {
  std::shared_ptr<const diagrams::LoadedRun> run;
  std::shared_ptr<const diagrams::LoadedRun> beside;
  std::shared_ptr<const results::Timing> timing;
  PageChoices choices;  // That they were run with.
};

}  // namespace warpwalk::lesson

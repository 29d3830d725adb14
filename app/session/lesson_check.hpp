// Plays every page of a lesson as learners will, to find its mistakes before they do.
#pragma once

#include "app/session/page_runner.hpp"
#include "app/session/session.hpp"
#include "lessons/engine/lesson/shown_page.hpp"

namespace warpwalk::session {

struct LessonCheck {
  std::size_t runs = 0;
  std::vector<Diagnostic> mistakes;
};

using PageVisitor =
    std::function<void(const lesson::LessonPage&, const lesson::PageRuns&, const lesson::ShownPage&)>;

// The sliders stand at their defaults and at their ends, and a page with Shuffle is shuffled. `visit` sees
// each page that plays.
LessonCheck check_lesson(const lesson::Lesson& lesson, const lesson::Glossary& glossary, Session& session,
                         PlayOptions options, const PageVisitor& visit = {});

}  // namespace warpwalk::session

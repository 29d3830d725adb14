// What a page shows of a course: its map, its glossary, and a lesson's page less its runs.
#pragma once

#include "app/session/learner_state.hpp"
#include "app/web/engine/state.hpp"

namespace warpwalk::engine {

// On the short route, only core lessons count.
Json map_json(const session::LearnerState& learner, bool is_core_only);
Json glossary_json(const lesson::Course& course);
// Where the page stands in its lesson, and its neighbours.
Json position_json(const session::LearnerState& learner, bool is_core_only);

Json words_json(const session::LearnerState& learner);
Json prediction_json(const session::LearnerState& learner);
Json exercise_json(const session::LearnerState& learner);
Json verdict_json(const session::LearnerState& learner);
Json table_json(const lesson::ShownPage& shown);
Json versions_json(const lesson::LessonPage& page);

}  // namespace warpwalk::engine

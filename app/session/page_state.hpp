// Shows a page's runs to the learner, or hides them while a prediction is open.
#pragma once

#include "app/session/learner_state.hpp"

namespace warpwalk::session {

// For the page that has just opened, or the map: no runs, no guess, and the sliders at their defaults.
void reset_page(LearnerState& learner);

// At the page's moment and in its view; after a prediction, at the answer's.
void show_page_runs(LearnerState& learner);

// After show_page_runs, it goes back a little and plays on to the answer.
void play_answer(LearnerState& learner);

// Gives the guess its judgement. Returns whether it is right.
bool judge_guess(LearnerState& learner);

// As the progress file keeps it: "3", "thread 0, thread 1", "x[4]", or the choice's words.
std::string guess_text(const LearnerState& learner);

}  // namespace warpwalk::session

// The words about a lesson's page that every front end shows alike.
#pragma once

#include <string>

#include "app/session/learner_state.hpp"

namespace warpwalk::session {

// Text with a mark that is not closed comes as it is.
lesson::Prose lenient_prose(const std::string& text, const lesson::Glossary& glossary);

// "sum.cu, n = 8": the values are those that tell the two runs apart.
std::string half_title(const LearnerState& learner, bool second, const diagrams::LoadedRun& run);
std::string order_text(const LearnerState& learner);

// Where a run waits while its prediction is open. Line 0 if that is at no line.
Place paused_place(const LearnerState& learner, bool second);
// "Right: 3", once it has been judged.
std::string judgement_heading(const lesson::AskedPrediction& prediction, const PredictionState& predicting);

struct GradingOutcome {
  std::string title;
  std::string text;  // May be empty.
};

GradingOutcome grading_outcome(const exercise::Exercise& exercise, const Attempt& attempt);
std::string reason_heading(const exercise::Reason& reason);
// Less its fix, if that would give the exercise away.
std::string message_to_show(const exercise::Reason& reason, const Workspace& workspace);

}  // namespace warpwalk::session

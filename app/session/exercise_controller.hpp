// Looks after the learner's attempt at an exercise: its text, its hints and its grading. It lasts as long as
// the exercise's page is open.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "app/session/job_slot.hpp"
#include "app/session/learner_state.hpp"
#include "lessons/engine/progress/progress_store.hpp"

namespace warpwalk::session {

class ExerciseController;

// A copy of the answer for an editor of the learner's own.
class AnswerCopy {
 public:
  AnswerCopy() = default;
  AnswerCopy(const AnswerCopy&) = delete;
  AnswerCopy& operator=(const AnswerCopy&) = delete;
  virtual ~AnswerCopy() = default;

  virtual void create() = 0;
  virtual void update() = 0;  // The answer has changed.
  // Takes in a text that was saved there. Returns whether it was new.
  virtual bool collect() = 0;
};

using AnswerCopyMaker = std::function<std::unique_ptr<AnswerCopy>(LearnerState&, ExerciseController&)>;

class ExerciseController {
 public:
  // Throws InputError if the starter cannot be read.
  ExerciseController(LearnerState& learner, progress::ProgressStore& store, JobSlot& grader,
                     const Files& files, const AnswerCopyMaker& make_copy);
  ExerciseController(const ExerciseController&) = delete;
  ExerciseController& operator=(const ExerciseController&) = delete;
  ~ExerciseController();

  void apply(const CourseCommands& commands);
  void collect();
  void keep_text();
  // Stores a text that is about to be replaced, so that the learner can go back to it.
  void keep_aside(const std::string& text);

 private:
  void change(std::function<void(progress::PageRecord&)> change);
  [[nodiscard]] progress::PageRecord record_now() const;
  void swap_texts();
  void grade();
  void accept(const LoadedReply& reply);

  LearnerState& learner_;
  progress::ProgressStore& store_;
  JobSlot& grader_;
  const exercise::Exercise& exercise_;
  progress::PageKey key_;
  std::string starter_;
  Attempt& attempt_;
  std::unique_ptr<AnswerCopy> copy_;  // May be null.
};

}  // namespace warpwalk::session

// Looks after a LearnerState: reads its course, opens its pages, judges its predictions and keeps its
// progress.
#pragma once

#include "app/session/estimate_controller.hpp"
#include "app/session/exercise_controller.hpp"
#include "app/session/page_runner.hpp"

namespace warpwalk::session {

class CourseController {
 public:
  // Keeps references to `learner` and `front_end`. With no `make_copy`, answers stay in the front end's own
  // editor.
  CourseController(LearnerState& learner, const FrontEnd& front_end, devices::DeviceChoice device,
                   std::unique_ptr<progress::ProgressStorage> storage, AnswerCopyMaker make_copy = {});

  // `page` counts from 1. With 0, a lesson opens where it was left and a course on its map.
  void open(const std::string& input, std::size_t page = 0);
  void go(std::optional<progress::PagePlace> place);

  void collect();
  // Returns whether the learner's state changed.
  bool apply(const CourseCommands& commands);
  bool may_close();
  void change_progress(progress::ProgressStore::Change change) { store_.change(std::move(change)); }

  // The open page's run, for the workspace.
  [[nodiscard]] std::optional<spec::Request> page_request() const { return runner_.own_request(); }

 private:
  void read_course();
  void open_page();
  bool apply_choices(const CourseCommands& commands);
  void accept_runs();
  void accept_timing();
  void start_estimates();
  void estimate_answer();
  void settle(bool gives_up, bool reveals);

  LearnerState& learner_;
  const Files& files_;
  AnswerCopyMaker make_copy_;
  std::string input_;
  std::optional<progress::PageKey> last_page_;  // To come back to once a lesson can be read again.
  progress::ProgressStore store_;
  PageRunner runner_;
  std::array<EstimateController, 2> estimators_;  // Of the first run and the second.
  JobSlot grader_;
  std::optional<ExerciseController> exercise_;
};

}  // namespace warpwalk::session

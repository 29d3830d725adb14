// The course in a page: its commands become the controller's, and the learner's state the page's.
#pragma once

#include "app/session/course_controller.hpp"
#include "app/session/lockstep.hpp"
#include "app/web/engine/browser_storage.hpp"
#include "app/web/engine/run_panel.hpp"

namespace warpwalk::engine {

class CourseScreen {
 public:
  // Throws InputError if the site's course cannot be read.
  CourseScreen(JobList& jobs, StoredProgress& stored);

  // Throws InputError for a page that the course lacks.
  void apply(const Json& command);
  void collect() { controller_.collect(); }
  void close_page() { controller_.go(std::nullopt); }
  // Another tab has changed the stored progress.
  void read_progress();

  void show(State& state, const Display& display);

  // The open page's kernel, for the playground.
  [[nodiscard]] std::optional<spec::Request> page_request() const { return controller_.page_request(); }

 private:
  void go(const Json& command);
  void type(const Json& command);
  void apply_to_progress(const std::string& action, const Json& command);
  void apply_to_prediction(const std::string& action, const Json& command);
  void show_page(State& state, const Display& display);
  void show_exercise(State& state, const Display& display);
  void show_board(State& state, const Display& display);
  void show_paused_source(State& state);
  void show_runs(State& state, const Display& display);
  void keep_together();
  [[nodiscard]] const char* stage() const;
  [[nodiscard]] std::size_t leader() const {
    return learner_.ui.compared && lockstep_.second_leads() ? 1 : 0;
  }
  session::Workspace& workspace(std::size_t side) {
    return side == 0 ? learner_.ui.main : *learner_.ui.compared;
  }

  JobList& jobs_;
  session::LearnerState learner_;
  session::CourseController controller_;
  session::Lockstep lockstep_;
  std::uint64_t placing_ = 0;
  std::array<RunPanel, 2> panels_{RunPanel("0"), RunPanel("1")};
  std::vector<diagrams::Hit> targets_;  // Of the board.
  std::string typed_answer_;            // What the page's editor holds.
  Json answer_;                         // What it was last told to hold.
  std::uint64_t answer_visit_ = 0;
  bool shows_glossary_ = false;
  bool is_core_only_ = false;
};

}  // namespace warpwalk::engine

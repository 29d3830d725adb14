// Carries out the commands for one open kernel, and puts what comes back in its Workspace. No call waits for
// a compiler, a device or a replay.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/session/estimate_controller.hpp"
#include "app/session/fix_controller.hpp"
#include "app/session/job_slot.hpp"
#include "app/session/workspace.hpp"

namespace warpwalk::session {

// A front end's editor, as far as runs are concerned.
class Editor {
 public:
  Editor() = default;
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  virtual ~Editor() = default;

  virtual void open(const std::string& input) = 0;
  // Puts in the edited text and launch. Not when a slider moves, since the text may be half typed.
  virtual void prepare(spec::Request& request) = 0;
  // What came of running `request`.
  virtual void accept(const spec::Request& request, const JobResult& result) = 0;
  // Whether the edits came from a draft, and the user has not asked to run them since.
  [[nodiscard]] virtual bool holds_unasked_draft() const = 0;
  // Each returns whether to prepare the request and run it again.
  virtual bool apply(const editing::EditCommands& commands) = 0;
  virtual bool collect() = 0;
};

// What an input that is chosen later takes over from the first.
spec::Request request_for_other_input(const spec::Request& first, const std::string& input);

class WorkspaceController {
 public:
  // Starts on the opening's request at once.
  WorkspaceController(Workspace& workspace, Editor& editor, const FrontEnd& front_end,
                      const StartOptions& opening);

  // Returns whether the workspace changed.
  bool apply(const Commands& asked);
  void collect();

 private:
  void open(std::size_t entry);
  void open_file(const std::string& path);
  void submit();
  bool apply_to_orders(const Commands& commands);
  void stop_search();
  void stop_or_cancel();
  void show_progress();
  void cancel();
  void drop_timing(std::string note);
  void accept(const LoadedReply& reply);
  void show_run(const diagrams::LoadedRun& run, const spec::Request& request);

  Workspace& workspace_;
  Editor& editor_;
  const Files& files_;
  std::vector<spec::Request> requests_;  // For each entry of the picker, with the sliders as they were left.
  std::vector<spec::Description> descriptions_;
  std::optional<ViewKind> first_view_;
  std::uint32_t first_step_ = 0;
  bool view_chosen_ = false;
  bool timing_asked_ = false;
  bool stopping_ = false;
  std::optional<std::size_t> order_;  // Of the other orders, the one that is wanted.
  bool orders_stale_ = false;         // They are of the picture, and a different run is on its way.
  // One for each task, so that none holds up a slider.
  JobSlot tracer_;
  JobSlot timer_;
  JobSlot searcher_;
  FixController fixer_;
  EstimateController estimator_;
};

}  // namespace warpwalk::session

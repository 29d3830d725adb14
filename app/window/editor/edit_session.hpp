// Joins the editor to the runs: carries out its commands, puts its text and launch in each request, takes the
// compiler's remarks back, and says when a file that was saved elsewhere calls for a new run.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/session/workspace_controller.hpp"
#include "app/window/editor/file_watcher.hpp"
#include "app/window/editor/source_document.hpp"
#include "kernels/system/locations.hpp"

namespace warpwalk::editor {

class EditSession final : public session::Editor {
 public:
  // `wake` is called, from another thread, when there is something to collect.
  EditSession(editing::EditState& state, std::function<void()> wake,
              std::optional<std::filesystem::path> data = system::data_folder());
  ~EditSession() override { document_.keep_draft(); }

  void open(const std::string& input) override;
  void prepare(spec::Request& request) override;
  void accept(const spec::Request& request, const session::JobResult& result) override;
  [[nodiscard]] bool holds_unasked_draft() const override { return unasked_draft_ && state_.edited(); }
  bool apply(const editing::EditCommands& commands) override;
  bool collect() override;
  bool may_close(Closing what) { return document_.may_close(what); }

 private:
  bool read_files();
  void watch();
  void update_form(const spec::Outline& outline, const std::vector<Diagnostic>& errors,
                   const std::optional<editing::ProgramChoice>& program);

  editing::EditState& state_;
  SourceDocument document_;
  std::filesystem::path input_;  // For a catalog kernel, its launch file.
  std::filesystem::path source_;
  std::vector<std::string> headers_;
  std::optional<spec::LaunchSpec> launch_;
  std::optional<std::vector<std::string>> program_arguments_;
  bool form_waits_ = false;
  bool unasked_draft_ = false;
  FileWatcher watcher_;
};

}  // namespace warpwalk::editor

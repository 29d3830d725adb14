#include "app/window/editor/edit_session.hpp"

#include "kernels/base/language.hpp"
#include "kernels/base/words.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/launch/spec/launch_file.hpp"
#include "kernels/system/disk.hpp"

namespace warpwalk::editor {
namespace {

namespace fs = std::filesystem;

// Empty for a trace. `otherwise` if the launch file cannot be read, which the run reports.
fs::path source_of(const fs::path& input, const fs::path& otherwise) {
  const std::string extension = words::lower_case(input.extension().string());
  if (is_kernel_file(input) || extension == ".cuh") return input;
  try {
    return extension == ".json" ? spec::read_launch_file(input, system::disk()).source : fs::path();
  } catch (const InputError&) {
    return otherwise;
  }
}

}  // namespace

EditSession::EditSession(editing::EditState& state, std::function<void()> wake, std::optional<fs::path> data)
    : state_(state), document_(state, std::move(data)), watcher_(std::move(wake)) {}

void EditSession::open(const std::string& input) {
  input_ = catalog::catalog_launch_file(input, system::disk()).value_or(input);
  source_ = source_of(input_, {});
  headers_.clear();
  launch_.reset();
  program_arguments_.reset();
  form_waits_ = false;
  watcher_.take_saved();
  watch();
  document_.open(source_);
  unasked_draft_ = state_.edited();
}

bool EditSession::read_files() {
  source_ = source_of(input_, source_);
  const bool is_new = source_ != state_.source;
  if (is_new) document_.open(source_);
  watch();
  return document_.reload() || is_new;
}

void EditSession::watch() {
  std::vector<fs::path> files(headers_.begin(), headers_.end());
  files.push_back(input_);
  if (!source_.empty()) files.push_back(source_);
  if (!watcher_.watch(files) && state_.message.empty())
    state_.message =
        "This system has no file watches left, so a file saved elsewhere is read at the next run.";
}

void EditSession::prepare(spec::Request& request) {
  read_files();
  request.source_text = state_.edited() ? std::optional(state_.buffer.text()) : std::nullopt;
  if (launch_) request.launch = *launch_;
  if (program_arguments_) request.program_arguments = *program_arguments_;
}

void EditSession::accept(const spec::Request& request, const session::JobResult& result) {
  const spec::Outline& outline = result.input.outline;
  const std::vector<Diagnostic>& errors = result.errors;
  headers_ = outline.headers;
  headers_.insert(headers_.end(), request.more_sources.begin(), request.more_sources.end());
  watch();
  state_.compiled_text = request.source_text.value_or(state_.file_text);
  state_.notes.clear();
  const bool is_in_catalog = catalog::catalog_launch_file(request.input, system::disk()).has_value();
  const fs::path name = is_in_catalog ? source_.filename() : source_.lexically_normal();
  for (const auto* remarks : {&errors, &result.remarks.warnings}) {
    for (const Diagnostic& remark : *remarks) {
      if (remark.line <= 0 || fs::path(remark.file).lexically_normal() != name) continue;
      state_.notes.push_back({static_cast<std::size_t>(remark.line - 1), remarks == &errors,
                              remark.message.text({FrontEndKind::window})});
    }
  }
  std::optional<editing::ProgramChoice> program;
  if (result.input.has_main) program = {result.input.is_whole, request.program_arguments};
  update_form(outline, errors, program);
}

void EditSession::update_form(const spec::Outline& outline, const std::vector<Diagnostic>& errors,
                              const std::optional<editing::ProgramChoice>& program) {
  if (state_.form_open && !form_waits_) return;  // The user is typing there.
  form_waits_ = false;
  const bool whole = program && program->whole;
  // A form that is there already outlasts a compiler's error.
  if (!outline.kernels.empty() || (program && (whole || state_.form.fields.empty()))) {
    state_.form = editing::LaunchForm(outline, program);
    if (whole || !outline.kernels.empty()) launch_ = whole ? spec::LaunchSpec{} : outline.launch;
  }
  const std::optional<std::size_t> wrong = state_.form.blame(errors);
  state_.form_open = wrong.has_value();
  state_.form_field = wrong.value_or(0);
  if (wrong) state_.form.fields[*wrong].value.select_all();
}

bool EditSession::apply(const editing::EditCommands& commands) {
  bool run = false;
  for (const editing::EditAction action : commands.actions) {
    run |= action != editing::EditAction::keep_draft;
    if (action == editing::EditAction::run || action == editing::EditAction::launch ||
        action == editing::EditAction::save)
      unasked_draft_ = false;
    if (action == editing::EditAction::other_draft) unasked_draft_ = true;
    switch (action) {
      case editing::EditAction::keep_draft:
      case editing::EditAction::run: break;
      case editing::EditAction::launch:
        launch_ = state_.form.flags();
        if (state_.form.is_program()) program_arguments_ = state_.form.program_arguments();
        form_waits_ = true;
        // It has no field to blame, and would stand in the way of stopping a long run.
        if (state_.form.is_whole()) state_.form_open = false;
        break;
      case editing::EditAction::save: document_.save(); break;
      case editing::EditAction::reset: document_.reset(); break;
      case editing::EditAction::keep_mine: document_.keep_mine(); break;
      case editing::EditAction::take_file: document_.take_file(); break;
      case editing::EditAction::other_draft: document_.show_other_draft(); break;
    }
    document_.keep_draft();
  }
  return run;
}

bool EditSession::collect() {
  std::set<fs::path> saved = watcher_.take_saved();
  if (saved.empty()) return false;
  // The source counts only if its text is new: this window's own Save is heard too.
  saved.erase(source_);
  return read_files() || !saved.empty();
}

}  // namespace warpwalk::editor

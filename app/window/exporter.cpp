#include "app/window/exporter.hpp"

#include <fmt/format.h>

#include <utility>

#include "kernels/system/locations.hpp"
#include "messages/window.hpp"
#include "visualizer/export/export.hpp"

namespace warpwalk::window {
namespace {

namespace fs = std::filesystem;
using Stage = session::ExportProgress::Stage;

fs::path full_path(const std::string& typed) {
  if (typed.empty()) throw InputError(msg::no_export_name());
  const std::optional<std::string> home = system::environment_variable("HOME");
  return fs::absolute(home && typed.starts_with("~/") ? *home + typed.substr(1) : typed);
}

exports::ExportRequest request_for(const session::UiState& ui, exports::ExportFormat format) {
  const session::Player& player = ui.main.player;
  // An animation that ended at the first step would not move.
  const bool whole_run = format == exports::ExportFormat::gif && player.step() == 0;
  exports::ExportRequest request{.view = player.view,
                                 .step = whole_run ? player.last_step() : player.step(),
                                 .selection = player.selection(),
                                 .theme = ui.preferences.dark ? diagrams::dark_theme() : diagrams::Theme{},
                                 .estimates = ui.main.estimates};
  if (ui.compared && ui.compared->player.run()) {
    const session::Player& second = ui.compared->player;
    request.beside = {second.run(), second.step(), second.selection(), nullptr, ui.compared->estimates};
  }
  return request;
}

session::ExportProgress save(const diagrams::LoadedRun& run, const exports::ExportRequest& request,
                             const fs::path& file) {
  try {
    const exports::ExportOutcome outcome = export_run(run, request, file);
    if (!outcome.written) return {Stage::idle, "Stopped. Nothing was written."};
    return {Stage::saved, fmt::format("Saved {}\n{}", file.string(), outcome.notice)};
  } catch (const std::exception& error) {
    return {Stage::failed, error.what()};
  }
}

}  // namespace

session::ExportProgress Exporter::start(const session::ExportCommand& order) {
  const std::shared_ptr<const diagrams::LoadedRun> run = ui_.main.player.run();
  if (!run) throw InputError(msg::no_run_to_export());
  const fs::path file = full_path(order.path);
  exports::ExportRequest request = request_for(ui_, exports::export_format(file));
  if (!order.replace && fs::exists(fs::symlink_status(file)))
    return {Stage::file_exists, file.string() + " exists already. Change the name, or replace it."};

  thread_ = std::jthread([this, run, file, request = std::move(request), timing = ui_.main.timing,
                          second_timing = ui_.compared ? ui_.compared->timing
                                                       : std::nullopt](const std::stop_token& stop) mutable {
    request.timing = timing ? &*timing : nullptr;
    if (request.beside && second_timing) request.beside->timing = &*second_timing;
    request.abandoned = [&stop] { return stop.stop_requested(); };
    session::ExportProgress result = save(*run, request, file);
    const std::scoped_lock lock(mutex_);
    result_ = std::move(result);
    wake_();
  });
  return {Stage::busy, "Drawing…"};
}

bool Exporter::apply(const session::UiCommands& commands) {
  const bool starts = commands.export_to && ui_.exporting.stage != Stage::busy;
  try {
    if (starts) ui_.exporting = start(*commands.export_to);
  } catch (const std::exception& error) {
    ui_.exporting = {Stage::failed, error.what()};
  }
  if (commands.cancel_export) thread_.request_stop();
  return starts;
}

void Exporter::collect() {
  const std::scoped_lock lock(mutex_);
  if (auto result = std::exchange(result_, std::nullopt)) ui_.exporting = std::move(*result);
}

}  // namespace warpwalk::window

// Saves a view of a run as a file. Needs no display, and may be called on any thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "visualizer/diagrams/views.hpp"

namespace warpwalk::exports {

using diagrams::Drawing;
using diagrams::Size;

enum class ExportFormat : std::uint8_t { svg, png, gif, html };

// By the extension. Throws InputError for any other.
ExportFormat export_format(const std::filesystem::path& file);

// Throws InputError for a size that is too small or too large.
void check_export_size(Size size);

// A second run, for the right half of a picture.
struct ExportBeside {
  std::shared_ptr<const diagrams::LoadedRun> run;
  std::uint32_t step = 0;
  diagrams::Selection selection;
  const results::Timing* timing = nullptr;
  diagrams::Estimates estimates;
};

struct ExportRequest {
  ViewKind view = ViewKind::threads;
  // The step that a picture shows, a GIF ends at, or a page opens at. By default the last, but the first for
  // a page.
  std::optional<std::uint32_t> step;
  diagrams::Selection selection;
  diagrams::Theme theme;
  std::optional<Size> size;                 // In pixels. By default one that suits the format.
  const results::Timing* timing = nullptr;  // Null if there is none.
  diagrams::Estimates estimates;
  std::optional<ExportBeside> beside;  // An animation or a page leaves it out.
  std::function<bool()> abandoned = [] { return false; };
};

struct ExportOutcome {
  bool written = false;  // False if it was abandoned.
  std::string notice;    // A sentence on the steps that were left out, if any were.
};

// Replaces the file in one step. If it is abandoned or throws InputError, the file stays as it was.
ExportOutcome export_run(const diagrams::LoadedRun& run, const ExportRequest& request,
                         const std::filesystem::path& file);

}  // namespace warpwalk::exports

#include "visualizer/export/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "kernels/base/error.hpp"
#include "kernels/base/files.hpp"
#include "visualizer/export/raster.hpp"
#include "visualizer/export/slides.hpp"
#include "visualizer/export/svg.hpp"

namespace warpwalk {

void check_export_size(Size size) {
  constexpr Size least{320, 180};
  constexpr Size greatest{7680, 4320};
  if (size.width >= least.width && size.height >= least.height && size.width <= greatest.width &&
      size.height <= greatest.height)
    return;
  throw InputError(fmt::format("a picture's size must be from {}x{} to {}x{}", least.width, least.height,
                               greatest.width, greatest.height));
}

ExportFormat export_format(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  if (extension == ".svg") return ExportFormat::svg;
  if (extension == ".png") return ExportFormat::png;
  throw InputError(file.string(), 0, "the name must end in .svg or .png");
}

ExportOutcome export_run(const LoadedRun& run, const ExportRequest& request,
                         const std::filesystem::path& file) {
  const ExportFormat format = export_format(file);
  const Size size = request.size.value_or(Size{1280, 720});
  check_export_size(size);
  const auto step = request.step.value_or(run.replay.steps().size() - 1);
  const Slides slides(run, request);
  const Drawing slide = slides.slide(step, layout_size(size));
  const std::string contents = format == ExportFormat::svg
                                   ? svg_file(slide, slides.style().fonts, size, slides.title())
                                   : png_file(Rasteriser(slides.style().fonts).paint(slide, size));
  if (request.abandoned()) return {};
  write_file(file, contents);
  return {true};
}

}  // namespace warpwalk

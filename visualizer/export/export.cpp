#include "visualizer/export/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "kernels/base/error.hpp"
#include "kernels/base/files.hpp"
#include "visualizer/export/animation.hpp"
#include "visualizer/export/page.hpp"
#include "visualizer/export/raster.hpp"
#include "visualizer/export/slides.hpp"
#include "visualizer/export/svg.hpp"

namespace warpwalk {
namespace {

constexpr Size picture_size{1280, 720};
constexpr Size page_frame{780, 460};

Exported contents_for(const LoadedRun& run, const ExportRequest& request, ExportFormat format) {
  const Slides slides(run, request);
  if (format == ExportFormat::html)
    return page_file(slides, request.step.value_or(0),
                     request.size ? layout_size(*request.size) : page_frame);
  const Size size = request.size.value_or(picture_size);
  const std::uint32_t step = request.step.value_or(run.replay.steps().size() - 1);
  if (format == ExportFormat::gif) return animation_file(slides, step, size);
  const Drawing slide = slides.slide(step, layout_size(size));
  if (format == ExportFormat::svg) return {svg_file(slide, slides.style().fonts, size, slides.title())};
  return {png_file(Rasteriser(slides.style().fonts).paint(slide, size))};
}

}  // namespace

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
  if (extension == ".gif") return ExportFormat::gif;
  if (extension == ".html" || extension == ".htm") return ExportFormat::html;
  throw InputError(file.string(), 0, "the name must end in .svg, .png, .gif or .html");
}

ExportOutcome export_run(const LoadedRun& run, const ExportRequest& request,
                         const std::filesystem::path& file) {
  const ExportFormat format = export_format(file);
  if (request.size) check_export_size(*request.size);
  const Exported exported = contents_for(run, request, format);
  if (request.abandoned()) return {};
  write_file(file, exported.contents);
  return {true, exported.notice};
}

}  // namespace warpwalk

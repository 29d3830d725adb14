#include "visualizer/export/export.hpp"

#include <fmt/format.h>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/system/files.hpp"
#include "messages/files.hpp"
#include "visualizer/diagrams/svg.hpp"
#include "visualizer/export/raster.hpp"
#include "visualizer/export/slides.hpp"

namespace warpwalk::exports {
namespace {

constexpr Size picture_size{1280, 720};
constexpr Size pair_size{1440, 810};
constexpr Size page_frame{780, 460};

Drawing pair_of(Slides& slides, const ExportRequest& request, std::uint32_t step, Size size) {
  const Size half = layout_size({size.width / 2, size.height});
  const ExportBeside& beside = request.beside.value();
  const ExportRequest second{request.view, beside.step,   beside.selection, request.theme,
                             size,         beside.timing, beside.estimates};
  Slides others(*beside.run, second);
  slides.compare_with(others, beside.step);
  others.compare_with(slides, step);
  return side_by_side(slides.slide(step, half), others.slide(beside.step, half), request.theme);
}

Exported contents_for(const diagrams::LoadedRun& run, const ExportRequest& request, ExportFormat format) {
  Slides slides(run, request);
  if (format == ExportFormat::html)
    return page_file(slides, request.step.value_or(0),
                     request.size ? layout_size(*request.size) : slides.page_frame(page_frame));
  const std::uint32_t step = request.step.value_or(run.last_step());
  if (format == ExportFormat::gif) return animation_file(slides, step, request.size.value_or(picture_size));
  const Size size = request.size.value_or(request.beside ? pair_size : picture_size);
  const Drawing slide =
      request.beside ? pair_of(slides, request, step, size) : slides.slide(step, layout_size(size));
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
  const auto text = [](const auto& limit) { return fmt::format("{}x{}", limit.width, limit.height); };
  throw InputError(msg::picture_size_limits(text(least), text(greatest)));
}

ExportFormat export_format(const std::filesystem::path& file) {
  const std::string extension = words::lower_case(file.extension().string());
  if (extension == ".svg") return ExportFormat::svg;
  if (extension == ".png") return ExportFormat::png;
  if (extension == ".gif") return ExportFormat::gif;
  if (extension == ".html" || extension == ".htm") return ExportFormat::html;
  throw InputError(file.string(), 0, msg::unknown_picture_format());
}

ExportOutcome export_run(const diagrams::LoadedRun& run, const ExportRequest& request,
                         const std::filesystem::path& file) {
  const ExportFormat format = export_format(file);
  if (request.size) check_export_size(*request.size);
  const Exported exported = contents_for(run, request, format);
  if (request.abandoned()) return {};
  system::write_file(file, exported.contents);
  return {true, exported.notice};
}

}  // namespace warpwalk::exports

#include "visualizer/export/slides.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/xml.hpp"
#include "visualizer/export/page_parts.hpp"
#include "visualizer/export/shape_pool.hpp"
#include "visualizer/export/step_choice.hpp"

namespace warpwalk::embedded {
extern const char* const page_style;
extern const char* const page_script;
}  // namespace warpwalk::embedded

namespace warpwalk::exports {
namespace {

constexpr std::uint32_t most_page_steps = 400;
constexpr std::uint32_t fewest_steps = 12;
constexpr std::size_t most_step_bytes = 4 << 20;
constexpr Size phone_frame{diagrams::least_frame.width, 420};

struct StepWriter {
  const Slides& slides;
  Size frame;
  ShapePool pool{slides.style()};
  std::string steps;
  std::set<std::uint32_t> files;

  void add(std::uint32_t step, const std::string& gap) {
    const auto picture = [&](Size size) { return pool.add(slides.diagram(step, size)); };
    const std::string wide = picture(frame);
    const Place place = place_in_focus(slides.run().replay, step, slides.selection(step));
    files.insert(place.file);
    steps += fmt::format(
        R"(<section class="step" hidden data-number="{}" data-line="{}" data-wide="{}" data-narrow="{}" )"
        "data-label=\"{}{}\">{}</section>\n",
        step + 1, place_key(place), wide, picture(slides.page_frame(phone_frame)), slides.position(step),
        gap.empty() ? "" : ", " + gap, narration(slides, step));
  }

  [[nodiscard]] std::size_t size() const { return pool.words().size() + pool.shapes().size() + steps.size(); }
};

constexpr std::string_view page_markup = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; font-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ {colours}}}
{style}{fonts}</style>
</head>
<body data-opening="{opening}">
<header><h1>{title}</h1><span>{device}</span></header>
<noscript>Stepping through this run needs JavaScript.</noscript>
<main>
<div class="card">
<div id="diagram" class="diagram"></div>
<div id="narration" class="narration" aria-live="polite">
{steps}</div>
<small>This is one legal order. A GPU may run the threads in another. {notice}</small>
</div>
<div id="side">
{sources}
{findings}
{output}
</div>
</main>
<nav class="transport" aria-label="Steps">
<button id="first">First</button><button id="back">Back</button><button id="play">Play</button>
<button id="next">Step</button><button id="last">Last</button>
<input id="slider" type="range" aria-label="Position"><output id="position"></output>
</nav>
<script id="words" type="text/plain">{words}</script>
<script id="shapes" type="text/plain">{shapes}</script>
<script>
{script}</script>
</body>
</html>
)html";

}  // namespace

Exported page_file(const Slides& slides, std::uint32_t opening_step, Size frame) {
  const diagrams::LoadedRun& run = slides.run();
  const std::uint32_t count = run.last_step() + 1;
  for (std::uint32_t most = std::min(most_page_steps, count);;) {
    const std::vector<std::uint32_t> steps = choose_steps(run, {count, most, most / 4, opening_step});
    StepWriter writer{slides, frame};
    std::uint32_t done = 0;
    for (; done < steps.size() && (writer.size() < most_step_bytes || most <= fewest_steps); ++done) {
      if (slides.abandoned()) return {};
      writer.add(steps[done], gap_before(steps, done));
    }
    if (done < steps.size()) {
      most = std::max(done * 3 / 4, fewest_steps);
      continue;
    }
    const std::string notice = left_out_notice(steps);
    std::string page = fmt::format(
        page_markup, fmt::arg("title", xml_escaped(slides.title())),
        fmt::arg("colours", colour_variables(slides.style().theme)), fmt::arg("style", embedded::page_style),
        fmt::arg("fonts", font_faces(slides.style().fonts)), fmt::arg("opening", opening_step + 1),
        fmt::arg("device", xml_escaped(slides.device_text())), fmt::arg("steps", writer.steps),
        fmt::arg("notice", notice), fmt::arg("sources", source_cards(run.replay.trace(), writer.files)),
        fmt::arg("findings", findings_card(run, steps)), fmt::arg("output", output_card(run)),
        fmt::arg("words", writer.pool.words()), fmt::arg("shapes", writer.pool.shapes()),
        fmt::arg("script", embedded::page_script));
    return {std::move(page), notice};
  }
}

}  // namespace warpwalk::exports

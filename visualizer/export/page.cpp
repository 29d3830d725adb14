#include "visualizer/export/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "kernels/base/xml.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/diagrams/overlays.hpp"
#include "visualizer/diagrams/source_tokens.hpp"
#include "visualizer/export/step_choice.hpp"
#include "visualizer/export/svg.hpp"
#include "visualizer/replay/host_caption.hpp"
#include "visualizer/replay/host_names.hpp"

namespace warpwalk {
namespace embedded {
extern const char* const page_style;
extern const char* const page_script;
}  // namespace embedded

namespace {

constexpr std::uint32_t most_steps = 400;
constexpr std::uint32_t fewest_steps = 12;
constexpr std::size_t most_step_bytes = 4 << 20;
constexpr std::size_t most_findings = 50;
constexpr std::size_t most_output_bytes = 1 << 16;
constexpr Size phone_frame{least_frame.width, 420};

std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(bytes.size() - at, 3);
    std::uint32_t group = 0;
    for (std::size_t k = 0; k < count; ++k) group |= std::uint32_t{bytes[at + k]} << (16 - (8 * k));
    for (std::size_t k = 0; k < 4; ++k) text += k <= count ? digits[(group >> (18 - (6 * k))) & 63] : '=';
  }
  return text;
}

std::string style_sheet(const Style& style) {
  const Theme& theme = style.theme;
  const std::initializer_list<std::pair<const char*, Colour>> colours{
      {"page", theme.page},       {"panel", theme.panel},         {"inset", theme.inset},
      {"border", theme.border},   {"text", theme.text},           {"muted", theme.muted},
      {"accent", theme.accent},   {"on-accent", theme.on_accent}, {"current", theme.current_line},
      {"warning", theme.warning}, {"error", theme.error},         {"keyword", theme.keyword},
      {"cuda", theme.cuda_word},  {"literal", theme.literal},     {"comment", theme.comment}};
  std::string sheet = ":root {";
  for (const auto& [name, colour] : colours) sheet += fmt::format(" --{}: {};", name, css_colour(colour));
  sheet += fmt::format(" }}\n{}", embedded::page_style);
  for (const Face face : {Face::regular, Face::bold, Face::mono}) {
    sheet += fmt::format(
        "@font-face {{ font-family: '{}'; font-weight: {}; src: url(data:font/ttf;base64,{}); }}\n",
        face == Face::mono ? "Source Code Pro" : "IBM Plex Sans", face == Face::bold ? 600 : 400,
        base64(style.fonts.file(face)));
  }
  return sheet;
}

// Neighbouring steps share most of their shapes, so each is written once and steps list them by number.
class StepWriter {
 public:
  StepWriter(const Slides& slides, Size frame) : slides_(slides), frame_(frame) {}

  void add(std::uint32_t step, const std::string& gap) {
    const Replay& replay = slides_.run().replay;
    const std::string wide = shape_list(slides_.diagram(step, frame_));
    const std::string narrow = shape_list(slides_.diagram(step, phone_frame));
    const Selection selection = slides_.selection(step);
    const Place place = place_in_focus(replay, step, selection);
    const Caption caption = caption_in_focus(
        {replay, step, frame_, selection, slides_.style(), slides_.run().report.findings}, 4);
    steps_ += fmt::format(
        R"(<section class="step" hidden data-number="{}" data-line="line-{}-{}" data-wide="{}" data-narrow="{}" )"
        R"(data-label="{}{}"><p>{}</p>)",
        step + 1, place.file, place.line, wide, narrow, slides_.position(step), gap.empty() ? "" : ", " + gap,
        xml_escaped(caption.summary));
    for (const auto* examples : {&caption.threads, &caption.subscripts}) {
      for (const ThreadCaption& each : *examples)
        steps_ += fmt::format("<code>{}</code>", xml_escaped(each.text));
    }
    steps_ += "</section>\n";
  }

  [[nodiscard]] std::size_t size() const { return shapes_.size() + steps_.size(); }
  [[nodiscard]] const std::string& shapes() const { return shapes_; }
  [[nodiscard]] const std::string& steps() const { return steps_; }

 private:
  [[nodiscard]] std::string traveller(const Journey& journey) const {
    const Curve& path = journey.path;
    const auto offset = [&](Point point) {
      return fmt::format("{:.1f} {:.1f}", point.x - path.from.x, point.y - path.from.y);
    };
    std::string group =
        fmt::format(R"html(<g class="traveller" style="offset-path:path('M0 0C{} {} {}')">)html",
                    offset(path.from_control), offset(path.to_control), offset(path.to));
    for (const Shape& shape : travellers({.journeys = {journey}}, slides_.style(), 0))
      group += svg_element(shape, slides_.style().fonts);
    return group + "</g>";
  }

  // "0-41 57 43-60".
  std::string shape_list(const Drawing& drawing) {
    std::vector<std::size_t> numbers;
    const auto add = [&](std::string element) {
      if (element.empty()) return;
      const auto [entry, fresh] = numbers_.try_emplace(std::move(element), numbers_.size());
      if (fresh) shapes_.append(entry->first).push_back('\n');
      numbers.push_back(entry->second);
    };
    for (const Shape& shape : drawing.shapes) add(svg_element(shape, slides_.style().fonts));
    for (const Journey& journey : drawing.journeys) add(traveller(journey));
    std::string list;
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      const std::size_t first = numbers[k];
      while (k + 1 < numbers.size() && numbers[k + 1] == numbers[k] + 1) ++k;
      list += fmt::format("{}{}", list.empty() ? "" : " ", first);
      if (numbers[k] != first) list += fmt::format("-{}", numbers[k]);
    }
    return list;
  }

  const Slides& slides_;
  Size frame_;
  std::unordered_map<std::string, std::size_t> numbers_;
  std::string shapes_;
  std::string steps_;
};

std::string coloured_line(std::string_view line, std::span<const TokenClass> classes) {
  constexpr auto names = std::to_array<std::string_view>({"", "keyword", "cuda", "literal", "comment"});
  std::string markup;
  for (std::size_t first = 0, end = 0; first < line.size(); first = end) {
    while (end < line.size() && classes[end] == classes[first]) ++end;
    const std::string text = xml_escaped(line.substr(first, end - first));
    const std::string_view name = names.at(static_cast<std::size_t>(classes[first]));
    markup += name.empty() ? text : fmt::format(R"(<span class="{}">{}</span>)", name, text);
  }
  return markup;
}

std::string sources(const Slides& slides, const std::vector<std::uint32_t>& steps) {
  const Replay& replay = slides.run().replay;
  std::set<std::uint32_t> files;
  for (const std::uint32_t step : steps)
    files.insert(place_in_focus(replay, step, slides.selection(step)).file);
  std::string markup;
  for (const std::uint32_t index : files) {
    const SourceFile& file = replay.trace().files.at(index);
    const std::vector<TokenClass> classes = classify_source(file.text);
    markup += fmt::format(R"(<section class="source card"><h2>{}</h2><div class="lines" tabindex="0">)",
                          xml_escaped(file.name));
    for (std::size_t first = 0, number = 1; first < file.text.size(); ++number) {
      std::string_view line = std::string_view(file.text).substr(first, file.text.find('\n', first) - first);
      const std::span line_classes = std::span(classes).subspan(first);
      first += line.size() + 1;
      if (line.ends_with('\r')) line.remove_suffix(1);
      markup += fmt::format("<div id=\"line-{0}-{1}\" data-number=\"{1}\"><code>{2}</code></div>\n", index,
                            number, coloured_line(line, line_classes));
    }
    markup += "</div></section>\n";
  }
  return markup;
}

std::string output(const LoadedRun& run) {
  const Trace& trace = run.replay.trace();
  if (run.output.empty() && !trace.host) return "";
  // At a line's end, so as not to cut a character in two.
  const std::size_t end = run.output.size() > most_output_bytes
                              ? run.output.rfind('\n', most_output_bytes) + 1
                              : run.output.size();
  return fmt::format(
      R"(<section id="output" class="card"><h2>Output</h2><pre>{}</pre><small>{}{}</small></section>)",
      xml_escaped(std::string_view(run.output).substr(0, end)),
      end < run.output.size() ? "The rest is left out. " : "",
      trace.host ? xml_escaped(ending_text(trace)) : "");
}

std::string findings(const Trace& trace, const Report& report, const std::vector<std::uint32_t>& steps) {
  std::string markup = fmt::format("<h2>{}</h2>\n", tally_text(report.findings));
  for (const Finding& finding :
       std::span(report.findings).first(std::min(report.findings.size(), most_findings))) {
    markup += fmt::format(R"(<p><b class="{}">{}, {}.</b> {} {})", to_string(finding.severity()),
                          to_string(finding.kind), xml_escaped(line_text(trace, finding.places.front())),
                          xml_escaped(finding.message), xml_escaped(finding.cure));
    if (std::ranges::binary_search(steps, finding.step))
      markup += fmt::format(R"( <button data-step="{0}">Go to step {0}</button>)", finding.step + 1);
    markup += "</p>\n";
  }
  if (report.findings.size() > most_findings)
    markup += fmt::format("<p>Only the first {} are listed.</p>\n", most_findings);
  if (!report.not_fully_checked.empty())
    markup += fmt::format("<p>{}</p>\n", xml_escaped(unchecked_text(report)));
  return markup;
}

constexpr std::string_view page_markup = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; font-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body data-opening="{opening}">
<header><h1>{title}</h1><span>{device}</span></header>
<noscript>Stepping through this run needs JavaScript.</noscript>
<main>
<div class="card">
<div id="diagram"><div id="wide">{wide}</svg></div><div id="narrow">{narrow}</svg></div></div>
<div id="narration" aria-live="polite">
{steps}</div>
<small>This is one legal order. A GPU may run the threads in another. {notice}</small>
</div>
<div id="side">
{sources}<section id="findings" class="card">{findings}</section>
{output}
</div>
</main>
<nav aria-label="Steps">
<button id="first">First</button><button id="back">Back</button><button id="play">Play</button>
<button id="next">Step</button><button id="last">Last</button>
<input id="slider" type="range" aria-label="Position" max="{last}"><output id="position"></output>
</nav>
<svg id="shapes" style="display:none">
{shapes}</svg>
<script>
{script}</script>
</body>
</html>
)html";

}  // namespace

Exported page_file(const Slides& slides, std::uint32_t opening_step, Size frame) {
  const LoadedRun& run = slides.run();
  const std::uint32_t count = run.last_step() + 1;
  for (std::uint32_t most = std::min(most_steps, count);;) {
    const std::vector<std::uint32_t> steps = choose_steps(run, {count, most, most / 4, opening_step});
    StepWriter writer(slides, frame);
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
    return {fmt::format(page_markup, fmt::arg("title", xml_escaped(slides.title())),
                        fmt::arg("style", style_sheet(slides.style())), fmt::arg("opening", opening_step + 1),
                        fmt::arg("device", xml_escaped(slides.device_text())),
                        fmt::arg("wide", svg_opening(frame, frame)),
                        fmt::arg("narrow", svg_opening(phone_frame, phone_frame)),
                        fmt::arg("steps", writer.steps()), fmt::arg("notice", notice),
                        fmt::arg("sources", sources(slides, steps)),
                        fmt::arg("findings", findings(run.replay.trace(), run.report, steps)),
                        fmt::arg("output", output(run)), fmt::arg("last", steps.size() - 1),
                        fmt::arg("shapes", writer.shapes()), fmt::arg("script", embedded::page_script)),
            notice};
  }
}

}  // namespace warpwalk

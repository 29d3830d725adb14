#include "visualizer/export/page_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/xml.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/diagrams/prose.hpp"
#include "visualizer/diagrams/source_tokens.hpp"
#include "visualizer/diagrams/svg.hpp"
#include "visualizer/replay/host_caption.hpp"
#include "visualizer/replay/host_names.hpp"

namespace warpwalk::exports {
namespace {

constexpr std::size_t most_findings = 50;
constexpr std::size_t most_output_bytes = 1 << 16;

std::string coloured_line(std::string_view line, std::span<const diagrams::TokenClass> classes) {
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

std::string code_lines(std::string_view text) {
  const std::vector<diagrams::TokenClass> classes = diagrams::classify_source(text);
  std::string markup = R"(<div class="lines" tabindex="0">)";
  std::uint32_t number = 1;
  for (std::size_t first = 0; first < text.size(); ++number) {
    std::string_view line = text.substr(first, text.find('\n', first) - first);
    const std::span line_classes = std::span(classes).subspan(first);
    first += line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    markup += fmt::format("<div data-number=\"{}\"><code>{}</code></div>\n", number,
                          coloured_line(line, line_classes));
  }
  return markup + "</div>";
}

std::string prose_html(std::string_view prose) {
  std::string markup;
  for (const auto& [text, is_code] : diagrams::split_code(prose))
    markup += is_code ? "<code>" + xml_escaped(text) + "</code>" : xml_escaped(text);
  return markup;
}

}  // namespace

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

std::string colour_variables(const diagrams::Theme& theme) {
  const std::initializer_list<std::pair<const char*, diagrams::Colour>> colours{
      {"page", theme.page},       {"panel", theme.panel},         {"inset", theme.inset},
      {"border", theme.border},   {"text", theme.text},           {"muted", theme.muted},
      {"accent", theme.accent},   {"on-accent", theme.on_accent}, {"current", theme.current_line},
      {"warning", theme.warning}, {"error", theme.error},         {"keyword", theme.keyword},
      {"cuda", theme.cuda_word},  {"literal", theme.literal},     {"comment", theme.comment}};
  std::string variables;
  for (const auto& [name, colour] : colours)
    variables += fmt::format("--{}: {}; ", name, diagrams::css_colour(colour));
  return variables;
}

std::string font_faces(const diagrams::Fonts& fonts) {
  std::string rules;
  for (const diagrams::Face face : {diagrams::Face::regular, diagrams::Face::bold, diagrams::Face::mono}) {
    rules += fmt::format(
        "@font-face {{ font-family: '{}'; font-weight: {}; src: url(data:font/ttf;base64,{}); }}\n",
        face == diagrams::Face::mono ? "Source Code Pro" : "IBM Plex Sans",
        face == diagrams::Face::bold ? 600 : 400, base64(fonts.file(face)));
  }
  return rules;
}

std::string place_key(Place place) { return fmt::format("{}-{}", place.file, place.line); }

std::string source_cards(const Trace& trace, const std::set<std::uint32_t>& files) {
  std::string markup;
  for (const std::uint32_t index : files) {
    const SourceFile& file = trace.files.at(index);
    markup += fmt::format(R"(<section class="source card" data-file="{}"><h2>{}</h2>{}</section>)", index,
                          xml_escaped(file.name), code_lines(file.text));
  }
  return markup;
}

std::string narration(const Slides& slides, std::uint32_t step) {
  const diagrams::LoadedRun& run = slides.run();
  const replay::Caption caption = diagrams::caption_in_focus(
      {run.replay, step, diagrams::least_frame, slides.selection(step), slides.style(), run.report.findings},
      4);
  std::string markup = fmt::format("<p>{}</p>", prose_html(caption.summary));
  for (const auto* examples : {&caption.threads, &caption.subscripts}) {
    for (const replay::ThreadCaption& each : *examples)
      markup += fmt::format("<code>{}</code>", xml_escaped(each.text));
  }
  return markup;
}

std::string findings_card(const diagrams::LoadedRun& run, std::span<const std::uint32_t> steps) {
  const Trace& trace = run.replay.trace();
  const findings::Report& report = run.report;
  std::string markup =
      fmt::format(R"(<section class="findings card"><h2>{}</h2>)", findings::tally_text(report));
  for (const findings::Finding& finding :
       std::span(report.findings).first(std::min(report.findings.size(), most_findings))) {
    markup +=
        fmt::format(R"(<p><b class="{}">{}, {}.</b> {} {})", to_string(finding.severity()),
                    to_string(finding.kind), xml_escaped(replay::line_text(trace, finding.places.front())),
                    prose_html(finding.message()), prose_html(finding.fix_text()));
    if (std::ranges::binary_search(steps, finding.step))
      markup += fmt::format(R"( <button data-step="{0}">Go to step {0}</button>)", finding.step + 1);
    markup += "</p>\n";
  }
  if (report.findings.size() > most_findings)
    markup += fmt::format("<p>Only the first {} are listed.</p>\n", most_findings);
  if (const std::string right = as_expected_text(trace, report); !right.empty())
    markup += fmt::format("<p>{}</p>\n", prose_html(right));
  if (!report.not_fully_checked.empty())
    markup += fmt::format("<p>{}</p>\n", prose_html(unchecked_text(report)));
  return markup + "</section>";
}

std::string output_card(const diagrams::LoadedRun& run) {
  const Trace& trace = run.replay.trace();
  if (run.output.empty() && !trace.host) return "";
  // At a line's end, so as not to cut a character in two.
  const std::size_t end = run.output.size() > most_output_bytes
                              ? run.output.rfind('\n', most_output_bytes) + 1
                              : run.output.size();
  return fmt::format(
      R"(<section class="output card"><h2>Output</h2><pre>{}</pre><small>{}{}</small></section>)",
      xml_escaped(std::string_view(run.output).substr(0, end)),
      end < run.output.size() ? "The rest is left out. " : "",
      trace.host ? xml_escaped(replay::ending_text(trace)) : "");
}

}  // namespace warpwalk::exports

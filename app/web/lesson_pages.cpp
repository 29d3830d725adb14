#include "app/web/lesson_pages.hpp"

#include <fmt/format.h>

#include "app/web/course_pages.hpp"
#include "app/web/prose_markup.hpp"
#include "kernels/base/words.hpp"
#include "kernels/base/xml.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/locations.hpp"
#include "visualizer/export/page_parts.hpp"

namespace warpwalk::web {
namespace {

constexpr const char* way_to_root = "../../";

// lesson_page.js fills what is empty or hidden.
constexpr std::string_view lesson_markup = R"html(<main class="{layout}">
<section id="words-card" class="card prose">
<h1>{title}</h1>
<div id="text">{text}</div>
{task}<div id="controls">{controls}</div>
<aside id="notes" hidden><h2>For the lecturer</h2><div id="page-notes"></div>{notes}</aside>
</section>
<div id="stage">
<section id="question" class="card prose" hidden>
<button id="again">Ask again</button><div id="ask"></div>
<form id="answering" class="buttons"></form>
<div id="verdict" tabindex="-1" aria-live="polite"></div>
</section>
<div id="board" class="card diagram" hidden></div>
<div id="table" class="prose"></div>
<div id="run" class="card" hidden><div id="tracks"></div><div id="stepping">{buttons}</div></div>
<div id="results"></div>
{stage}</div>
<div id="code"><div id="sources"></div>{code}</div>
</main>
<nav class="turns" aria-label="Previous and next">{turns}</nav>
{data})html";

constexpr std::string_view task_markup = R"html({task}
<ol class="routine">
<li><a id="starter" class="button primary" href="{file}" download="{file}">Download {file}</a></li>
<li>{verb} it in any editor.</li>
<li>Grade it on a machine that has warpwalk{where}. No GPU is needed.<pre id="command">{command}</pre></li>
</ol>
<label class="button"><input id="passed" type="checkbox"> My answer passes</label>
)html";

std::string code_card(const std::string& name, const std::string& text) {
  // The colours are those of C++, which would mislead in a Makefile.
  const std::set<std::filesystem::path> code_endings{".c",   ".cc", ".cl",  ".cpp", ".cu",
                                                     ".cuh", ".h",  ".hip", ".hpp"};
  return fmt::format(R"(<section class="listing card{}"><h2>{}</h2>{}</section>)",
                     code_endings.contains(std::filesystem::path(name).extension()) ? "" : " not-code",
                     xml_escaped(name), exports::code_lines(text));
}

std::string controls_html(const lesson::LessonPage& page) {
  std::string html;
  for (const spec::Setting& slider : page.sliders) {
    html +=
        fmt::format(R"(<label class="setting"><span>{}</span><input type="range"><output></output></label>)",
                    xml_escaped(slider.label.empty() ? slider.name : slider.label));
  }
  if (page.shuffles)
    html += R"(<div class="buttons"><button id="shuffle">Shuffle</button><output id="order"></output></div>)";
  return html;
}

// Each side gets a copy of the version that is chosen for it.
std::string versions_html(const std::vector<lesson::CodeVersion>& versions) {
  if (versions.empty()) return "";
  std::string templates;
  std::string options;
  for (const lesson::CodeVersion& version : versions) {
    const auto link_of = [&](std::uint32_t line) {
      const auto link = version.links.find(line);
      return link == version.links.end()
                 ? ""
                 : fmt::format(R"( data-link="{}" tabindex="0")", xml_escaped(link->second));
    };
    options += fmt::format("<option>{}</option>", xml_escaped(version.name));
    templates +=
        fmt::format(R"(<template class="version" data-name="{}">{}</template>)",
                    xml_escaped(version.listing.name), exports::code_lines(version.listing.text, link_of));
  }
  return fmt::format(
      R"(<div id="versions"><small id="link">Point at a marked line, or tap it, to find its match.</small>)"
      "{0}{0}{1}</div>",
      fmt::format(
          R"(<section class="side card"><h2><select aria-label="Version">{}</select> <small></small></h2>)"
          "<div></div></section>",
          options),
      templates);
}

bool is_shipped(const exercise::Exercise& exercise) {
  std::error_code ignored;
  return std::filesystem::equivalent(exercise.file.parent_path().parent_path(),
                                     system::product_path("lessons/exercises"), ignored);
}

std::string starter_name(const exercise::Exercise& exercise) {
  return safe_name(exercise.name) + "." + safe_name(exercise.starter.extension().string().erase(0, 1));
}

std::string task_html(const exercise::Exercise& exercise, const lesson::Glossary& glossary) {
  const std::string file = starter_name(exercise);
  const std::string command = fmt::format("warpwalk grade {} {}{}", words::shell_word(exercise.name), file,
                                          exercise.runs_host_code() ? " --run-host-code" : "");
  return fmt::format(
      task_markup, fmt::arg("task", words_html(exercise.task, glossary)), fmt::arg("file", file),
      fmt::arg("verb", exercise.finds_a_bug ? "Fix" : "Finish"),
      fmt::arg("where", is_shipped(exercise) ? "" : ", beside the exercise's folder from your lecturer"),
      fmt::arg("command", xml_escaped(command)));
}

std::string reveals_html(const exercise::Exercise& exercise, bool with_solution) {
  std::string html;
  for (std::size_t k = 0; k < exercise.hints.size(); ++k) {
    html += fmt::format(R"(<details class="hint card prose"><summary>Hint {}</summary>{}</details>)", k + 1,
                        words_html(exercise.hints[k]));
  }
  if (with_solution && !exercise.solution.empty()) {
    html +=
        fmt::format(R"(<details id="solution" class="card"><summary>Show a solution</summary>{}</details>)",
                    exports::code_lines(system::disk().text(exercise.solution)));
  }
  return html;
}

std::string turns_html(const SitePlan& plan, const PlannedLesson& planned, std::size_t number) {
  const auto link = [](std::string_view relation, const std::string& path, std::string_view words) {
    return fmt::format(R"(<a class="button" rel="{}" href="{}{}">{}</a>)", relation, way_to_root, path,
                       words);
  };
  const std::string back = number > 0 ? link("prev", planned.page_path(number - 1), "Previous") : "";
  if (number + 1 < planned.lesson->pages.size())
    return back + link("next", planned.page_path(number + 1), "Next page");
  if (&planned == &plan.lessons.back()) return back + link("next", "index.html", "Finish");
  return back + link("next", std::next(&planned)->page_path(0), "Next lesson");
}

const char* layout_of(const lesson::LessonPage& page) {
  if (page.beside || !page.versions.empty()) return "page across";
  if (page.run && page.run->kind == lesson::PageInput::Kind::suite && !page.listing) return "page chart";
  const bool has_stage = page.run || page.prediction || page.exercise || page.listing || !page.table.empty();
  return has_stage ? "page" : "page plain";
}

}  // namespace

void add_lesson_page(SiteFiles& files, const SitePlan& plan, const PlannedLesson& planned, std::size_t number,
                     const PageRecordings& recordings, const SiteOptions& options) {
  const lesson::Lesson& lesson = *planned.lesson;
  const lesson::LessonPage& page = lesson.pages.at(number);
  std::string stage = versions_html(page.versions);
  std::string code = page.listing ? code_card(page.listing->name, page.listing->text) : "";
  if (!page.run && page.table.empty() && stage.empty()) std::swap(stage, code);
  if (page.exercise) {
    const std::string name = starter_name(*page.exercise);
    const std::string starter = system::disk().text(page.exercise->starter);
    files[fmt::format("lessons/{}/{}", planned.name, name)] = starter;
    stage += code_card(name, starter) + reveals_html(*page.exercise, options.with_solutions);
  }
  const std::string turns = turns_html(plan, planned, number);
  const std::string body =
      fmt::format(lesson_markup, fmt::arg("layout", layout_of(page)),
                  fmt::arg("title", xml_escaped(page.title)), fmt::arg("text", recordings.opening_text),
                  fmt::arg("task", page.exercise ? task_html(*page.exercise, *plan.glossary) : ""),
                  fmt::arg("controls", controls_html(page)),
                  fmt::arg("notes", options.with_notes && number == 0 ? words_html(lesson.notes.text) : ""),
                  fmt::arg("buttons", exports::step_buttons), fmt::arg("stage", stage),
                  fmt::arg("code", code), fmt::arg("turns", turns), fmt::arg("data", recordings.data));
  files[planned.page_path(number)] = document_html(
      plan, {.title = fmt::format("{}: {}", xml_escaped(page.title), xml_escaped(lesson.title)),
             .root = way_to_root,
             .bar = fmt::format(R"(<b class="where">{}</b>{}<span class="turns">{}</span>)",
                                planned.heading(), page_links(planned, way_to_root, number), turns),
             .body = body});
}

}  // namespace warpwalk::web

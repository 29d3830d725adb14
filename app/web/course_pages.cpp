#include "app/web/course_pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/web/prose_markup.hpp"
#include "kernels/base/words.hpp"
#include "kernels/base/xml.hpp"

namespace warpwalk::web {
namespace {

constexpr std::string_view map_markup = R"html(<main class="front">
<section class="welcome">
<h1>{title}</h1>
<p>Watch real CUDA code run, one step at a time. Say what happens next, move a slider, and see whether you were
right. Every picture comes from a recorded run, so you need no GPU and nothing installed.</p>
<div class="buttons"><a id="resume" class="button primary" href="{first}">Start</a>{core}
<span id="tally">{tally}</span></div>
</section>
{parts}
<small>Your progress stays in this browser. Made with warpwalk, which runs and grades kernels of your own.</small>
</main>)html";

std::string lesson_card(const PlannedLesson& planned) {
  const lesson::Lesson& lesson = *planned.lesson;
  return fmt::format(
      R"(<article class="lesson card{}"><span class="number">{}</span><h3><a href="{}">{}</a></h3>)"
      R"(<div class="summary">{}</div><footer>{}{}</footer></article>)"
      "\n",
      lesson.is_core ? " core" : "", xml_escaped(lesson.number), planned.page_path(0),
      xml_escaped(lesson.title), words_html(lesson.summary), page_links(planned, ""),
      lesson.is_core ? R"(<span class="tag">Core</span>)" : "");
}

}  // namespace

std::string page_links(const PlannedLesson& planned, const std::string& root,
                       std::optional<std::size_t> current) {
  std::string html = R"(<nav class="dots" aria-label="Pages">)";
  for (std::size_t k = 0; k < planned.lesson->pages.size(); ++k) {
    const lesson::LessonPage& page = planned.lesson->pages[k];
    html += fmt::format(R"(<a href="{0}{1}" data-page="{2}/{3}" title="{4}" aria-label="{4}"{5}{6}></a>)",
                        root, planned.page_path(k), planned.name, xml_escaped(page.id),
                        xml_escaped(page.title), page.exercise ? R"( class="exercise")" : "",
                        current == k ? R"( aria-current="page")" : "");
  }
  return html + "</nav>";
}

std::string map_page(const SitePlan& plan) {
  std::string parts;
  std::size_t core_count = 0;
  for (std::size_t first = 0, end = 0; first < plan.lessons.size(); first = end) {
    const std::string& part = plan.lessons[first].part;
    std::string cards;
    for (; end < plan.lessons.size() && plan.lessons[end].part == part; ++end) {
      cards += lesson_card(plan.lessons[end]);
      if (plan.lessons[end].lesson->is_core) ++core_count;
    }
    parts += fmt::format(R"(<section class="part"><h2>{}</h2><div class="cards">{}</div></section>)",
                         xml_escaped(part), cards);
  }
  const std::string core =
      core_count == 0 || core_count == plan.lessons.size()
          ? ""
          : fmt::format(R"(<label class="button"><input id="core" type="checkbox"> Short route: {}</label>)",
                        words::counted(core_count, "core lesson"));
  const std::string title = xml_escaped(plan.title);
  return document_html(
      plan, {.title = title,
             .body = fmt::format(map_markup, fmt::arg("title", title),
                                 fmt::arg("first", plan.lessons.front().page_path(0)), fmt::arg("core", core),
                                 fmt::arg("tally", words::counted(plan.lessons.size(), "lesson")),
                                 fmt::arg("parts", parts))});
}

std::string glossary_page(const SitePlan& plan) {
  std::multimap<std::string, std::string> entries;
  for (const lesson::Term& term : *plan.glossary) {
    const auto source = std::ranges::find(plan.lessons, term.lesson,
                                          [](const PlannedLesson& planned) { return planned.lesson->name; });
    const std::string link =
        source == plan.lessons.end()
            ? ""
            : fmt::format(R"(<a href="{}">{}</a>)", source->page_path(0), source->heading());
    entries.emplace(words::lower_case(term.term),
                    fmt::format("<div><dt>{}</dt><dd>{}{}</dd></div>\n", xml_escaped(term.term),
                                words_html(term.meaning), link));
  }
  std::string body =
      R"(<main class="front"><section class="welcome"><h1>Glossary</h1><input id="search" type="search" )"
      R"(placeholder="Find a term" aria-label="Find a term"></section><dl class="glossary card prose">)";
  for (const auto& [term, entry] : entries) body += entry;
  return document_html(plan,
                       {.title = "Glossary: " + xml_escaped(plan.title), .body = body + "</dl></main>"});
}

}  // namespace warpwalk::web

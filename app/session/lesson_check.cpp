#include "app/session/lesson_check.hpp"

#include <algorithm>
#include <sstream>

#include "app/session/estimate_controller.hpp"
#include "kernels/base/words.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::session {
namespace {

constexpr std::uint64_t shuffles_tried = 4;

void check_faults(const lesson::PageInput& showing, const diagrams::LoadedRun& run, bool at_defaults) {
  const findings::Findings& findings = run.report.findings;
  for (const findings::Finding& finding : findings) {
    if (finding.severity() == findings::Severity::note || showing.faults.contains(finding.kind)) continue;
    showing.input.fail(
        msg::unlisted_finding(finding.places.front().line, to_string(finding.kind), finding.what));
  }
  for (const findings::FindingKind kind : showing.faults) {
    if (at_defaults && std::ranges::count(findings, kind, &findings::Finding::kind) == 0)
      showing.input.fail(msg::listed_finding_absent(to_string(kind)));
  }
}

void check_recording(const lesson::PageInput& showing, const diagrams::LoadedRun& run,
                     const Files& user_files) {
  if (showing.recorded.text.empty() || showing.kind == lesson::PageInput::Kind::trace) return;
  const std::string source =
      showing.recipe ? showing.recipe->source_text() : user_files.text(showing.input.text);
  const std::vector<SourceFile>& files = run.replay.trace().files;
  if (std::ranges::count(files, source, &SourceFile::text) == 0)
    showing.recorded.fail(msg::recording_outdated());
}

void check_page(const lesson::LessonPage& page, const lesson::PageRuns& runs, const lesson::ShownPage& shown,
                bool at_defaults, const Files& files) {
  if (!shown.problems.empty()) throw InputError(shown.problems);
  for (const auto& [showing, run] : {std::pair{&page.run, runs.run}, {&page.beside, runs.beside}}) {
    if (!*showing) continue;
    // In another order, anything may follow from a race.
    if (!runs.choices.schedule || !(*showing)->faults.contains(findings::FindingKind::race))
      check_faults(**showing, *run, at_defaults);
    check_recording(**showing, *run, files);
  }
  if (needs_timing(page) && !runs.timing) page.run->input.fail(msg::page_needs_times());
  std::istringstream text(lesson::plain_text(shown.text));
  const auto count = std::count_if(std::istream_iterator<std::string>(text), {}, [](const std::string& word) {
    return std::ranges::any_of(word, words::is_name_character);
  });
  if (std::cmp_greater(count, lesson::most_words_on_a_page))
    page.text.fail(msg::page_too_long(count, lesson::most_words_on_a_page));
}

// A program's comes with its trace.
void check_estimates(const lesson::PageRuns& runs, const PageRunner& runner, Session& session) {
  for (std::size_t side = 0; side < 2; ++side) {
    const auto& run = side == 0 ? runs.run : runs.beside;
    const std::optional<Job> job = runner.estimate_job(side);
    if (!run || !job || !is_estimated_apart(job->request, run->replay.trace())) continue;
    if (const JobResult result = session.run(*job); !result.estimate) throw InputError(result.errors);
  }
}

}  // namespace

LessonCheck check_lesson(const lesson::Lesson& lesson, const lesson::Glossary& glossary, Session& session,
                         PlayOptions options, const PageVisitor& visit) {
  PageRunner runner(session, options);
  LessonCheck check;
  for (const lesson::LessonPage& page : lesson.pages) {
    std::vector<lesson::PageChoices> all = extreme_choices(page);
    for (std::uint64_t k = 0; page.shuffles && k < shuffles_tried; ++k)
      all.push_back({all.front().sliders, next_shuffle(page, all.back().schedule)});
    for (const lesson::PageChoices& choices : all) {
      const bool at_defaults = &choices == all.data();
      try {
        const lesson::PageRuns runs = runner.play(page, choices);
        if (page.exercise && !lesson.is_shipped &&
            (options.runs_host_code || !page.exercise->runs_host_code()))
          session.try_exercise(*page.exercise, {.may_run_host_code = options.runs_host_code});
        check.runs += page.run ? 1 : 0;
        const lesson::ShownPage shown = show_page(page, runs, glossary);
        check_page(page, runs, shown, at_defaults, session.files());
        if (diagrams::shows_estimate(page.view)) check_estimates(runs, runner, session);
        if (visit) visit(page, runs, shown);
      } catch (const InputError& error) {
        for (Diagnostic mistake : error.diagnostics()) {
          if (mistake.file.empty()) mistake = {lesson.file, page.line, mistake.message};
          if (!at_defaults) mistake.message = msg::with_choices(choices_text(choices), mistake.message);
          check.mistakes.push_back(std::move(mistake));
        }
        break;  // The other settings would most likely repeat it.
      }
    }
  }
  return check;
}

}  // namespace warpwalk::session

#include "app/web/course_needs.hpp"

#include <algorithm>

#include "app/session/page_runner.hpp"
#include "app/session/session.hpp"
#include "app/web/in_parallel.hpp"
#include "app/web/packs/precompiled.hpp"
#include "app/web/slider_builds.hpp"
#include "kernels/base/words.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/timed_shapes.hpp"
#include "lessons/engine/lesson/shown_page.hpp"
#include "messages/site.hpp"

namespace warpwalk::web {
namespace {

// Any edit needs clang, so the starter's builds only spare a first grading the wait.
constexpr std::size_t starter_runs_built = 8;

// The page of a recipe that has timed shapes is estimated at those, wherever its sliders stand.
void add_timed_builds(const spec::Recipe& recipe, std::vector<NeededBuild>& builds) {
  if (recipe.timed.empty()) return;
  for (const spec::TimedShape& shape : launch::timed_shapes(recipe, {})) {
    const compiler::CompileRequest request = launch::compile_request(recipe, shape.values);
    builds.push_back({.request = request, .pack = estimates_pack_of(request), .is_estimated = true});
  }
}

// Of one lesson.
struct LessonNeeds {
  CourseNeeds needs;
  std::vector<NeededBuild> first_picture;
  std::vector<NeededBuild> timed;
  std::vector<Diagnostic> mistakes;
};

class LessonSurvey {
 public:
  LessonSurvey(const lesson::Course& course, const lesson::Lesson& lesson, const WatchedFiles& files,
               const launch::Platform& platform, const SiteOptions& options)
      : course_(course),
        lesson_(lesson),
        files_(files),
        unwatched_(platform),
        platform_(platform, files),
        options_(options) {}

  LessonNeeds survey() {
    for (const lesson::LessonPage& page : lesson_.pages) {
      try {
        page.exercise ? add_exercise(*page.exercise) : add_page(page);
      } catch (const InputError& error) {
        for (const Diagnostic& mistake : error.diagnostics())
          found_.mistakes.push_back(mistake.file.empty() ? at(page, mistake.message) : mistake);
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] Diagnostic at(const lesson::LessonPage& page, const Message& message) const {
    return {lesson_.file, page.line, message};
  }

  void add_for_jobs(const Files::Path& file, const std::string& pack) {
    if (file.empty()) return;
    files_.note(file);
    found_.needs.packs.emplace(files_.absolute(file), pack);
  }

  void add_data(const spec::Recipe& recipe, const std::string& pack) {
    const auto add = [&](const std::vector<spec::InputValue>& values) {
      for (const spec::InputValue& value : values)
        add_for_jobs(data_file_in(value.text, recipe.folder, files_), pack);
    };
    for (const auto* values : {&recipe.buffers, &recipe.variables, &recipe.expected.values}) add(*values);
    for (const spec::RecipeLaunch& launch : recipe.launches) add(launch.arguments);
  }

  void take_builds(std::vector<NeededBuild>& builds) {
    for (compiler::CompileRequest& request : platform_.take_requests())
      builds.push_back({std::move(request), pack_of(lesson_)});
  }

  void add_page(const lesson::LessonPage& page) {
    // A kernel runs as it will in the browser. A program is recorded on a GPU if there is one.
    const auto is_program = [](const auto& showing) {
      return showing && showing->kind == lesson::PageInput::Kind::program;
    };
    const devices::DeviceChoice device = is_program(page.run) || is_program(page.beside)
                                             ? devices::DeviceChoice::automatic
                                             : devices::DeviceChoice::cpu;
    const lesson::PageRuns runs = session::PageRunner(session_, {device, options_.runs_host_code}).play(page);
    const lesson::ShownPage shown = show_page(page, runs, course_.glossary);
    if (!shown.problems.empty()) throw InputError(shown.problems);
    take_builds(found_.first_picture.empty() ? found_.first_picture : found_.needs.builds);
    if (page.run) add_run(page, *page.run, runs.run);
    if (page.beside) add_run(page, *page.beside, runs.beside);
  }

  void add_run(const lesson::LessonPage& page, const lesson::PageInput& showing,
               const std::shared_ptr<const diagrams::LoadedRun>& run) {
    add_for_jobs(showing.recorded.text, pack_of(lesson_));
    if (showing.kind == lesson::PageInput::Kind::trace) add_for_jobs(showing.input.text, pack_of(lesson_));
    if (showing.kind == lesson::PageInput::Kind::program) {
      files_.note(showing.input.text);
      if (showing.recorded.text.empty()) found_.needs.recordings[&showing] = {run, &run->replay.trace()};
    }
    if (!showing.recipe) return;
    add_data(*showing.recipe, pack_of(lesson_));
    const SliderBuilds all = slider_builds(page, showing, files_);
    if (!all.is_complete) found_.needs.warnings.push_back(at(page, msg::too_many_builds(all.builds.size())));
    add_timed_builds(launch::recipe_for({showing.input.text}, files_), found_.timed);
    const bool follows_sliders = showing.recipe->timed.empty() || diagrams::shows_estimate(page.view);
    for (const SliderBuild& build : all.builds) {
      found_.needs.builds.push_back(
          {.request = build.request, .pack = pack_of(lesson_), .is_estimated = follows_sliders});
      if (showing.recipe->expected.reference_given() == nullptr) continue;
      // Which of the reference's kernels is meant depends on the run.
      spec::Request request = opening_request(showing, build.choices).value();
      request.device = devices::DeviceChoice::cpu;
      session_.run({session::Task::trace, request});
      take_builds(found_.needs.builds);
    }
  }

  void add_exercise(const exercise::Exercise& exercise) {
    files_.note(exercise.starter);
    if (!exercise.driver.empty()) files_.note(exercise.driver);
    if (options_.with_solutions && !exercise.solution.empty()) files_.note(exercise.solution);
    if (!exercise.recipe) return;
    add_data(*exercise.recipe, pack_of(exercise));
    // Unwatched, since this reads the solution.
    launch::Runner runner(unwatched_);
    found_.needs.expected[files_.absolute(exercise.file)] =
        grading::expected_results(exercise::read_exercise(exercise.file, unwatched_.files()), runner, {});

    spec::Recipe recipe = *exercise.recipe;
    recipe.source_name = exercise.name + exercise.starter.extension().string();
    recipe.source = files_.product("lessons/exercises") / recipe.source_name;  // No header lies beside it.
    recipe.edited_source = files_.text(exercise.starter);
    for (std::size_t k = 0; k < std::min(exercise.trials.size(), starter_runs_built); ++k) {
      found_.needs.builds.push_back(
          {launch::compile_request(recipe, exercise.trials[k].values), pack_of(exercise), true});
    }
    if (!options_.with_solutions || exercise.solution.empty()) return;
    recipe.edited_source = files_.text(exercise.solution);
    std::ignore = packs::precompiled_path(launch::compile_request(recipe, exercise.trials[0].values),
                                          files_);  // Reads its headers.
  }

  const lesson::Course& course_;
  const lesson::Lesson& lesson_;
  const WatchedFiles& files_;
  const launch::Platform& unwatched_;
  WatchedPlatform platform_;
  const SiteOptions& options_;
  session::Session session_{{platform_}};
  LessonNeeds found_;
};

std::vector<NeededBuild> catalog_builds(const Files& files) {
  std::vector<NeededBuild> builds;
  for (const std::string& name : catalog::catalog_names(files)) {
    const spec::Recipe recipe = launch::recipe_for({name}, files);
    builds.push_back({launch::compile_request(recipe, choose_values(recipe.description, {})),
                      "kernel-" + name, false, recipe.timed.empty()});
    add_timed_builds(recipe, builds);
  }
  return builds;
}

}  // namespace

Files::Path data_file_in(std::string_view formula, const Files::Path& folder, const Files& files) {
  formula = words::trim(formula);
  if (!formula.starts_with('@')) return {};
  for (std::string_view name = formula.substr(1);; name = name.substr(0, name.rfind(':'))) {
    if (files.is_file(folder / name)) return folder / name;
    if (name.find(':') == std::string_view::npos) return {};
  }
}

CourseNeeds course_needs(const lesson::Course& course, bool is_shipped_course, const WatchedFiles& files,
                         const launch::Platform& platform, const SiteOptions& options) {
  const std::set<Files::Path> read_with_course = files.read();
  std::vector<LessonNeeds> lessons(course.lessons.size());
  in_parallel(
      lessons.size(),
      [&](std::size_t k) {
        lessons[k] = LessonSurvey(course, course.lessons[k], files, platform, options).survey();
      },
      options.runs_host_code ? 1 : system::thread_count());  // Programs may share files, or a GPU.

  CourseNeeds all;
  std::map<Files::Path, std::size_t> build_numbers;
  const auto add_builds = [&](const std::vector<NeededBuild>& builds) {
    for (const NeededBuild& build : builds) {
      // This also reads the build's headers.
      const auto [known, is_new] =
          build_numbers.try_emplace(packs::precompiled_path(build.request, files), all.builds.size());
      if (is_new) all.builds.push_back(build);
      all.builds[known->second].is_estimated |= build.is_estimated;
    }
  };
  // A build goes to the first pack that wants it, and a first picture should need only its own lesson's.
  for (const LessonNeeds& each : lessons) add_builds(each.first_picture);
  std::vector<Diagnostic> mistakes;
  for (LessonNeeds& each : lessons) {
    for (const Diagnostic& mistake : each.mistakes) {
      if (std::ranges::count(mistakes, mistake) == 0) mistakes.push_back(mistake);
    }
    add_builds(each.needs.builds);
    all.packs.merge(each.needs.packs);
    all.recordings.merge(each.needs.recordings);
    all.expected.merge(each.needs.expected);
    std::ranges::move(each.needs.warnings, std::back_inserter(all.warnings));
  }
  if (!mistakes.empty()) throw InputError(mistakes);
  // They take minutes, and only spare the playground its own compiler.
  if (is_shipped_course) add_builds(catalog_builds(files));
  for (const LessonNeeds& each : lessons) add_builds(each.timed);

  for (const Files::Path& card : files.list(files.product("assets/cards"))) {
    if (card.extension() == ".json") files.note(card);
  }
  for (const auto& entry : std::filesystem::recursive_directory_iterator(files.product("kernels/catalog"))) {
    if (entry.path().extension() == ".cu" || entry.path().extension() == ".json") files.note(entry);
  }
  std::erase_if(all.packs, [&](const auto& file) { return read_with_course.contains(file.first); });
  all.files = files.read();
  return all;
}

}  // namespace warpwalk::web

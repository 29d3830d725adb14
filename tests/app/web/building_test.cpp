#include <fmt/format.h>

#include <random>

#include "app/session/page_runner.hpp"
#include "app/web/site_folder.hpp"
#include "app/web/site_parts.hpp"
#include "app/web/slider_builds.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/timed_shapes.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/lesson/shown_page.hpp"
#include "tests/app/web/opened_site.hpp"
#include "tests/support/scratch.hpp"
#include "visualizer/diagrams/fonts.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* sample_lesson = "tests/app/web/sample/sample.json";

// GoogleMock would print the megabytes around a mismatch.
bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

lesson::PageRuns play(OpenedSite& site, const lesson::LessonPage& page,
                      const lesson::PageChoices& choices = {}) {
  session::Session session({site});
  lesson::PageRuns runs =
      site.with_parts([&] { return session::PageRunner(session, {}).play(page, choices); });
  EXPECT_THAT(show_page(page, runs, site.course.glossary).problems, IsEmpty()) << page.title;
  return runs;
}

session::JobResult run_job(OpenedSite& site, const session::Job& job) {
  return site.with_parts([&] { return session::Session({site}).run(job); });
}

exercise::Verdict grade(OpenedSite& site, const exercise::Exercise& exercise, const std::string& answer) {
  return run_job(site, {session::Task::grade, {.input = exercise.file, .source_text = answer}})
      .verdict.value();
}

bool has_both_builds(const OpenedSite& site, const spec::Recipe& recipe, const spec::NamedValues& settings) {
  compiler::CompileRequest request = launch::compile_request(recipe, settings);
  const bool has_debug = site.packed.has(packs::precompiled_path(request, site.packed));
  request.build = compiler::Build::optimised;
  return has_debug && site.packed.has(packs::precompiled_path(request, site.packed));
}

// Plays each page as it opens, and has a build for each value of each slider and for all their ends.
void expect_no_need_of_clang(OpenedSite& site) {
  for (const lesson::Lesson& lesson : site.course.lessons) {
    for (const lesson::LessonPage& page : lesson.pages) {
      play(site, page);
      std::vector<lesson::PageChoices> all = extreme_choices(page);
      for (const spec::Setting& slider : page.sliders) {
        for (std::size_t k = 0; k < std::min<std::size_t>(slider.position_count(), 64); ++k)
          all.push_back({{{slider.name, slider.value_at(k)}}});
      }
      for (const auto& showing : {page.run, page.beside}) {
        if (!showing || !showing->recipe || !showing->recorded.text.empty()) continue;
        const spec::Recipe recipe = launch::recipe_for({showing->input.text}, site.packed);
        for (const lesson::PageChoices& choices : all) {
          EXPECT_TRUE(has_both_builds(site, recipe, opening_request(*showing, choices)->settings))
              << page.title << ' ' << choices_text(choices);
        }
        for (const spec::TimedShape& shape : launch::timed_shapes(recipe, {})) {
          EXPECT_TRUE(recipe.timed.empty() || has_both_builds(site, recipe, shape.values)) << page.title;
        }
      }
    }
  }
}

TEST(Website, FillsInThePageAndTheServiceWorker) {
  const web::SiteFiles files = site_of(sample_lesson).files;
  const std::string& page = files.at("index.html");
  const std::string version = page.substr(std::string("Twice &lt;over&gt; ").size(), 16);
  EXPECT_EQ(page, "Twice &lt;over&gt; " + version + " Twice &lt;over&gt;");
  EXPECT_EQ(files.at("assets/page.js"), "{{title}}");
  std::string listed;
  for (const auto& [path, contents] : files) {
    if (path != "service-worker.js") listed += (listed.empty() ? "\"" : ",\"") + path + '"';
    if (path.starts_with("parts/") && path != "parts/course.js") {
      EXPECT_THAT(path, testing::MatchesRegex("parts/[a-z0-9-]+-[0-9a-f]{16}\\.js"));
    }
  }
  EXPECT_EQ(files.at("service-worker.js"),
            "const site = {\"version\": \"" + version + "\", \"files\": [" + listed + "]};\nserve();");
  EXPECT_TRUE(site_of(sample_lesson).files == files);
  EXPECT_NE(site_of(sample_lesson, {.with_notes = true}).files.at("index.html"), page);
}

TEST(Website, HoldsSolutionsUnlessToldNotToAndNotesOnlyIfAsked) {
  OpenedSite usual(site_of(sample_lesson));
  expect_no_need_of_clang(usual);
  OpenedSite other(site_of(sample_lesson, {.with_solutions = false, .with_notes = true}));
  const std::string solution = system::disk().text("lessons/exercises/saxpy/solution.cu");
  EXPECT_TRUE(holds(usual.everything(), solution));
  EXPECT_FALSE(holds(usual.everything(), "A note on"));
  EXPECT_FALSE(holds(other.everything(), solution));
  EXPECT_EQ(other.course.lessons[0].notes.text, "A note on the lesson.");
  EXPECT_EQ(other.course.lessons[0].pages[0].notes.text, "A note on the page.");
  EXPECT_EQ(usual.course.lessons[0].progress_key, "/course/sample.json");
  const exercise::Exercise& saxpy = other.course.lessons[0].pages.back().exercise.value();
  EXPECT_EQ(grade(other, saxpy, other.packed.text(saxpy.starter)).reasons.at(0).kind, "result");
}

TEST(Website, OneLessonComesAloneWithItsKeyAndItsGlossary) {
  const lesson::Course whole = lesson::find_course("lesson:3", system::disk());
  const lesson::Lesson& lesson = whole.lessons[whole.chosen.value()];
  OpenedSite site(site_of("lesson:3"));
  ASSERT_EQ(site.course.lessons.size(), 1);
  EXPECT_EQ(site.course.lessons[0].progress_key, lesson.progress_key);
  EXPECT_EQ(site.course.glossary.size(), whole.glossary.size());
  EXPECT_THAT(site.site.files.at("index.html"), StartsWith(lesson.title));
  EXPECT_NO_THROW(diagrams::Fonts{site.packed});
  EXPECT_EQ(catalog::catalog(site.packed).size(), catalog::catalog(system::disk()).size());
  for (const auto& [path, contents] : site.site.files)
    EXPECT_FALSE(path.starts_with("parts/kernel-")) << path;
  EXPECT_FALSE(holds(site.everything(), whole.lessons.back().pages.front().text.text.substr(0, 30)));
}

TEST(ShippedWebsite, NeedsNoCompilerAndTellsNothingOfItsBuilder) {
  OpenedSite site(site_of("course"));
  EXPECT_THAT(site.site.warnings, IsEmpty());
  EXPECT_LT(site.site.files.at("parts/course.js").size(), 600'000);
  for (const lesson::Lesson& lesson : site.course.lessons) {
    // What the controllers read is in the course's own pack.
    site.forget_parts();
    for (const lesson::LessonPage& page : lesson.pages) {
      if (page.run && page.run->kind == lesson::PageInput::Kind::program) {
        EXPECT_NE(site.packed.text(page.run->input.text), "");
      }
      if (!page.exercise) continue;
      EXPECT_NE(site.packed.text(page.exercise->starter), "");
      EXPECT_NE(site.packed.text(page.exercise->solution), "");
    }
    const auto first =
        std::ranges::find_if(lesson.pages, [](const auto& page) { return page.run.has_value(); });
    if (first == lesson.pages.end()) continue;
    play(site, *first);
    EXPECT_LE(site.loaded.size(), first->beside ? 3 : 2) << lesson.name;
  }
  expect_no_need_of_clang(site);
  for (const exercise::Exercise& exercise : exercise::shipped_exercises(site.packed)) {
    if (exercise.runs_host_code()) continue;
    EXPECT_NE(grade(site, exercise, site.packed.text(exercise.starter)).reasons.at(0).kind, "does-not-run")
        << exercise.name;
  }
  for (const std::string& name : catalog::catalog_names(site.packed))
    EXPECT_NO_THROW(site.with_parts([&] { return launch::plan_for({name}, site); })) << name;
  const std::string all = site.everything();
  EXPECT_FALSE(holds(all, system::product_path("kernels/catalog")));
  EXPECT_FALSE(holds(all, system::environment_folder().value_or("/no/environment")));
}

class LecturersWebsite : public testing::Test {
 protected:
  std::string lesson_with(const std::string& pages) {
    folder.write("ada/week/lesson.json", "{\"title\": \"T\", \"pages\": [\n" + pages + "]}");
    return folder.path() / "ada/week/lesson.json";
  }
  [[nodiscard]] std::string at(const std::string& name) const { return folder.path() / name; }
  [[nodiscard]] std::string secret() const { return at("").substr(at("").size() - 7, 6) + '/'; }

  ScratchFolder folder;
  ScopedVariable cache{"XDG_CACHE_HOME", system::cache_folder().value_or(at("cache/warpwalk")).parent_path()};
  ScopedVariable home{"HOME", at("ada")};
};

TEST_F(LecturersWebsite, HoldsOnlyWhatIsUsedAndNoPathOfTheirs) {
  folder.write("ada/week/marks.csv", "unused marks");
  folder.write("ada/headers/factor.h", "#define FACTOR (N + 1)");
  folder.write("shared/x.csv", "a,b\n1,5\n2,6\n");
  const std::string kernel = "#include <factor.h>\n__global__ void scale(int* x) { x[threadIdx.x] *= ";
  folder.write("ada/week/scale.cu", kernel + "FACTOR; }");
  folder.write("ada/week/reference.cu", kernel + "N + 1; }");
  folder.write("ada/week/task/starter.cu", kernel + "1; }");
  folder.write("ada/week/task/solution.cu", kernel + "FACTOR; /* the solution */ }");
  const auto launch_of = [&](const std::string& source, const std::string& more) {
    return fmt::format(R"({{"source": "{}", "include": ["{}"], "defines": ["N={{twice}}"], {}
        "parameters": {{"n": {{"default": 2, "min": 1, "max": 3}}}}, "derived": {{"twice": "2 * n"}},
        "buffers": {{"x": "@{}:b"}}, "launches": [{{"block": 2}}]}})",
                       source, at("ada/headers"), more, at("shared/x.csv"));
  };
  folder.write("ada/week/scale.json", launch_of(at("ada/week/scale.cu"), R"("against": "reference.cu",)"));
  folder.write("ada/week/task/launch.json", launch_of("solution.cu", ""));
  folder.write("ada/week/task/exercise.json", R"({"title": "T", "task": "Scale.", "starter": "starter.cu",
      "solution": "solution.cu", "launch": "launch.json", "results": ["x"], "runs": [{}]})");
  const std::string pages = fmt::format(R"({{"title": "A", "input": "{}", "sliders": ["n"]}},
      {{"title": "B", "exercise": "../../ada/week/task"}})",
                                        at("ada/week/scale.json"));
  OpenedSite site(site_of(lesson_with(pages), {.with_solutions = false}));

  const lesson::Lesson& lesson = site.course.lessons[0];
  EXPECT_EQ(lesson.file, "/course/week/lesson.json");
  for (const std::int64_t n : {1, 2, 3}) {
    const lesson::PageRuns runs = play(site, lesson.pages[0], {{{"n", n}}});
    const Trace& trace = runs.run->replay.trace();
    EXPECT_EQ(contents_after(trace, trace.expectations.at(0).array, 1).bytes.at(0), 5 * (2 * n + 1));
  }
  EXPECT_THAT(site.loaded, ElementsAre("course", StartsWith("lesson-lesson-")));
  const exercise::Exercise& task = lesson.pages[1].exercise.value();
  EXPECT_EQ(task.name, "task");
  EXPECT_THAT(grade(site, task, site.packed.text(task.starter)).reasons.at(0).message, HasSubstr("25"));
  const std::string all = site.everything();
  for (const std::string& kept_back :
       {secret(), std::string("/ada/"), std::string("unused marks"), std::string("/* the solution */")})
    EXPECT_FALSE(holds(all, kept_back)) << kept_back;
}

TEST_F(LecturersWebsite, ACourseOpensAndGradesWithNoSolutionOfAnyKind) {
  folder.write("ada/week/withheld/solution.cu", "// The withheld solution.");
  std::filesystem::copy("tests/lessons/engine/grading/version1", at("ada/week/withheld"));
  lesson_with(R"({"title": "A", "exercise": "withheld"}, {"title": "B", "exercise": "pinned_triad"},
                 {"title": "C", "exercise": "raja_forall"})");
  const std::string file = at("ada/week/course.json");
  folder.write(file, fmt::format(R"({{"title": "Mine", "parts": [{{"title": "P", "lessons": ["{}"]}}]}})",
                                 at("ada/week/lesson.json")));
  OpenedSite site(site_of(file, {.with_solutions = false}));
  EXPECT_THAT(site.site.files.at("index.html"), StartsWith("Mine "));
  const std::vector<lesson::LessonPage>& pages = site.course.lessons.at(0).pages;
  const exercise::Exercise& withheld = pages[0].exercise.value();
  EXPECT_EQ(grade(site, withheld, site.packed.text(withheld.starter)).reasons.at(0).kind, "result");
  const std::string all = site.everything();
  EXPECT_FALSE(holds(all, "solution.c"));
  EXPECT_FALSE(holds(all, secret()));
}

TEST_F(LecturersWebsite, RecordsAProgramOnlyIfAllowed) {
  folder.write("ada/week/program.cu", "#include <cstdio>\nint main() { printf(\"in %s\\n\", __FILE__); }");
  const std::string lesson = lesson_with(R"({"title": "A", "input": "program.cu", "schedule": "reverse"})");
  EXPECT_THAT(input_error_of([&] { site_of(lesson); }),
              AllOf(HasSubstr("lesson.json:2: "), HasSubstr("--run-host-code")));
  OpenedSite site(site_of(lesson, {.runs_host_code = true}));
  const lesson::LessonPage& page = site.course.lessons[0].pages[0];
  EXPECT_NE(page.run->recorded.text, "");
  const lesson::PageRuns runs = play(site, page);
  EXPECT_EQ(output_of(runs.run->replay.trace()), "in program.cu\n");
  EXPECT_EQ(runs.run->replay.trace().files.at(0).name, "program.cu");
  EXPECT_THAT(site.packed.text(page.run->input.text), HasSubstr("int main"));
}

TEST_F(LecturersWebsite, RefusesWhatCannotBeShownOrHeld) {
  const auto refusal = [&](const std::string& pages) {
    return input_error_of([&] { site_of(lesson_with(pages)); });
  };
  EXPECT_THAT(refusal("{\"title\": \"A\", \"text\": \"{1 / 0}\"},\n{\"title\": \"B\", \"text\": \"{x}\"}"),
              AllOf(HasSubstr("lesson.json:2: "), HasSubstr("lesson.json:3: ")));

  folder.write("ada/week/k.h", "");
  folder.write("ada/week/k.cu", "#include \"" + at("ada/week/k.h") + "\"\n__global__ void k() {}");
  folder.write("ada/week/k.json", R"({"source": "k.cu", "launches": [{"block": 1}]})");
  EXPECT_THAT(refusal(R"({"title": "A", "input": "k.json"})"),
              HasSubstr("k.cu: a site cannot hold this source"));

  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): any noise will do.
  std::string noise(26'000'000, ' ');
  for (char& c : noise) c = static_cast<char>('0' + random() % 64);
  folder.write("ada/week/noise.txt", noise);
  EXPECT_THAT(refusal(R"({"title": "A", "listing": "noise.txt"})"),
              AllOf(StartsWith("/course/noise.txt: "), HasSubstr("may have 25 MB")));
}

TEST_F(LecturersWebsite, BuildsAreCappedAndOneThatFailsIsReported) {
  folder.write("ada/week/k.cu", "static_assert(N != 2);\n__global__ void k() {}");
  folder.write("ada/week/k.json", R"({"source": "k.cu", "defines": ["N={n}"], "launches": [{"block": 1}],
      "parameters": {"n": {"default": 1, "min": 1, "max": 1000}, "m": {"default": 1, "min": 1, "max": 1000000}}})");
  const lesson::Course wide = lesson::find_course(
      lesson_with(R"({"title": "A", "input": "k.json", "sliders": ["m", "n"]})"), system::disk());
  const lesson::LessonPage& page = wide.lessons[0].pages[0];
  const web::SliderBuilds capped = web::slider_builds(page, *page.run, system::disk());
  EXPECT_EQ(capped.builds.size(), web::most_builds_of_a_run);
  EXPECT_FALSE(capped.is_complete);

  const web::Website site =
      site_of(lesson_with(R"({"title": "A", "input": "k.json", "sliders": {"n": {"max": 2}}})"));
  ASSERT_EQ(site.warnings.size(), 1);
  EXPECT_THAT(to_string(site.warnings[0]), AllOf(HasSubstr("k.cu:1: "), HasSubstr("no build with N=2")));
}

TEST(SiteParts, ComeFromTheFolderThatIsNamed) {
  const ScratchFolder folder;
  const ScopedVariable named("WARPWALK_SITE_PARTS", folder.path());
  folder.write("index.html", "page");
  folder.write("parts/engine-1.js", "engine");
  EXPECT_THAT(input_error_of(web::find_parts), HasSubstr("it has no service-worker.js"));
  folder.write("service-worker.js", "");
  EXPECT_EQ(
      web::find_parts(),
      (web::SiteFiles{{"index.html", "page"}, {"parts/engine-1.js", "engine"}, {"service-worker.js", ""}}));
}

TEST(SiteFolder, ReplacesAndRemovesOnlyItsOwnFiles) {
  const ScratchFolder folder;
  const std::filesystem::path& root = folder.path();
  folder.write("old/theirs.txt", "kept");
  web::write_site(root, {{"index.html", "1"}, {"old/a.html", "1"}, {"gone/b.html", "1"}, {"edited.cu", "1"}});
  folder.write("edited.cu", "my answer");
  web::write_site(root, {{"index.html", "2"}});
  EXPECT_EQ(system::read_file(root / "index.html"), "2");
  EXPECT_EQ(system::read_file(root / "old/theirs.txt"), "kept");
  EXPECT_EQ(system::read_file(root / "edited.cu"), "my answer");
  EXPECT_FALSE(exists(root / "old/a.html"));
  EXPECT_FALSE(exists(root / "gone"));

  for (const std::string path : {"old/theirs.txt", "edited.cu", "edited.cu/1.html", "old"}) {
    EXPECT_THAT(input_error_of([&] { web::write_site(root, {{"a.html", "3"}, {path, "3"}}); }),
                HasSubstr("is in the site's way"))
        << path;
    EXPECT_FALSE(exists(root / "a.html"));
  }
  folder.write(".warpwalk-site", "warpwalk site 2");
  EXPECT_THAT(input_error_of([&] { web::write_site(root, {}); }), HasSubstr("newer warpwalk"));
}

}  // namespace
}  // namespace warpwalk::tests

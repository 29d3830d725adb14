#include "app/web/recorded_choices.hpp"
#include "app/web/stops.hpp"
#include "kernels/system/disk.hpp"
#include "tests/app/web/sample_site.hpp"
#include "tests/support/samples/samples.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string all_text(const web::Website& site) {
  std::string text;
  for (const auto& [path, contents] : site.files) text += contents;
  return text;
}

TEST(Website, HoldsSolutionsUnlessToldNotToAndNotesOnlyIfAsked) {
  const lesson::Course course = sample_course();
  web::SiteOptions options = on_the_cpu();
  const web::Website usual = site_of(course, options);
  EXPECT_EQ(usual.pages, 9);
  EXPECT_THAT(all_text(usual), AllOf(HasSubstr("Show a solution"), HasSubstr("a * x[i] + y[i];"),
                                     Not(HasSubstr("A note on")), Not(HasSubstr("tests/app"))));
  options.with_solutions = false;
  options.with_notes = true;
  EXPECT_THAT(all_text(site_of(course, options)),
              AllOf(Not(HasSubstr("Show a solution")), Not(HasSubstr("a * x[i] + y[i];")),
                    HasSubstr("A note on the lesson."), HasSubstr("A note on the page.")));
}

TEST(Website, RefusesPagesThatCannotOpenAndLeavesOutSettingsThatFail) {
  const ScratchFolder folder;
  const auto lesson_with = [&](const std::string& pages) {
    folder.write("lesson.json", "{\"title\": \"T\", \"pages\": [\n" + pages + "]}");
    return lesson::find_course(folder.path() / "lesson.json", system::disk());
  };
  folder.write("program.cu", "int main() {}");
  const lesson::Course broken = lesson_with(R"({"title": "A", "text": "{1 / 0}"},
                                       {"title": "B", "input": "program.cu"})");
  EXPECT_THAT(
      input_error_of([&] { site_of(broken, on_the_cpu()); }),
      AllOf(HasSubstr("lesson.json:2: "), HasSubstr("lesson.json:3: "), HasSubstr("--run-host-code")));

  std::filesystem::copy("tests/app/web/sample", folder.path());
  const web::Website site = site_of(
      lesson_with(R"({"title": "A", "input": "twice.json", "sliders": ["n"], "text": "{6 / (n - 2)}"})"),
      on_the_cpu());
  ASSERT_EQ(site.left_out.size(), 1);
  EXPECT_THAT(to_string(site.left_out[0]),
              AllOf(HasSubstr("lesson.json:2: "), HasSubstr("goes without n = 2")));
}

TEST(Website, RecordsFewSettingsAndEverySliderMoves) {
  lesson::LessonPage page;
  for (const std::string name : {"a", "b", "c", "d", "e"}) {
    page.sliders.push_back({.name = name, .default_value = 40, .minimum = 1, .maximum = 1000});
    const std::vector<lesson::PageChoices> choices = web::recorded_choices(page);
    EXPECT_LE(choices.size(), 12 + page.sliders.size());
    for (const spec::Setting& slider : page.sliders) {
      std::set<std::int64_t> values;
      for (const lesson::PageChoices& each : choices) values.insert(each.sliders.at(slider.name));
      EXPECT_EQ(choices.front().sliders.at(slider.name), 40);
      EXPECT_TRUE(values.contains(1000));
      EXPECT_TRUE(values.contains(1) || page.sliders.size() > 2);
    }
  }
}

TEST(Website, ALongRunKeepsTheStepsAroundAPrediction) {
  const auto run =
      diagrams::load_run(std::make_shared<const Trace>(trace_source(
                             "__global__ void k(int* x) {\n for (int i = 0; i < 500; ++i)\n x[0] += i;\n}",
                             {1}, {1}, {zeros(1)})),
                         0, [] { return false; });
  const web::Stops chosen = web::choose_stops(*run, {401}, {407}, 32);
  EXPECT_LT(chosen.stops.size(), 60);
  EXPECT_EQ(chosen.stops.at(chosen.opening).step, 401);
  EXPECT_EQ(chosen.then - chosen.opening, 6);
  EXPECT_EQ(chosen.stops.back().step, run->last_step());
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

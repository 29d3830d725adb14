#include <fmt/format.h>

#include "kernels/system/disk.hpp"
#include "kernels/system/locations.hpp"
#include "lessons/engine/lesson/shown_page.hpp"
#include "tests/app/web/sample_site.hpp"
#include "tests/support/installed.hpp"
#include "tests/support/samples/browser.hpp"
#include "visualizer/export/svg.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

class SiteInChromium : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_installed("chromium")) {
      if (system::environment_variable("CI")) FAIL() << "chromium is not installed";
      GTEST_SKIP() << "chromium is not installed";
    }
    web::write_site(root, site_of(course, on_the_cpu()).files);
    browser.emplace(folder.path());
  }

  void TearDown() override { EXPECT_EQ(browser ? browser->errors() : "", ""); }

  void open(int number, bool on_phone = false) {
    browser->open(root / fmt::format("lessons/sample/{}.html", number), on_phone ? 360 : 1280, 800, on_phone);
    EXPECT_EQ(browser->evaluate("document.documentElement.scrollWidth <= " +
                                std::string(on_phone ? "360" : "1280")),
              "true");
  }

  std::string text_of(const std::string& selector) {
    return browser->evaluate(fmt::format("document.querySelector('{}').innerText", selector));
  }

  std::string seen_in_pictures() {
    return browser->evaluate(
        "all('svg > text').filter((text) => text.checkVisibility()).map((text) => "
        "`<${text.textContent}>`).join('')");
  }

  static std::string hit(int place) { return fmt::format("#board :nth-child({} of .hit)", place + 1); }

  // The page must say what the window would.
  void expect_verdict(int number, const lesson::Guess& guess, bool right) {
    const lesson::LessonPage& page = course.lessons.front().pages.at(number - 1);
    const lesson::Judgement judgement =
        judge(show_page(page, player.play(page), course.glossary).prediction.value(), guess);
    EXPECT_EQ(judgement.right, right);
    EXPECT_EQ(text_of(".outcome"), right ? "Right." : "Not quite.");
    EXPECT_EQ(browser->evaluate("all('#reason p').map((line) => line.textContent).join('\\n')"),
              lesson::plain_text(judgement.reason));
  }

  ScratchFolder folder;
  std::filesystem::path root = folder.path() / "some" / "site";
  lesson::Course course = sample_course();
  session::Session session{services::native_services()};
  session::PageRunner player{session, on_the_cpu().play};
  std::optional<Browser> browser;
};

TEST_F(SiteInChromium, PagesStepSlideShuffleAndKeepProgress) {
  open(1);
  EXPECT_EQ(text_of(".device"), "Recorded on: CPU interpreter");
  EXPECT_THAT(seen_in_pictures(), Not(HasSubstr("<66>")));
  browser->click("#next");
  browser->press("ArrowRight");
  EXPECT_THAT(seen_in_pictures(), HasSubstr("<66>"));
  EXPECT_THAT(text_of(".current"), HasSubstr("y[i] = 2 * x[i]"));
  EXPECT_THAT(text_of(".narration"), HasSubstr("y[2] = 2 * 33 = 66"));
  browser->click("#back");
  EXPECT_THAT(seen_in_pictures(), Not(HasSubstr("<66>")));
  browser->click(".findings button");
  EXPECT_THAT(text_of(".current"), HasSubstr("</script><!-- a race"));
  browser->click(".term");
  EXPECT_EQ(text_of("#meaning"), "One with no element.");
  EXPECT_THAT(text_of("#text"), HasSubstr("3 threads write"));
  browser->click(".setting input");
  EXPECT_THAT(text_of("#text"), HasSubstr("1 thread write"));
  browser->click("#last");
  EXPECT_THAT(seen_in_pictures(), Not(HasSubstr("<66>")));

  const std::string ink = "all('svg text').map((text) => text.getAttribute('fill')).join()";
  EXPECT_THAT(browser->evaluate(ink), Not(HasSubstr(exports::css_colour(diagrams::dark_theme().text))));
  browser->click("#theme");
  open(2);
  EXPECT_THAT(browser->evaluate(ink), HasSubstr(exports::css_colour(diagrams::dark_theme().text)));
  const std::string following_one = browser->evaluate("all('.track .diagram')[0].innerHTML");
  browser->click("[data-look='2']");
  EXPECT_NE(browser->evaluate("all('.track .diagram')[0].innerHTML"), following_one);
  std::set<std::string> outcomes;
  for (int k = 0; k < 6; ++k, browser->click("#shuffle")) outcomes.insert(text_of("#text"));
  EXPECT_GT(outcomes.size(), 1);
  browser->click("#back");
  EXPECT_EQ(browser->evaluate("all('.label').map((label) => label.innerText).join()"),
            "Step 4 of 5,Step 4 of 5");

  open(7, true);
  browser->tap("[data-link]");
  EXPECT_THAT(text_of(".side + .side .current"), HasSubstr("launches"));
  open(8, true);
  EXPECT_THAT(text_of(".device"), HasSubstr("Timed on: NVIDIA"));

  open(9);
  const std::string starter = system::read_file(exercise::find_exercise("saxpy", system::disk()).starter);
  EXPECT_EQ(system::read_file(root / "lessons/sample/saxpy.cu"), starter);
  EXPECT_EQ(browser->evaluate("fetch(byId('starter').href).then((reply) => reply.text())"), starter);
  EXPECT_EQ(text_of("#command"), "warpwalk grade saxpy saxpy.cu");
  EXPECT_THAT(text_of("main"), Not(HasSubstr("a * x[i] + y[i];")));
  browser->click("#solution summary");
  EXPECT_THAT(text_of("main"), HasSubstr("a * x[i] + y[i];"));
  browser->click("#passed");

  browser->open(root / "index.html", 800, 1000);
  EXPECT_EQ(text_of("h1"), "Twice <over>");
  EXPECT_EQ(text_of("#tally"), "1 lesson, 5 of 9 pages done");
  EXPECT_EQ(text_of("#resume"), "Continue: Threads");

  browser->evaluate(R"(localStorage.setItem(progressKey, '{"version": 2}'))");
  open(1);
  EXPECT_THAT(browser->evaluate("Object.values(localStorage).join()"), HasSubstr(R"({"version": 2})"));
  browser->evaluate("Object.defineProperty(window, 'localStorage', {get() { throw new Error('off'); }}), 0");
  browser->click("#theme");
  EXPECT_EQ(text_of("#theme"), "Light");
}

TEST_F(SiteInChromium, PredictionsAreJudgedAsInTheWindow) {
  open(3, true);
  browser->press("End");
  EXPECT_THAT(seen_in_pictures(), Not(HasSubstr("<66>")));
  EXPECT_THAT(text_of("main"), Not(testing::ContainsRegex("pass the test|race, line")));
  for (const int thread : {0, 3}) browser->tap(hit(thread));
  browser->tap("#check");
  expect_verdict(3, {.threads = {{0, 0}, {0, 3}}}, false);
  browser->evaluate(
      "new Promise((done) => setInterval(() => byId('play').innerText === 'Play' && done(), 50))");
  EXPECT_THAT(seen_in_pictures(), HasSubstr("<66>"));
  browser->tap("#again");
  for (const int thread : {0, 1, 2, 3}) browser->tap(hit(thread));
  browser->tap("#check");
  expect_verdict(3, {.threads = {{0, 0}, {0, 1}, {0, 2}, {0, 3}}}, false);

  open(3);
  browser->click(hit(3));
  browser->press(" ");
  for (int k = 0; k < 3; ++k) {
    browser->press("ArrowLeft");
    browser->press(" ");
  }
  browser->press("Enter");
  expect_verdict(3, {.threads = {{0, 0}, {0, 1}, {0, 2}}}, true);
  browser->click(".setting input");
  EXPECT_THAT(text_of("#verdict"), HasSubstr("The answer is thread 0."));

  open(4);
  browser->click(hit(2));
  browser->click("#check");
  EXPECT_EQ(text_of("#reason p"), "You left out 1 cell and chose 1 cell that does not belong.");
  browser->click("#again");
  browser->click(hit(1));
  browser->click("#check");
  EXPECT_EQ(text_of(".outcome"), "Right.");

  open(5);
  for (const std::string typed : {"many", "6,600", "6.65e3", "3300", "6,6", "7000"}) {
    browser->click("#typed");
    browser->evaluate("byId('typed').select()");
    browser->type(typed);
    browser->click("#check");
    const std::optional<double> number = lesson::read_guess(typed);
    if (!number) {
      EXPECT_EQ(text_of("#verdict"), "");
      continue;
    }
    expect_verdict(5, {number}, *number == 6600 || *number == 6650);
    browser->click("#again");
  }

  open(6);
  EXPECT_EQ(text_of("td + td"), "32");
  for (const int choice : {1, 2}) {
    browser->click(fmt::format(".choice[value=\"{}\"]", choice));
    expect_verdict(6, {choice}, choice == 2);
    browser->click("#again");
  }
}

}  // namespace
}  // namespace warpwalk::tests

#include "kernels/system/locations.hpp"
#include "tests/support/installed.hpp"
#include "tests/support/samples/browser.hpp"
#include "tests/visualizer/export/exporting.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class InChromium : public Exporting {
 protected:
  void SetUp() override {
    if (!is_installed("chromium")) {
      if (system::environment_variable("CI")) FAIL() << "chromium is not installed";
      GTEST_SKIP() << "chromium is not installed";
    }
    browser.emplace(folder.path());
  }

  std::string text_of(const std::string& selector) {
    return browser->evaluate("document.querySelector('" + selector + "').innerText");
  }

  std::string position() { return text_of("#position"); }

  std::string diagram_texts() {
    return browser->evaluate(
        "[...document.querySelectorAll('#diagram svg > text')].filter((text) => text.checkVisibility())"
        ".map((text) => `<${text.textContent}>`).join('')");
  }

  std::optional<Browser> browser;
};

TEST_F(InChromium, APageShowsNamesAsCodeAndKeepsTheBackticksOfSource) {
  load(trace_source("__global__ void k(int* in) {\n in[0] = 1; // sets `in` here\n}", {1}, {1}, {zeros(1)}));
  browser->open(save("names.html"), 1280, 720);
  browser->press("ArrowRight");
  EXPECT_THAT(text_of("#narration"), HasSubstr("Thread 0 stores 1 in in[0]."));
  EXPECT_THAT(browser->evaluate("document.querySelector('#narration').innerHTML"),
              HasSubstr("1 in <code>in[0]</code>."));
  EXPECT_THAT(text_of(".lines"), HasSubstr("// sets `in` here"));
}

TEST_F(InChromium, APageStepsByKeysAndButtons) {
  load(trace_sample("tree_of_8"));
  request.view = ViewKind::tree;
  browser->open(save("tree.html"), 1280, 720);
  EXPECT_THAT(text_of("header"), HasSubstr("Recorded on: CPU interpreter"));
  browser->press("ArrowLeft");
  EXPECT_EQ(position(), "Step 1 of 19");
  for (int k = 0; k < 9; ++k) browser->press(k % 2 == 0 ? "ArrowRight" : "PageDown");
  EXPECT_THAT(diagram_texts(), AllOf(HasSubstr("<13>"), testing::Not(HasSubstr("<20>"))));
  browser->click("#next");
  EXPECT_EQ(position(), "Step 11 of 19");
  EXPECT_THAT(diagram_texts(), HasSubstr("<20>"));
  EXPECT_THAT(text_of("#narration"),
              AllOf(HasSubstr("Threads 0 and 1 add the element 2 places to their right."),
                    HasSubstr("t0: cell[0] = 7 + 13 = 20")));
  EXPECT_THAT(text_of(".current"), HasSubstr("cell[t] +="));
  EXPECT_EQ(browser->evaluate("[...document.fonts].map((font) => font.status).join()"),
            "loaded,loaded,loaded");
  browser->press("End");
  browser->click("#back");
  EXPECT_EQ(position(), "Step 18 of 19");
  browser->click("#play");
  EXPECT_EQ(position(), "Step 19 of 19");
  EXPECT_EQ(text_of("#play"), "Play");
}

TEST_F(InChromium, ALongRunFitsAPhoneAndStepsBySwipes) {
  load_long();
  request.view = ViewKind::memory;
  const std::filesystem::path file = save("long.html");
  EXPECT_LT(std::filesystem::file_size(file), 6 << 20);
  browser->open(file, 360, 740, true);
  EXPECT_EQ(browser->evaluate("document.documentElement.scrollWidth"), "360");
  EXPECT_EQ(browser->evaluate("[...document.querySelectorAll('nav button')].map((button) => "
                              "button.getBoundingClientRect()).filter((box) => box.bottom <= 740 && "
                              "box.right <= 360 && box.height >= 44).length"),
            "5");
  EXPECT_THAT(text_of("small"), HasSubstr("only 400 of 1,005 steps are shown"));
  browser->swipe(300, 100, 200);
  browser->swipe(300, 100, 200);
  EXPECT_EQ(position(), "Step 3 of 1,005");
  browser->swipe(100, 300, 200);
  EXPECT_EQ(position(), "Step 2 of 1,005");
  browser->evaluate("document.querySelector('.findings button').click()");
  EXPECT_THAT(position(), AllOf(HasSubstr("Step 503 of 1,005"), HasSubstr("left out")));
}

TEST_F(InChromium, SourceStaysTextAndKeepsItsWidthInAnyFont) {
  load_awkward();
  const std::string line = "x[0] = x[2] < 1 && x[1]; // </script><!-- \"é\" ]]> &amp;";
  browser->open(save("k.html"), 1280, 720);
  EXPECT_THAT(text_of(".findings"), HasSubstr("out-of-bounds, line 2."));
  browser->click(".findings button");
  EXPECT_EQ(text_of(".current"), " " + line);

  request.step = 1;
  browser->open(save("k.svg"), 1280, 720);
  EXPECT_EQ(browser->evaluate("document.querySelectorAll('parsererror').length"), "0");
  EXPECT_THAT(browser->evaluate("document.documentElement.textContent"), HasSubstr(line));
  EXPECT_EQ(browser->evaluate("[...document.querySelectorAll('text')].filter((text) => {"
                              "  const width = Number(text.getAttribute('textLength'));"
                              "  text.style.font = 'bold 30px serif';"
                              "  return !(Math.abs(text.getBBox().width - width) < 3);"
                              "}).map((text) => text.textContent).join()"),
            "");
}

}  // namespace
}  // namespace warpwalk::tests

// A mistake in each format that users write gets its message from the shipped program. Tests that link only a
// few libraries cannot see what goes wrong when all are linked.
#include <fmt/format.h>

#include <map>

#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

struct Sample {
  std::string command;
  std::string text;
};

const std::map<std::string, Sample> samples{
    {"k.cu", {"check launch.json --device cpu", "__global__ void k(float* x) {\n  x[0] *= 2;\n}\n"}},
    {"x.csv", {"check launch.json --device cpu", "value\n1.5\n2.5\n"}},
    {"launch.json", {"check launch.json --device cpu", R"j({
  "version": 1,
  "source": "k.cu",
  "parameters": {"n": {"default": 1, "min": 1, "max": 4}},
  "buffers": {"x": "@x.csv"},
  "launches": [{"block": 1}]
})j"}},
    {"exercise.json", {"grade . k.cu", R"j({
  "title": "Twice", "task": "Double it.",
  "starter": "k.cu", "solution": "k.cu", "launch": "launch.json",
  "runs": [{"set": {"n": 1}}],
  "results": ["x"],
  "tolerance": {"relative": 1e-6},
  "budget": {"rounds": {"at_most": 1}}
})j"}},
    {"lesson.json", {"check lesson.json --device cpu", R"j({
  "title": "Twice",
  "pages": [{
    "title": "One",
    "text": "It has {n} thread.",
    "input": "launch.json",
    "view": "memory"
  }]
})j"}},
    {"course.json", {"check course.json --device cpu", R"j({
  "title": "Course",
  "parts": [{"title": "First",
             "lessons": ["lesson.json"]}]
})j"}}};

struct Mistake {
  const char* file;
  std::string right;
  const char* wrong;
  const char* place;
  const char* cause;
};

class Mistakes : public ShellTest {
 protected:
  Mistakes() {
    for (const auto& [name, sample] : samples) folder.write(name, sample.text);
  }

  [[nodiscard]] Ran use(const std::string& file) const {
    return run(fmt::format("warpwalk {}", samples.at(file).command));
  }
};

TEST_F(Mistakes, TheSamplesHaveNone) {
  for (const auto& [name, sample] : samples) {
    const Ran ran = use(name);
    EXPECT_EQ(ran.status, 0) << name << ran.out << ran.err;
  }
}

TEST_F(Mistakes, EachIsNamedWithItsPlace) {
  for (const auto& [file, right, wrong, place, cause] : std::vector<Mistake>{
           {"k.cu", "x[0]", "y[0]", "k.cu:2:", "\"y\" is undefined"},
           {"k.cu", "{\n", "{  // \x94\x5c\n", "k.cu:1:", "save the file as UTF-8"},
           {"x.csv", "2.5", "2.5 kg", "x.csv:3:", "is not a number"},
           {"x.csv", "value", "0", "x.csv:1:", ":has-header"},
           {"launch.json", "\"version\": 1", "\"version\": 9", "launch.json:2:", "version"},
           {"launch.json", "\"k.cu\",", "\"k.cu\"", "launch.json:4:", "expected"},
           {"launch.json", "\"default\": 1", "\"default\": 7", "launch.json:4:", "default"},
           {"launch.json", "\"buffers\"", "\"bufers\"", "launch.json:5:", "did you mean"},
           {"launch.json", "@x.csv", "zeroes(2)", "launch.json:5:", "did you mean"},
           {"launch.json", "\"block\": 1", "\"block\": 2000", "launch.json:6:", "1024"},
           {"exercise.json", "\"task\"", "\"tusk\"", "exercise.json:2:", "did you mean"},
           {"exercise.json", "\"launch.json\"", "\"absent.json\"", "exercise.json:3:", "no file"},
           {"exercise.json", "\"n\": 1", "\"m\": 1", "exercise.json:4:", "parameter"},
           {"exercise.json", "[\"x\"]", "[\"z\"]", "exercise.json:5:", "no such buffer"},
           {"exercise.json", "1e-6", "-1", "exercise.json:6:", "relative"},
           {"exercise.json", "\"rounds\"", "\"round\"", "exercise.json:7:", "did you mean"},
           {"lesson.json", "\"title\": \"One\"", "\"titel\": \"One\"", "lesson.json:4:", "did you mean"},
           {"lesson.json", "{n}", "{blokcs()}", "lesson.json:5:", "did you mean"},
           {"lesson.json", "\"launch.json\"", "\"absent.json\"", "lesson.json:6:", "absent.json"},
           {"lesson.json", "\"memory\"", "\"memroy\"", "lesson.json:7:", "did you mean"},
           {"course.json", "\"lessons\"", "\"lesons\"", "course.json:4:", "did you mean"},
           {"course.json", "lesson.json", "absent.json", "course.json:4:", "no file"}}) {
    std::string text = samples.at(file).text;
    folder.write(file, text.replace(text.find(right), right.size(), wrong));
    const Ran ran = use(file);
    EXPECT_EQ(ran.status, 2) << wrong;
    EXPECT_THAT(ran.err, testing::AllOf(testing::HasSubstr(place), testing::HasSubstr(cause))) << wrong;
    folder.write(file, samples.at(file).text);
  }
}

}  // namespace
}  // namespace warpwalk::tests

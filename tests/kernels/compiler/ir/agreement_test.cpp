// Holds clang's builds to NVRTC's in what `check --json` does not show, and on the fixtures.
// tests/app/web/parity has the other subjects. docs/compilers.md says how to run more than a sample.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "kernels/catalog/catalog.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "lessons/engine/exercise/exercise.hpp"
#include "tests/kernels/compiler/ir/comparison.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

constexpr const char* fixture_folder = "tests/kernels/compiler/ir/fixtures/";

// Each line has a subject and its aspects, and then the reason after a #.
std::map<std::string, Names> known_disagreements() {
  std::map<std::string, Names> known;
  std::istringstream text(system::read_file("tests/kernels/compiler/ir/disagreements.txt"));
  for (std::string line, subject; std::getline(text, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    if (words >> subject) known[subject] = {std::istream_iterator<std::string>(words), {}};
  }
  return known;
}

void expect_as_listed(const std::string& subject, const Disagreement& found) {
  const Names listed = known_disagreements()[subject];
  for (const auto& [aspect, difference] : found)
    EXPECT_TRUE(listed.contains(aspect)) << subject << ' ' << aspect << "\n  " << difference;
  for (const std::string& aspect : listed)
    EXPECT_TRUE(found.contains(aspect)) << subject << ' ' << aspect << " agrees; take it off the list";
}

Names kernels_in(const fs::path& folder) {
  Names names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".cu") names.insert(entry.path().stem());
  }
  return names;
}

Names catalog_kernels() {
  const std::vector<std::string> names = catalog::catalog_names(system::disk());
  return {names.begin(), names.end()};
}

Names kernel_exercises() {
  Names names;
  for (const exercise::Exercise& exercise : exercise::shipped_exercises(system::disk())) {
    if (!exercise.runs_host_code()) names.insert(exercise.name);
  }
  return names;
}

// Less the kernels that clang refuses, and those whose remainders and tangents magnify a multiply-add's
// rounding.
Names comparable_corpus() {
  Names names = kernels_in("tests/corpus");
  for (const char* name :
       {"cub_scan", "cub_sort", "cub_warps", "maths_double", "maths_float", "maths_remainders"})
    names.erase(name);
  return names;
}

// About one in `step`, and all that are listed. It goes by the name, so that a new subject does not move the
// others in or out.
auto sample_of(const std::string& group, const Names& names, unsigned step) {
  const auto known = known_disagreements();
  std::vector<std::string> chosen;
  for (const std::string& name : names) {
    unsigned sum = 0;
    for (const char letter : name) sum += static_cast<unsigned char>(letter);
    if (sum % step == 0 || known.contains(group + name) ||
        system::environment_variable("WARPWALK_ALL_SUBJECTS"))
      chosen.push_back(name);
  }
  return testing::ValuesIn(chosen);
}

std::string name_of_subject(const testing::TestParamInfo<std::string>& test) { return test.param; }

// With the first launch of its header, or with its launch file.
spec::Request request_of_file(fs::path file) {
  constexpr std::string_view mark = "// launch: ";
  const std::string text = system::read_file(file);
  const std::size_t start = std::min(text.find(mark), text.size() - mark.size()) + mark.size();
  if (fs::exists(fs::path(file).replace_extension(".json"))) file.replace_extension(".json");
  return cpu_request(file, text.substr(start, text.find('\n', start) - start));
}

using ClangOnCatalog = testing::TestWithParam<std::string>;
using ClangOnFixtures = testing::TestWithParam<std::string>;

TEST_P(ClangOnCatalog, AgreesWithNvrtc) {
  expect_as_listed("catalog/" + GetParam(), compare_compilers(cpu_request(GetParam()), Depth::events));
}

TEST_P(ClangOnFixtures, AgreesWithNvrtc) {
  expect_as_listed(
      "fixtures/" + GetParam(),
      compare_compilers(request_of_file(fixture_folder + GetParam() + ".cu"), Depth::words_and_arrays));
}

using OptimisedCatalog = testing::TestWithParam<std::string>;
using OptimisedCorpus = testing::TestWithParam<std::string>;
using OptimisedFixtures = testing::TestWithParam<std::string>;

TEST_P(OptimisedCatalog, GivesTheResultsOfClangsDebugBuild) {
  EXPECT_THAT(compare_builds(cpu_request(GetParam())), testing::IsEmpty());
}

TEST_P(OptimisedCorpus, GivesTheResultsOfClangsDebugBuild) {
  EXPECT_THAT(compare_builds(request_of_file("tests/corpus/" + GetParam() + ".cu")), testing::IsEmpty());
}

TEST_P(OptimisedFixtures, GivesTheResultsOfClangsDebugBuild) {
  // It takes the magnitude of a 128-bit integer.
  const Disagreement expected =
      GetParam() == "other_integers" ? Disagreement{{"optimised", "not translated"}} : Disagreement{};
  EXPECT_EQ(compare_builds(request_of_file(fixture_folder + GetParam() + ".cu")), expected);
}

TEST(ClangOnOpenCl, AgreesWithNvrtc) {
  for (const char* name : {"sum", "triad"}) {
    const spec::Request request =
        cpu_request(fmt::format("kernels/portability/examples/opencl/{}.json", name));
    EXPECT_THAT(compare_compilers(request, Depth::events), testing::IsEmpty()) << name;
  }
  const spec::Request features = cpu_request("tests/kernels/portability/fixtures/features.json");
  EXPECT_THAT(compare_compilers(features, Depth::arguments), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Each, ClangOnCatalog, sample_of("catalog/", catalog_kernels(), 4), name_of_subject);
INSTANTIATE_TEST_SUITE_P(Each, ClangOnFixtures, sample_of("fixtures/", kernels_in(fixture_folder), 1),
                         name_of_subject);
INSTANTIATE_TEST_SUITE_P(Each, OptimisedCatalog, sample_of("optimised/", catalog_kernels(), 8),
                         name_of_subject);
INSTANTIATE_TEST_SUITE_P(Each, OptimisedCorpus, sample_of("optimised/", comparable_corpus(), 4),
                         name_of_subject);
INSTANTIATE_TEST_SUITE_P(Each, OptimisedFixtures, sample_of("optimised/", kernels_in(fixture_folder), 1),
                         name_of_subject);

TEST(ClangsDisagreements, NameOnlySubjectsThatExist) {
  const std::map<std::string, Names> subjects{{"catalog", catalog_kernels()},
                                              {"cases", kernels_in("tests/cases")},
                                              {"corpus", kernels_in("tests/corpus")},
                                              {"fixtures", kernels_in(fixture_folder)},
                                              {"exercises", kernel_exercises()}};
  for (const auto& [subject, aspects] : known_disagreements()) {
    const fs::path path = subject;
    EXPECT_TRUE(subjects.at(path.parent_path()).contains(path.filename())) << subject;
  }
}

}  // namespace
}  // namespace warpwalk::tests

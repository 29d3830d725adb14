#include "kernels/base/message.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <regex>

#include "kernels/base/error.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/base/words.hpp"
#include "messages/compiler.hpp"
#include "messages/findings.hpp"
#include "messages/launch.hpp"
#include "messages/programs.hpp"

namespace warpwalk::tests {
namespace {

std::set<std::string> ids_in_the_product() {
  std::set<std::string> ids;
  for (const char* folder : {"app", "kernels", "lessons", "visualizer"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (file.path().extension() != ".cpp" && file.path().extension() != ".hpp") continue;
      std::ifstream stream(file.path());
      for (std::string word; stream >> word;) {
        for (std::size_t at = word.find("msg::"); at != std::string::npos; at = word.find("msg::", at + 1)) {
          const std::string rest = word.substr(at + 5);
          ids.emplace(rest.begin(), std::ranges::find_if_not(rest, words::is_name_character));
        }
      }
    }
  }
  return ids;
}

std::set<std::string> fields_in(const std::string& wording) {
  static const std::regex field(R"([{~](?=(\w+)))");
  std::set<std::string> names;
  for (auto found = std::sregex_iterator(wording.begin(), wording.end(), field);
       found != std::sregex_iterator(); ++found)
    names.insert(words::lower_case(found->str(1)));
  return names;
}

TEST(Catalog, HasNoEntryOrParameterThatNothingUses) {
  std::set<std::string> used = ids_in_the_product();
  for (const auto& [id, entry] : message_catalog()) {
    std::set<std::string> fields;
    for (const auto& [audience, wording] : entry.wordings) fields.merge(fields_in(wording));
    for (const std::string& parameter : entry.parameters) EXPECT_EQ(fields.erase(parameter), 1) << id;
    used.merge(fields);
  }
  for (const auto& [id, entry] : message_catalog()) EXPECT_TRUE(used.contains(id)) << id;
}

TEST(Catalog, WordsEveryEntryForEveryAudience) {
  const std::map<std::string, Audience> audiences{{"", {}},
                                                  {"hip", {.language = Language::hip}},
                                                  {"opencl", {.language = Language::opencl}},
                                                  {"window", {FrontEndKind::window}},
                                                  {"grader", {FrontEndKind::grader}}};
  for (const auto& [id, entry] : message_catalog()) {
    SCOPED_TRACE(id);
    const Message message(Message::Kind::entry, id, std::vector<Message>(entry.parameters.size(), 2));
    std::set<std::string> variants;
    EXPECT_EQ(entry.wordings.at(0).first, "");
    for (const auto& [variant, wording] : entry.wordings) {
      EXPECT_TRUE(variants.insert(variant).second) << "it is defined twice";
      // A field that names nothing throws. One that names an entry with parameters gives that entry's id.
      const std::string text = message.text(audiences.at(variant));
      EXPECT_NE(text, "");
      EXPECT_EQ(std::ranges::count(text, '`') % 2, 0) << text;
      for (const std::string& field : fields_in(wording)) {
        if (!message_catalog().contains(field) || std::ranges::count(entry.parameters, field) != 0) continue;
        EXPECT_THAT(message_catalog().at(field).parameters, testing::IsEmpty()) << field;
      }
    }
  }
}

TEST(Catalog, NamesNoFlagOrCommandInTheWindow) {
  std::ifstream commands("kernels/base/messages/commands.txt");
  std::set<std::string> only_for_commands;
  for (std::string line; std::getline(commands, line);)
    only_for_commands.insert(line.substr(0, line.find_first_of("(:")));
  const std::regex flag_or_command("--[a-z]| -[DI]\\b|`warpwalk ");
  for (const auto& [id, entry] : message_catalog()) {
    if (only_for_commands.contains(id)) continue;
    for (const int number : {1, 2}) {
      const Message message(Message::Kind::entry, id, std::vector<Message>(entry.parameters.size(), number));
      const std::string text = message.text({FrontEndKind::window});
      EXPECT_FALSE(std::regex_search(text, flag_or_command)) << id << ": " << text;
    }
  }
}

static_assert(!std::constructible_from<InputError, const char*>);
static_assert(!std::constructible_from<InputError, std::string, int, std::string>);

TEST(InputError, NestsWithItsPlacesAndStaysData) {
  const InputError error({{"k.cu", 3, msg::by_kernel_choice()}, {"k.h", 0, "b"}, {"", 0, "c"}});
  EXPECT_STREQ(error.what(), "k.cu:3: with --kernel\nk.h: b\nc");
  EXPECT_EQ(msg::compiler_failed(error.message()).text({FrontEndKind::window}),
            "the compiler failed: k.cu:3: under Launch\nk.h: b\nc");
}

TEST(Message, SuggestsANameThatIsKnown) {
  const std::vector<std::string> known{"threads", "n"};
  EXPECT_EQ(msg::no_such_setting("thraeds", known).text(),
            "there is no parameter 'thraeds'; did you mean 'threads'?");
  EXPECT_EQ(msg::no_such_setting("size", known).text(),
            "there is no parameter 'size'; choose from threads and n");
  EXPECT_EQ(msg::no_such_setting(std::string(61, 'x'), std::vector<std::string>{}).text(),
            "there is no parameter '" + std::string(60, 'x') + "...'");
}

TEST(Message, IsWordedForItsFrontEnd) {
  const Message message = msg::kernel_defined_twice("add", msg::line_in_file("", 3));
  EXPECT_THAT(message.text(),
              testing::HasSubstr("at line 3. Rename one, as in `add_2`, and choose with --kernel;"));
  EXPECT_THAT(message.text({FrontEndKind::window}), testing::HasSubstr("and choose under Launch;"));
}

TEST(Message, IsWordedForItsLanguageButNotItsArguments) {
  const Message fix = msg::uninitialized_shared_fix("__syncthreads()", true);
  EXPECT_THAT(fix.text({.language = Language::opencl}),
              testing::EndsWith("Clear `__syncthreads()` first, and then call barrier()."));
  EXPECT_THAT(fix.text({.language = Language::hip}), testing::EndsWith("call __syncthreads()."));
  EXPECT_THAT(msg::leak_fix(false, true).text({.language = Language::hip}),
              testing::StartsWith("Call hipFree after the last use, and hipHostFree for pinned memory."));
}

TEST(Message, CountsAndCapitalises) {
  EXPECT_EQ(msg::leak(std::vector{msg::code("a"), msg::more(2)}, 4096, 1).text(),
            "The program never frees `a` and 2 more: 4,096 bytes in 1 allocation.");
  EXPECT_EQ(msg::absent_lanes("thread 0", 0xffff, 1, 3).text(),
            "Thread 0 gives the mask 0x0000ffff, which names lane 3. That lane never makes this call.");
  EXPECT_EQ(msg::other_overruns(std::vector<std::string>{"x", "y"}).text(),
            "This line also goes outside `x` and `y`.");
}

TEST(Message, TakesListsAndLeavesItsArgumentsAsTheyAre) {
  EXPECT_THAT(msg::name_from_missing_header("{name} \\", std::vector<std::string>{"a", "b", "c"}, "N").text(),
              testing::StartsWith("{name} \\; if it comes from a, b or c, which"));
  EXPECT_EQ(msg::unclosed_brace("f").text(), "f has a { that nothing closes");
  EXPECT_EQ(Message().then("One.").then({}).then("Two.").text(), "One. Two.");
}

TEST(Message, ComesBackFromItsBytes) {
  const Message message = msg::inside_library(msg::no_header("a.h"), "b.h", 7).then("More.");
  FieldWriter write;
  write(message);
  Message read;
  FieldReader reader(write.bytes());
  reader(read);
  EXPECT_EQ(read, message);
  EXPECT_NE(read, msg::inside_library(msg::no_header("a.h"), "b.h", 8).then("More."));
}

}  // namespace
}  // namespace warpwalk::tests

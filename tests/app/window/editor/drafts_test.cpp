#include <gmock/gmock.h>

#include <csignal>

#include "app/window/editor/draft_store.hpp"
#include "kernels/system/locations.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

const editor::Draft example{"/course/sum.cu", "int a;\n", "int é;\n"};

TEST(Drafts, VersionOneStaysReadable) {
  const std::string bytes = system::read_file("tests/app/window/editor/fixtures/version1.draft");
  EXPECT_EQ(std::get<editor::Draft>(editor::decode_draft(bytes)), example);
  EXPECT_EQ(encode_draft(example), bytes);
  for (std::size_t length = 0; length < bytes.size(); ++length)
    EXPECT_EQ(std::get<editor::DraftFault>(editor::decode_draft(bytes.substr(0, length))),
              editor::DraftFault::damaged);
}

TEST(Drafts, ADamagedOrNewerOneIsSetAside) {
  for (const auto& [bytes, why] : {std::pair("warpwalk draft 1\nsource 99\nx", "is damaged"),
                                   std::pair("warpwalk draft 2\nanything", "newer warpwalk")}) {
    const ScratchFolder data;
    data.write("drafts/sum-1.draft", bytes);
    editor::DraftStore store(data.path());
    EXPECT_EQ(store.adopt(example.source), std::nullopt);
    EXPECT_THAT(store.take_notice(), HasSubstr(why));
    store.keep(example);
    EXPECT_EQ(system::read_file(data.path() / "set-aside/sum-1.draft"), bytes);
  }
}

TEST(Drafts, OneOutlivesAKilledProcess) {
  const ScratchFolder data;
  const auto crash = [&] {
    editor::DraftStore store(data.path());
    store.keep(example);
    std::ignore = std::raise(SIGKILL);
  };
  EXPECT_EXIT(crash(), testing::KilledBySignal(SIGKILL), "");
  editor::DraftStore store(data.path());
  EXPECT_EQ(store.adopt("/course/other.cu"), std::nullopt);
  EXPECT_EQ(store.adopt(example.source), example);
  store.discard();
  EXPECT_TRUE(std::filesystem::is_empty(data.path() / "drafts"));
}

TEST(Drafts, LiveInTheUsersDataFolder) {
  const ScopedVariable home("HOME", "/home/ada");
  const ScopedVariable relative("XDG_DATA_HOME", "data");
  EXPECT_EQ(system::data_folder(), "/home/ada/.local/share/warpwalk");
  const ScopedVariable absolute("XDG_DATA_HOME", "/data");
  EXPECT_EQ(system::data_folder(), "/data/warpwalk");
}

}  // namespace
}  // namespace warpwalk::tests

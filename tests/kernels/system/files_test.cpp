#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "kernels/base/compression.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/system/spawn.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

namespace fs = std::filesystem;
using testing::EndsWith;
using testing::HasSubstr;

std::ptrdiff_t file_count(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

TEST(Files, ReadsBackWhatWasWritten) {
  const ScratchFolder folder;
  const std::string contents = std::string("a\0\r\n\xff", 5) + std::string(200000, 'x');
  system::write_file(folder.path() / "f", "old");
  system::write_file(folder.path() / "f", contents);
  EXPECT_EQ(system::read_file(folder.path() / "f"), contents);
  EXPECT_EQ(file_count(folder.path()), 1);
}

TEST(Files, ErrorsNameThePathAndTheCause) {
  const ScratchFolder folder;
  EXPECT_EQ(input_error_of([] { system::read_file("absent.cu"); }),
            "absent.cu: cannot read this file: No such file or directory");
  EXPECT_THAT(input_error_of([&] { system::read_file(folder.path()); }), EndsWith("Is a directory"));
  EXPECT_THAT(input_error_of([&] { system::write_file(folder.path(), ""); }), EndsWith("Is a directory"));
  EXPECT_THAT(input_error_of([&] { system::write_file(folder.path() / "absent/f", ""); }),
              EndsWith("absent/f: cannot write this file: its folder does not exist"));
}

TEST(Files, AWriteThatFailsHalfwayLosesNothing) {
  const ScratchFolder folder;
  folder.write("f", "old");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = input_error_of([&] { folder.write("f", std::string(1000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(error, HasSubstr("cannot write this file"));
  EXPECT_EQ(system::read_file(folder.path() / "f"), "old");
  EXPECT_EQ(file_count(folder.path()), 1);
}

// From now on, opening a file with no name fails as it does there.
void as_on_nfs() {
  std::array<sock_filter, 7> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 4),
                                    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
                                    BPF_STMT(BPF_ALU | BPF_AND | BPF_K, O_TMPFILE),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, O_TMPFILE, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{steps.size(), steps.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    _exit(2);
}

void die_halfway() {
  std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
  const rlimit small{100, 100};
  setrlimit(RLIMIT_FSIZE, &small);
}

// Writes 1,000 bytes in a process of its own, and returns how that ended.
int write_after(const std::function<void()>& preparation, const fs::path& file) {
  const pid_t writer = fork();
  if (writer != 0) return system::wait_status(writer);
  preparation();
  system::write_file(file, std::string(1000, 'x'));
  _exit(0);
}

std::ptrdiff_t count_once_swept(const fs::path& folder, std::ptrdiff_t expected) {
  for (int tries = 0; tries < 3000 && file_count(folder) != expected; ++tries) usleep(10'000);
  return file_count(folder);
}

TEST(Files, AKillDuringAWriteLeavesNothing) {
  const ScratchFolder folder;
  folder.write("f", "old");
  for (const char* name : {"f", "new"}) {
    EXPECT_EQ(write_after(die_halfway, folder.path() / name), SIGKILL);
    EXPECT_EQ(count_once_swept(folder.path(), 1), 1);
    EXPECT_EQ(write_after([] { as_on_nfs(), die_halfway(); }, folder.path() / name), SIGKILL);
    EXPECT_EQ(count_once_swept(folder.path(), 1), 1);
  }
  EXPECT_EQ(system::read_file(folder.path() / "f"), "old");
}

TEST(Files, AreWrittenWhereEveryFileNeedsAName) {
  const ScratchFolder folder;
  folder.write("f", "old");
  for (const char* name : {"f", "new"}) {
    EXPECT_EQ(write_after(as_on_nfs, folder.path() / name), 0);
    EXPECT_EQ(system::read_file(folder.path() / name), std::string(1000, 'x'));
  }
  EXPECT_EQ(file_count(folder.path()), 2);
}

TEST(Files, AReadOnlyFolderLosesNothing) {
  using std::filesystem::perms;
  const ScratchFolder folder;
  folder.write("f", "old");
  std::filesystem::permissions(folder.path() / "f", perms::all);
  std::filesystem::permissions(
      folder.path(), perms::owner_read | perms::owner_exec | perms::others_exec | perms::group_exec);
  // Permissions do not bind root.
  const uid_t user = geteuid();
  constexpr uid_t nobody = 65534;
  ASSERT_EQ(seteuid(user == 0 ? nobody : user), 0);
  const std::string error = input_error_of([&] { system::write_file(folder.path() / "f", "new"); });
  ASSERT_EQ(seteuid(user), 0);
  std::filesystem::permissions(folder.path(), perms::owner_all);

  EXPECT_THAT(error, EndsWith("f: cannot write this file: Permission denied"));
  EXPECT_EQ(system::read_file(folder.path() / "f"), "old");
}

TEST(Files, ReplacingKeepsLinksAndPermissions) {
  const ScratchFolder folder;
  folder.write("target", "old");
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.path() / "target", own);
  fs::create_symlink("target", folder.path() / "link");
  folder.write("link", "new");
  EXPECT_EQ(system::read_file(folder.path() / "target"), "new");
  EXPECT_EQ(fs::status(folder.path() / "target").permissions(), own);
}

TEST(Locations, TheCacheFollowsTheXdgRules) {
  const ScopedVariable home("HOME", "/home/learner");
  const auto cache_with = [](const char* value) {
    const ScopedVariable cache("XDG_CACHE_HOME", value);
    return system::cache_folder();
  };
  EXPECT_EQ(cache_with("/fast"), "/fast/warpwalk");
  EXPECT_EQ(cache_with("relative"), "/home/learner/.cache/warpwalk");
  const ScopedVariable no_home("HOME", "");
  EXPECT_EQ(cache_with(""), std::nullopt);
}

TEST(Locations, TheProductsFilesAreFoundFromAnyFolder) {
  const fs::path checkout = fs::current_path();
  fs::current_path("/");
  EXPECT_TRUE(fs::equivalent(system::product_path("kernels"), checkout / "kernels"));
  EXPECT_EQ(system::sibling_program("system_tests"), system::running_program());
  EXPECT_THAT(input_error_of([] { system::sibling_program("absent"); }), HasSubstr("./run"));
  EXPECT_EQ(system::find_font("SourceCodePro-Regular.ttf").has_value(),
            system::environment_folder().has_value());
  EXPECT_FALSE(system::find_font("absent.ttf"));
  fs::current_path(checkout);
}

TEST(Compression, RefusesDamageAndExcess) {
  const std::string data(1 << 24, '\0');
  const std::string frame = compress(data);
  EXPECT_TRUE(decompress(frame, data.size()) == data);
  EXPECT_EQ(decompress(compress(""), 0), "");
  EXPECT_FALSE(decompress(frame, data.size() - 1));
  EXPECT_FALSE(decompress(frame.substr(0, frame.size() - 1), data.size()));
  EXPECT_FALSE(decompress("", data.size()));
}

TEST(Fields, NumbersAreVarintsAndListsLeadWithTheirLength) {
  FieldWriter write;
  write(300U, true, std::vector<std::string>{"ab", ""});
  EXPECT_EQ(write.bytes(), std::string({'\xac', 2, 1, 2, 2, 'a', 'b', 0}));
}

template <typename T>
bool reads_as(std::string_view bytes) {
  T value{};
  FieldReader read(bytes);
  read(value);
  return read.read_exactly();
}

TEST(Fields, RefusesWhatDoesNotFit) {
  EXPECT_TRUE(reads_as<std::uint16_t>("\xac\x02"));
  EXPECT_FALSE(reads_as<std::uint8_t>("\xac\x02"));
  EXPECT_FALSE(reads_as<std::uint16_t>("\xac"));
  EXPECT_FALSE(reads_as<bool>("\x02"));
  EXPECT_FALSE(reads_as<bool>("\x01\x01"));
  EXPECT_FALSE(reads_as<std::string>("\x03xy"));
  EXPECT_FALSE(reads_as<std::vector<std::string>>("\xff\xff\xff\xff\x7f"));
}

}  // namespace
}  // namespace warpwalk::tests

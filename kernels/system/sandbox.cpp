#include "kernels/system/sandbox.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include "kernels/system/spawn.hpp"

namespace warpwalk::system {
namespace {

namespace fs = std::filesystem;

// The kernel's interface, which is newer than the headers of the oldest system that we run on.
namespace landlock {

constexpr long create_ruleset = 444;
constexpr long add_rule = 445;
constexpr long restrict_self = 446;
constexpr int ask_for_version = 1;
constexpr int path_beneath = 1;

constexpr std::uint64_t to_read = 0b1101;                    // Execute, read a file, list a folder.
constexpr std::uint64_t of_files = (1U << 14) | 0b111;       // The rights that a plain file can have.
constexpr std::array rights_in_version{0, 13, 14, 15};       // Each version adds to the low bits.
constexpr std::uint64_t outside_sockets_and_signals = 0b11;  // From version 6.

struct Ruleset {
  std::uint64_t file_rights = 0;
  std::uint64_t network_rights = 0;
  std::uint64_t scopes = 0;
};

struct [[gnu::packed]] Rule {
  std::uint64_t rights = 0;
  std::int32_t descriptor = 0;
};

}  // namespace landlock

bool restrict_by_landlock(const Sandbox& sandbox) {
  const long version = syscall(landlock::create_ruleset, nullptr, 0, landlock::ask_for_version);
  if (version < 1) return false;
  const std::uint64_t all = (std::uint64_t{1} << landlock::rights_in_version.at(std::min(version, 3L))) - 1;
  const landlock::Ruleset handled{all, 0, version >= 6 ? landlock::outside_sockets_and_signals : 0};
  const Descriptor rules(static_cast<int>(syscall(landlock::create_ruleset, &handled, sizeof handled, 0)));
  const auto allow = [&](const fs::path& path, std::uint64_t rights) {
    const Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
    std::error_code absent;
    const landlock::Rule rule{fs::is_directory(path, absent) ? rights : rights & landlock::of_files,
                              file.number()};
    syscall(landlock::add_rule, rules.number(), landlock::path_beneath, &rule, 0);
  };
  for (const fs::path& path : sandbox.readable) allow(path, landlock::to_read);
  for (const fs::path& path : sandbox.writable) allow(path, all);
  return syscall(landlock::restrict_self, rules.number(), 0) == 0;
}

bool set_for_self(const char* setting, const std::string& value) {
  return static_cast<bool>(std::ofstream(fs::path("/proc/self") / setting) << value << std::flush);
}

bool bind_into(const fs::path& root, const fs::path& path, bool is_writable) {
  const fs::path target = root / path.relative_path();
  std::error_code reported_by_mounting;
  const bool is_folder = fs::is_directory(path, reported_by_mounting);
  fs::create_directories(is_folder ? target : target.parent_path(), reported_by_mounting);
  if (!is_folder) close(open(target.c_str(), O_CREAT | O_CLOEXEC, 0));
  if (mount(path.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr) != 0) return false;
  if (is_writable) return true;
  // The kernel refuses a remount that would drop one of these.
  struct statvfs facts{};
  statvfs(target.c_str(), &facts);
  const unsigned long kept = facts.f_flag & (MS_NOSUID | MS_NODEV | MS_NOEXEC);
  return mount(nullptr, target.c_str(), nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | kept, nullptr) == 0;
}

bool change_root(const Sandbox& sandbox) {
  const std::string user = fmt::format("{0} {0} 1", geteuid());
  const std::string group = fmt::format("{0} {0} 1", getegid());
  const fs::path& root = sandbox.empty_folder;
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 || !set_for_self("setgroups", "deny") ||
      !set_for_self("uid_map", user) || !set_for_self("gid_map", group) ||
      mount("tmpfs", root.c_str(), "tmpfs", 0, "size=1m") != 0)
    return false;
  // Programs find themselves through /proc. Its links into other processes do not open from a namespace.
  std::map<fs::path, bool> is_writable{{"/proc", false}};
  for (const auto* paths : {&sandbox.readable, &sandbox.writable}) {
    for (const fs::path& path : *paths) {
      std::error_code absent;
      const fs::path real = fs::canonical(path, absent);
      if (!absent) is_writable[real] = is_writable[path.lexically_normal()] = paths == &sandbox.writable;
    }
  }
  fs::path last;
  for (const auto& [path, may_write] : is_writable) {
    if (!last.empty() && lies_within(path, last)) continue;
    if (!bind_into(root, path, may_write)) return false;
    last = path;
  }
  return chroot(root.c_str()) == 0 && chdir("/") == 0;
}

// Some systems let a process into a namespace and then refuse it everything there, and there is no way back.
bool can_change_root(const Sandbox& sandbox) {
  const pid_t trial = fork();
  if (trial == 0) _exit(change_root(sandbox) ? 0 : 1);
  return trial > 0 && wait_status(trial) == 0;
}

// Root's, or those that a new namespace gives. With them a program could change its root again.
bool drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_capset, &header, none.data()) == 0;
}

}  // namespace

// Either keeps other files' contents out. A root of its own also hides their names, and Landlock also shuts
// /proc, so both are used where there are both.
bool enter_sandbox(const Sandbox& sandbox) {
  const bool has_own_root = can_change_root(sandbox) && change_root(sandbox);
  if (!drop_capabilities()) return false;
  const bool is_landlocked = restrict_by_landlock(sandbox);
  prctl(PR_SET_DUMPABLE, 0);  // So that what it starts cannot read or change its memory.
  return has_own_root || is_landlocked;
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  const fs::path way = path.lexically_relative(folder);
  return !way.empty() && *way.begin() != "..";
}

}  // namespace warpwalk::system

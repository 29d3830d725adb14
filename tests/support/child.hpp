// A program that a test starts, and that ends with it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpwalk::tests {

class Child {
 public:
  // `environment` is as for env(1): NAME=VALUE, after any "-u", NAME. Both output streams go to `log`.
  Child(const std::vector<std::string>& environment, const std::vector<std::string>& command,
        const std::filesystem::path& log);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Its exit status, or 128 plus its signal, once it has ended.
  std::optional<int> poll();
  int wait();
  void crash();  // Ends it with no chance to tidy up.
  void pause() const;
  void resume() const;

 private:
  std::optional<int> reap(int options);

  pid_t pid_ = 0;
  std::optional<int> status_;
};

}  // namespace warpwalk::tests

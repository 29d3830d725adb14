#include "lessons/engine/progress/file/progress_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "kernels/base/error.hpp"
#include "kernels/system/descriptor.hpp"
#include "kernels/system/files.hpp"
#include "messages/window.hpp"

namespace warpwalk::progress {
namespace {

class ProgressFile final : public ProgressStorage {
 public:
  explicit ProgressFile(std::optional<std::filesystem::path> folder) : folder_(std::move(folder)) {}

  // The lock has a file of its own, since each write replaces the other. Where locks do not work, the work
  // goes on without.
  void while_locked(const std::function<void()>& work) override {
    if (!folder_) throw InputError(msg::no_folder_for_progress());
    std::error_code reported_by_the_write;
    std::filesystem::create_directories(*folder_, reported_by_the_write);
    const system::Descriptor lock(
        ::open((*folder_ / "progress.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (::flock(lock.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      if (std::chrono::steady_clock::now() > deadline) throw InputError(msg::progress_file_locked());
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    work();
  }

  [[nodiscard]] std::string name() const override { return folder_.value() / "progress.json"; }

  std::optional<std::string> read() override {
    return std::filesystem::exists(name()) ? std::optional(system::read_file(name())) : std::nullopt;
  }

  void write(const std::string& text) override { system::write_file(name(), text); }

  std::string set_aside() override {
    std::filesystem::path aside;
    for (int number = 1; aside.empty() || exists(symlink_status(aside)); ++number)
      aside = folder_.value() / fmt::format("progress-damaged-{}.json", number);
    std::filesystem::rename(name(), aside);
    return aside;
  }

 private:
  std::optional<std::filesystem::path> folder_;
};

}  // namespace

std::unique_ptr<ProgressStorage> progress_file_in(std::optional<std::filesystem::path> folder) {
  return std::make_unique<ProgressFile>(std::move(folder));
}

}  // namespace warpwalk::progress

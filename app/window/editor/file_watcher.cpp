#include "app/window/editor/file_watcher.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace warpwalk::editor {

namespace fs = std::filesystem;

FileWatcher::FileWatcher(std::function<void()> wake)
    : wake_(std::move(wake)),
      events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      stop_(eventfd(0, EFD_CLOEXEC)) {
  if (events_.is_open() && stop_.is_open()) listener_ = std::thread([this] { listen(); });
}

FileWatcher::~FileWatcher() {
  if (!listener_.joinable()) return;
  eventfd_write(stop_.number(), 1);
  listener_.join();
}

bool FileWatcher::watch(const std::vector<fs::path>& files) {
  if (!listener_.joinable()) return false;
  const std::scoped_lock lock(mutex_);
  std::set<int> unused;
  for (const auto& [place, file] : files_) unused.insert(place.first);
  files_.clear();
  bool all_watched = true;
  for (const fs::path& file : files) {
    std::error_code ignored;
    // Saving may replace a link or its target.
    for (const fs::path& path : {fs::absolute(file, ignored), fs::weakly_canonical(file, ignored)}) {
      const int folder =
          inotify_add_watch(events_.number(), path.parent_path().c_str(), IN_CLOSE_WRITE | IN_MOVED_TO);
      if (folder < 0 && errno == ENOSPC) all_watched = false;
      if (folder >= 0) files_.emplace(std::pair(folder, path.filename().string()), file);
      unused.erase(folder);
    }
  }
  for (const int folder : unused) inotify_rm_watch(events_.number(), folder);
  return all_watched;
}

std::set<fs::path> FileWatcher::take_saved() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(saved_, {});
}

bool FileWatcher::read_events() {
  std::array<char, 16384> bytes{};
  const ssize_t length = ::read(events_.number(), bytes.data(), bytes.size());
  const std::scoped_lock lock(mutex_);
  bool any = false;
  for (std::size_t at = 0; std::cmp_less(at, length);) {
    inotify_event event{};
    std::memcpy(&event, &bytes.at(at), sizeof event);
    const std::string name = event.len > 0 ? &bytes.at(at + sizeof event) : "";
    at += sizeof event + event.len;
    for (const auto& [place, file] : files_) {
      if ((event.mask & IN_Q_OVERFLOW) == 0 && place != std::pair(event.wd, name)) continue;
      saved_.insert(file);
      any = true;
    }
  }
  return any;
}

void FileWatcher::listen() {
  // One save may be several writes, and "save all" several files.
  constexpr int settling_milliseconds = 40;
  std::array<pollfd, 2> waits{{{stop_.number(), POLLIN, 0}, {events_.number(), POLLIN, 0}}};
  while (waits[0].revents == 0) {
    if (poll(waits.data(), waits.size(), -1) <= 0 || !read_events()) continue;
    poll(waits.data(), 1, settling_milliseconds);
    read_events();
    wake_();
  }
}

}  // namespace warpwalk::editor

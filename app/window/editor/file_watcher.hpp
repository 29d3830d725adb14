// Tells when files are saved. It watches their folders, since editors save by renaming a new file into place.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "kernels/system/descriptor.hpp"

namespace warpwalk::editor {

class FileWatcher {
 public:
  // `wake` is called from another thread, which otherwise sleeps, when there are files to take.
  explicit FileWatcher(std::function<void()> wake);
  FileWatcher(const FileWatcher&) = delete;
  FileWatcher& operator=(const FileWatcher&) = delete;
  ~FileWatcher();

  // In place of those watched so far. They need not exist. Returns false if the system has no watches left.
  bool watch(const std::vector<std::filesystem::path>& files);

  // Those saved since the last call, named as they were given.
  std::set<std::filesystem::path> take_saved();

 private:
  void listen();
  bool read_events();

  std::function<void()> wake_;
  system::Descriptor events_;
  system::Descriptor stop_;
  std::mutex mutex_;
  std::multimap<std::pair<int, std::string>, std::filesystem::path> files_;  // By folder's watch, and name.
  std::set<std::filesystem::path> saved_;
  std::thread listener_;
};

}  // namespace warpwalk::editor

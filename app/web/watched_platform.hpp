// Files and a platform that note what they are asked for.
#pragma once

#include <mutex>
#include <set>
#include <utility>

#include "kernels/launch/platform.hpp"

namespace warpwalk::web {

// Threads may share it.
class WatchedFiles final : public Files {
 public:
  explicit WatchedFiles(const Files& files) : files_(files) {}

  [[nodiscard]] std::string bytes(const Path& path, FileLimit limit) const override {
    std::string contents = files_.bytes(path, limit);
    note(path);
    return contents;
  }
  [[nodiscard]] Kind kind(const Path& path) const override { return files_.kind(path); }
  [[nodiscard]] std::vector<Path> list(const Path& folder) const override { return files_.list(folder); }
  [[nodiscard]] Path product(const Path& relative) const override { return files_.product(relative); }
  [[nodiscard]] Path absolute(const Path& path) const override { return files_.absolute(path); }
  [[nodiscard]] bool is_same(const Path& a, const Path& b) const override { return files_.is_same(a, b); }

  // As if it had been read.
  void note(const Path& path) const {
    const std::scoped_lock lock(mutex_);
    read_.insert(absolute(path));
  }
  [[nodiscard]] std::set<Path> read() const {
    const std::scoped_lock lock(mutex_);
    return read_;
  }

 private:
  const Files& files_;
  mutable std::mutex mutex_;
  mutable std::set<Path> read_;
};

class WatchedPlatform final : public launch::Platform {
 public:
  WatchedPlatform(const Platform& platform, const Files& files) : platform_(platform), files_(files) {}

  [[nodiscard]] const Files& files() const override { return files_; }
  [[nodiscard]] compiler::Compiled compile(const compiler::CompileRequest& request) const override {
    requests_.push_back(request);
    return platform_.compile(request);
  }
  [[nodiscard]] std::unique_ptr<devices::Device> open_device(DeviceKind kind) const override {
    return platform_.open_device(kind);
  }
  [[nodiscard]] compiler::LazyFacts facts(const compiler::CompileRequest& request) const override {
    return platform_.facts(request);
  }
  void check_launches(const run::Plan& plan, const compiler::CompileRequest& request,
                      const devices::Device& device) const override {
    platform_.check_launches(plan, request, device);
  }
  [[nodiscard]] launch::ProgramTracer build_program(const spec::Request& request,
                                                    launch::Remarks& remarks) const override {
    return platform_.build_program(request, remarks);
  }

  // Those since the last call.
  std::vector<compiler::CompileRequest> take_requests() { return std::exchange(requests_, {}); }

 private:
  const Platform& platform_;
  const Files& files_;
  mutable std::vector<compiler::CompileRequest> requests_;
};

}  // namespace warpwalk::web

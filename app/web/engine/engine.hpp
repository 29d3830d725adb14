// All of warpwalk that runs in a browser, behind one call. app/web/client/engine.ts is the other side.
#pragma once

#include <optional>

#include "app/web/engine/course_screen.hpp"
#include "app/web/engine/playground.hpp"
#include "app/web/packs/packed_files.hpp"

namespace warpwalk::engine {

// The part that a job lacks while `run_clang` has no compiler to run.
constexpr const char* compiler_part = "clang";

class Engine {
 public:
  explicit Engine(ir::RunClang run_clang);

  // A message is JSON, and may have bytes attached. The reply is JSON too, but for a font. It has `missing`
  // if the message must be sent again once that part is loaded, and `error` if the input could not be used.
  std::string reply(std::string_view message, std::string_view attachment);

 private:
  Json handle(const Json& message, std::string_view attachment);
  Json turn(const Json& message);
  void apply(const Json& command);
  void read_display(const Json& message);
  void collect();
  void put(const std::string& name, std::string_view bytes);
  Json grade(const Json& message);
  Json estimate(const Json& message);

  packs::PackedFiles files_;
  std::vector<std::string> user_files_;
  BrowserPlatform platform_;
  session::Session session_;
  JobList jobs_;
  StoredProgress stored_;
  std::optional<Display> display_;
  std::optional<CourseScreen> course_;
  std::optional<Playground> playground_;
  State sent_;
};

}  // namespace warpwalk::engine

// The engine's exports, and its one import. Bytes cross in numbered buffers, as app/web/client/engine.ts has
// them.
#include <array>
#include <string>

#include "app/web/engine/engine.hpp"

// Given a job as JSON, it fills `ir` and `log`. It returns false while the compiler is not loaded.
extern "C" bool warpwalk_run_clang();

namespace warpwalk::wasm {
namespace {

enum Buffer : std::uint8_t { message, attachment, reply, job, ir, log, buffer_count };

std::array<std::string, buffer_count> buffers;

ir::ClangOutput run_clang(const ir::ClangJob& clang_job) {
  engine::Json files = engine::Json::object();
  for (const SourceFile& file : clang_job.files) files[file.name] = file.text;
  buffers[job] =
      engine::Json{{"args", clang_job.arguments}, {"files", std::move(files)}, {"output", ir::output_file}}
          .dump(-1, ' ', false, engine::Json::error_handler_t::replace);
  if (!warpwalk_run_clang()) throw packs::PartMissing{engine::compiler_part};
  return {std::move(buffers[ir]), std::move(buffers[log])};
}

}  // namespace

extern "C" {

char* warpwalk_resize(std::size_t buffer, std::size_t size) {
  buffers.at(buffer) = std::string(size, '\0');
  return buffers.at(buffer).data();
}

const char* warpwalk_data(std::size_t buffer) { return buffers.at(buffer).data(); }
std::size_t warpwalk_size(std::size_t buffer) { return buffers.at(buffer).size(); }

void warpwalk_reply() {
  static engine::Engine engine(run_clang);
  buffers[reply] = engine.reply(buffers[message], buffers[attachment]);
}
}

}  // namespace warpwalk::wasm


#include <filesystem>

#include "app/cli/commands.hpp"
#include "app/cli/reporting.hpp"
#include "kernels/base/words.hpp"
#include "kernels/system/files.hpp"
#include "kernels/trace/trace_file.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {

int run_record(spec::Request request, const std::string& output) {
  // Also keeps a slip of the hand from replacing a source file.
  const std::filesystem::path path(output);
  const std::string extension = words::lower_case(path.extension().string());
  if (extension != ".wwt" && !output.starts_with("/dev/")) throw InputError(msg::bad_trace_name(output));
  request.estimating = spec::Estimating::also;
  Trace trace = trace_request(request);
  system::write_file(path, encode_trace(trace));
  return print_findings(std::move(trace));
}

}  // namespace warpwalk::cli

#include "kernels/base/threads.hpp"

#include <cstdlib>
#include <string_view>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "messages/files.hpp"

namespace warpwalk::inline base {

std::optional<std::uint32_t> threads_wanted() {
  const char* value = std::getenv("WARPWALK_THREADS");
  const std::string_view text = value == nullptr ? "" : value;
  if (text.empty()) return std::nullopt;
  if (const auto count = words::whole_number(text); count >= 1 && count <= most_threads_wanted) return count;
  throw InputError(msg::bad_thread_count(text, most_threads_wanted));
}

}  // namespace warpwalk::inline base

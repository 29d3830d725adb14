#include "kernels/launch/spec/shell_line.hpp"

#include <utility>

#include "kernels/base/words.hpp"

namespace warpwalk::spec {

ShellWords shell_words(std::string_view line) {
  const auto is_among = [](char c, std::string_view set) { return set.find(c) != std::string_view::npos; };
  std::vector<std::string> found;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const bool escapes = c == '\\' && at + 1 < line.size() &&
                         (quote == 0 || (quote == '"' && is_among(line[at + 1], "\"\\$`\n")));
    if (escapes && line[at + 1] == '\n') {
      ++at;
      continue;
    }
    if (quote == 0 && is_among(c, " \t\r\n")) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) found.emplace_back();
    if (escapes) {
      found.back() += line[++at];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      found.back() += c;
    }
  }
  return {std::move(found), quote};
}

std::string launch_line(const LaunchSpec& launch) {
  std::string line;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty())
      line.append(line.empty() ? "" : " ").append(flag).append(" " + words::shell_word(value));
  };
  add("--kernel", launch.kernel);
  add("--grid", launch.grid);
  add("--block", launch.block);
  add("--shared", launch.shared);
  for (const LaunchArgument& each : launch.arguments) add("--arg", each.name + "=" + each.value);
  const ExpectedSpec& expected = launch.expected;
  for (const LaunchArgument& each : expected.values) add("--expect", each.name + "=" + each.value);
  add("--tolerance", expected.tolerance);
  add("--against", expected.against);
  add("--against-kernel", expected.kernel);
  add("--against-grid", expected.grid);
  add("--against-block", expected.block);
  return line;
}

}  // namespace warpwalk::spec

#include "kernels/timing/shapes.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <set>

#include "kernels/system/files.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
// Stored timings are found by it, so neither this nor text_hash may change.
std::string source_hash(const spec::Recipe& recipe, const std::vector<spec::TimedShape>& shapes) {
  std::string text = recipe.source_text();
  const auto add = [&](const std::vector<spec::InputValue>& values) {
    text += '\0' + std::to_string(values.size());
    for (const spec::InputValue& value : values) text += '\0' + value.name + "=" + value.text;
  };
  for (const auto* values : {&recipe.defines, &recipe.derived, &recipe.buffers, &recipe.variables})
    add(*values);
  for (const spec::RecipeLaunch& launch : recipe.launches) {
    add({launch.kernel, launch.grid, launch.block, launch.shared});
    add(launch.arguments);
  }
  for (const spec::TimedShape& shape : shapes) {
    for (const auto& [name, value] : shape.values) text += '\0' + fmt::format("{}={}", name, value);
  }
  return text_hash(text);
}

// FNV-1a.
std::string text_hash(std::string_view text) {
  std::uint64_t bits = 0xcbf29ce484222325;
  for (const char c : std::string(text) + '\0') bits = (bits ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("{:016x}", bits);
}

std::string today() {
  return fmt::format("{:%F}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

std::optional<results::Timing> read_recorded(const std::filesystem::path& file, launch::Remarks& remarks) {
  try {
    results::Timing timing = results::timing_from_json(system::read_file(file));
    timing.recorded = true;
    return timing;
  } catch (const InputError& error) {
    remarks.notice(msg::recording_skipped(file.string(), error.message()));
    return std::nullopt;
  }
}

std::optional<results::Timing> find_recorded(const std::filesystem::path& folder, const std::string& hash,
                                             launch::Remarks& remarks) {
  std::error_code absent;
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder, absent), {});
  for (const std::filesystem::path& file : files) {
    if (file.extension() != ".json") continue;
    std::optional<results::Timing> timing = read_recorded(file, remarks);
    if (timing && timing->source_hash == hash) return timing;
  }
  return std::nullopt;
}

}  // namespace warpwalk::timing

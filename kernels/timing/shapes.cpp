#include "kernels/timing/shapes.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <set>

#include "kernels/base/words.hpp"
#include "kernels/system/files.hpp"
#include "kernels/timing/results/figures.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

constexpr std::string_view plain_label = "this kernel";

}  // namespace

std::vector<spec::TimedShape> timed_shapes(const spec::Recipe& recipe, const spec::NamedValues& typed) {
  if (recipe.timed.empty()) return {{std::string(plain_label), choose_values(recipe.description, typed)}};
  std::vector<spec::TimedShape> shapes;
  bool labels_hold = true;
  const spec::NamedValues first = choose_values(recipe.description, {}, recipe.timed.front().values);
  for (const spec::TimedShape& shape : recipe.timed) {
    shapes.push_back({shape.label, choose_values(recipe.description, typed, shape.values)});
    const spec::NamedValues own = choose_values(recipe.description, {}, shape.values);
    for (const auto& [name, text] : typed) labels_hold = labels_hold && own.at(name) == first.at(name);
  }
  if (labels_hold) return shapes;
  return {{std::string(plain_label), shapes.back().values}};
}

void add_parameter(results::TimedRun& run, const std::string& name, std::int64_t value) {
  run.parameters.emplace_back(name, value);
  run.size += fmt::format("{}{} = {}", run.size.empty() ? "" : ", ", name, results::size_text(value));
}

void label_run(results::TimedRun& run, const spec::Recipe& recipe, const spec::TimedShape& shape,
               const LaunchConfig& first_launch) {
  run.label = shape.label;
  const spec::NamedValues names = named_values(recipe, shape.values);
  const auto add = [&](const std::string& name) { add_parameter(run, name, names.at(name)); };
  for (const spec::Setting& setting : recipe.description.settings) add(setting.name);
  if (!recipe.description.settings.empty()) return;
  for (const spec::InputValue& derived : recipe.derived) add(derived.name);
  run.size += fmt::format("{}{} of {}", run.size.empty() ? "" : ", ",
                          words::counted(first_launch.grid.count(), "block"),
                          words::counted(first_launch.block.count(), "thread"));
}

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

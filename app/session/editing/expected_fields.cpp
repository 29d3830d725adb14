#include "app/session/editing/expected_fields.hpp"

#include <algorithm>
#include <array>

#include "kernels/base/words.hpp"
#include "kernels/launch/spec/recipe.hpp"

namespace warpwalk::editing {
namespace {

struct ExpectedText {
  const char* flag;
  const char* name;
  const char* hint;
  std::string spec::ExpectedSpec::* text;
};

constexpr std::array<ExpectedText, 5> expected_texts{
    {{"--tolerance", "Tolerance", "such as 1e-5, optional", &spec::ExpectedSpec::tolerance},
     {"--against", "Reference", "a file, optional", &spec::ExpectedSpec::against},
     {"--against-kernel", "Reference kernel", "optional", &spec::ExpectedSpec::kernel},
     {"--against-grid", "Reference grid", "if another", &spec::ExpectedSpec::grid},
     {"--against-block", "Reference block", "if another", &spec::ExpectedSpec::block}}};

}  // namespace

std::vector<FormField> expected_fields(const spec::KernelOutline& kernel, const spec::ExpectedSpec& given) {
  std::vector<spec::LaunchArgument> values = given.values;
  for (const spec::ArgumentOutline& argument : kernel.arguments) {
    if (argument.kind == spec::ArgumentKind::array &&
        std::ranges::count(values, argument.name, &spec::LaunchArgument::name) == 0)
      values.push_back({argument.name, ""});
  }
  std::vector<FormField> fields;
  fields.reserve(values.size() + expected_texts.size());
  for (const auto& [name, value] : values)
    fields.push_back(
        {std::string(spec::expect_flag) + name, "Expected " + name, "optional", TextBuffer(value)});
  for (const auto& [flag, name, hint, text] : expected_texts)
    fields.push_back({flag, name, hint, TextBuffer(given.*text)});
  return fields;
}

spec::ExpectedSpec expected_in(const std::vector<FormField>& fields) {
  spec::ExpectedSpec expected;
  for (const FormField& field : fields) {
    const std::string value(words::trim(field.value.text()));
    if (field.flag.starts_with(spec::expect_flag) && !value.empty())
      expected.values.push_back({field.flag.substr(spec::expect_flag.size()), value});
    for (const ExpectedText& each : expected_texts) {
      if (field.flag == each.flag) expected.*each.text = value;
    }
  }
  return expected;
}

}  // namespace warpwalk::editing

#include "kernels/launch/variables.hpp"

#include <algorithm>

#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

const ptx::ModuleVariable* find_variable(const run::Code& code, const std::string& name) {
  const auto found = std::ranges::find_if(code.variables, [&](const ptx::ModuleVariable& variable) {
    return !variable.array.name.empty() && spec::is_within(name, variable.array.name);
  });
  return found == code.variables.end() ? nullptr : &*found;
}

void set_member(Array& array, const spec::InputValue& given, const spec::Formula& formula,
                const spec::NamedValues& names) {
  if (!array.extents.empty()) throw InputError(msg::array_given_in_part(array.name));
  std::vector<const Field*> fields;
  std::vector<std::string> known;
  for (const Field& field : array.element.fields) {
    known.push_back(array.name + field.path);
    if (spec::is_within(known.back(), given.name)) fields.push_back(&field);
  }
  if (fields.empty()) throw InputError(msg::no_such_member(array.name, given.name, known));
  const std::vector<const spec::Formula*> values = flatten(formula);
  if (values.size() != fields.size())
    throw InputError(msg::wrong_field_count(given.name, fields.size(), values.size()));
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const Scalar scalar = fields[k]->scalar;
    if (scalar == Scalar::pointer) throw InputError(msg::pointer_in_variable());
    write_bits(array.initial.bytes, fields[k]->offset, size_of(scalar),
               to_bits(evaluate(*values[k], names), scalar));
  }
}

// As with cudaMemcpyToSymbol, fewer elements leave the rest as the source has them.
void set_whole(Array& array, const spec::Formula& formula, data::DataContext& context) {
  const Contents contents = make_contents(formula, array.element, context);
  if (contents.bytes.size() > array.size) {
    throw InputError(
        msg::variable_too_short(array.name, array.length(), contents.bytes.size() / array.element.size));
  }
  std::ranges::copy(contents.bytes, array.initial.bytes.begin());
  if (contents.written.empty()) return;
  array.initial.written.resize(array.size, 1);
  std::ranges::copy(contents.written, array.initial.written.begin());
}

}  // namespace

bool names_a_variable(const run::Code& code, const std::string& name) {
  return find_variable(code, name) != nullptr;
}

void set_variable(run::Plan& plan, const spec::InputValue& given, data::DataContext& context) {
  const ptx::ModuleVariable* original = find_variable(*plan.code, given.name);
  if (original == nullptr) {
    std::vector<std::string> known;
    for (const ptx::ModuleVariable& variable : plan.code->variables) {
      if (!variable.array.name.empty()) known.push_back(variable.array.name);
    }
    given.fail(msg::no_such_variable(given.name, known));
  }
  auto changed = std::ranges::find(plan.variables, original->symbol, &ptx::ModuleVariable::symbol);
  if (changed == plan.variables.end()) changed = plan.variables.insert(changed, *original);
  Array& array = changed->array;
  given.blame([&] {
    const spec::Formula formula = spec::parse_formula(given.text);
    const bool is_whole = given.name == array.name && (!array.extents.empty() || data::is_data(formula));
    if (is_whole) {
      set_whole(array, formula, context);
    } else {
      set_member(array, given, formula, context.names);
    }
  });
}

}  // namespace warpwalk::launch

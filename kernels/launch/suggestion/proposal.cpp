#include "kernels/launch/suggestion/proposal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpwalk::suggestion {
namespace {

bool is_within_range(const std::optional<double>& number, double lowest) {
  return number >= lowest && number <= 1e15;
}

std::optional<Extents> extents_of(const Value& value) {
  Extents extents{};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (axis >= value.members.size() || !is_within_range(value.members[axis].number, 1)) return std::nullopt;
    extents.at(axis) = value.members[axis].number.value_or(1);
  }
  return extents;
}

std::string formula_of(double number, Scalar scalar) {
  return is_floating(scalar) ? fmt::format("{:.9g}", number) : fmt::format("{:.0f}", std::trunc(number));
}

// Empty where the host code does not tell whether it is an input.
std::string contents_of(const HostBuffer& buffer, double length, bool is_read_only) {
  if (buffer.element == 0) return fmt::format("zeros({:.0f})", length);
  if (is_within_range(buffer.element, -1e15) && length == 1)
    return fmt::format("fill(1, {})", buffer.element.value_or(0));
  if (buffer.contents == HostBuffer::Contents::filled || is_read_only)
    return fmt::format("random({:.0f})", length);
  // Not uninit(), since the host may set it in a way that was missed.
  return buffer.contents == HostBuffer::Contents::unset ? fmt::format("zeros({:.0f})", length) : "";
}

class Proposer {
 public:
  explicit Proposer(const HostLaunch& launch) : launch_(launch) {}

  void add(const ptx::ParameterPart& part, const Value& value) {
    const bool is_known = is_within_range(value.number, -1e15);
    if (part.scalar == Scalar::pointer) {
      add_pointer(part, value);
    } else if (is_floating(part.scalar)) {
      if (is_known) made.settings.push_back({part.name, formula_of(value.number.value_or(0), part.scalar)});
    } else if (is_known) {
      made.sizes.push_back({part.name, formula_of(value.number.value_or(0), part.scalar)});
      made.counts[part.name] = value.number.value_or(0);
    } else {
      made.knows_sizes = false;
    }
  }

  void add(const Array& variable, const HostBuffer& set) {
    const Scalar scalar =
        variable.element.fields.empty() ? Scalar::pointer : variable.element.fields[0].scalar;
    const bool is_scalar = variable.extents.empty() && variable.element.fields.size() == 1;
    if (scalar != Scalar::pointer && is_scalar && is_within_range(set.element, -1e15)) {
      made.settings.push_back({variable.name, formula_of(set.element.value_or(0), scalar)});
    } else if (scalar != Scalar::pointer && (!is_scalar || is_floating(scalar))) {
      made.settings.push_back({variable.name, fmt::format("random({})", variable.length())});
    } else {
      made.is_complete = false;
    }
  }

  Proposal made;

 private:
  void add_pointer(const ptx::ParameterPart& part, const Value& value) {
    const bool holds_pointers = std::ranges::count(part.pointee.fields, Scalar::pointer, &Field::scalar) != 0;
    const HostBuffer buffer = value.buffer ? launch_.buffers[*value.buffer] : HostBuffer{};
    const double size = std::max<double>(part.pointee.size, 1);
    if (!value.buffer || holds_pointers || !is_within_range(buffer.bytes, size)) {
      made.is_complete = false;
      return;
    }
    const auto [first, is_new] = first_users_.emplace(*value.buffer, part.name);
    if (!is_new) {
      made.sizes.push_back({part.name, first->second});
      return;
    }
    const double length = made.lengths[part.name] = std::floor(buffer.bytes.value_or(0) / size);
    if (const std::string contents = contents_of(buffer, length, part.read_only); !contents.empty())
      made.sizes.push_back({part.name, contents});
  }

  const HostLaunch& launch_;
  std::map<std::size_t, std::string> first_users_;
};

}  // namespace

std::string text_of(const Extents& extents) {
  std::string text = fmt::format("{:.0f},{:.0f},{:.0f}", extents[0], extents[1], extents[2]);
  while (text.ends_with(",1")) text.resize(text.size() - 2);
  return text;
}

double Proposal::longest() const {
  double most = 0;
  for (const auto& [name, length] : lengths) most = std::max(most, length);
  return most;
}

double Proposal::elements() const {
  double sum = 0;
  for (const auto& [name, length] : lengths) sum += length;
  return sum;
}

Proposal proposal_for(const HostLaunch& launch, const ptx::KernelSignature& kernel,
                      const std::vector<ptx::ModuleVariable>& variables) {
  Proposer proposer(launch);
  Proposal& made = proposer.made;
  made.grid = extents_of(launch.shape[0]);
  made.block = extents_of(launch.shape[1]);
  made.shared = launch.shape.size() > 2 ? launch.shape[2].number : 0;
  if (!is_within_range(made.shared, 0)) made.shared.reset();
  made.knows_sizes = made.grid && made.block && made.shared;
  const Value unknown;
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    const ptx::Parameter& parameter = kernel.parameters[k];
    for (const ptx::ParameterPart& part : parameter.parts) {
      const Value* value = k < launch.arguments.size() ? &launch.arguments[k] : nullptr;
      if (value != nullptr && part.name.size() > parameter.name.size())
        value = value->member(std::string_view(part.name).substr(parameter.name.size() + 1));
      proposer.add(part, value == nullptr ? unknown : *value);
    }
  }
  for (const ptx::ModuleVariable& variable : variables) {
    if (const auto set = launch.symbols.find(variable.array.name); set != launch.symbols.end())
      proposer.add(variable.array, set->second);
  }
  made.is_complete = made.is_complete && made.knows_sizes;
  return std::move(made);
}

}  // namespace warpwalk::suggestion

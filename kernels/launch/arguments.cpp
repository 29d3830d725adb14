#include "kernels/launch/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/devices/launch_limits.hpp"
#include "kernels/devices/launch_setup.hpp"
#include "kernels/launch/local_arguments.hpp"
#include "kernels/launch/usage.hpp"
#include "kernels/launch/variables.hpp"
#include "messages/launch.hpp"

namespace warpwalk::launch {
namespace {

// CUDA allows 2^73, which no device would finish. No buffer has more than 2^30 elements.
constexpr int most_threads_power = 34;

Dim3 read_size(const spec::InputValue& given, const spec::NamedValues& names,
               std::optional<Message> (*refusal_of)(const devices::Sizes&)) {
  if (given.text.empty()) return {};
  spec::Formula list{spec::Formula::Kind::list};
  try {
    for (const std::string& item : words::split_list(given.text))
      list.items.push_back(spec::parse_formula(item));
  } catch (const InputError& error) {
    given.fail(msg::unreadable_sizes(error.message()));
  }
  const std::vector<const spec::Formula*> axes = flatten(list);
  devices::Sizes sizes{1, 1, 1};
  if (axes.empty() || axes.size() > sizes.size()) given.fail(msg::wrong_axis_count());
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    sizes.at(axis) = given.blame([&] { return to_integer(evaluate(*axes[axis], names)); });
  if (const auto refusal = refusal_of(sizes)) given.fail(*refusal);
  return {static_cast<std::uint32_t>(sizes[0]), static_cast<std::uint32_t>(sizes[1]),
          static_cast<std::uint32_t>(sizes[2])};
}

// Held to CUDA's limits, so that both devices refuse alike. A size that was not given is 1.
LaunchConfig launch_shape(const spec::RecipeLaunch& launch, const spec::NamedValues& names) {
  LaunchConfig config;
  config.grid = read_size(launch.grid, names, devices::grid_refusal);
  config.block = read_size(launch.block, names, devices::block_refusal);
  if (config.grid.count() > (std::uint64_t{1} << most_threads_power) / config.block.count())
    launch.grid.fail(msg::too_many_threads(most_threads_power, config.grid.count(), config.block.count()));
  if (!launch.shared.text.empty()) {
    const std::int64_t bytes = launch.shared.integer(names);
    if (bytes < 0 || bytes > std::numeric_limits<std::int32_t>::max())
      launch.shared.fail(msg::bad_shared_size(bytes));
    config.shared_bytes = static_cast<std::uint32_t>(bytes);
  }
  return config;
}

// One scalar of the kernel's parameters, and what is known of its value.
struct Slot {
  std::uint32_t parameter = 0;
  const ptx::ParameterPart* part = nullptr;
  std::optional<spec::InputValue> origin;
  spec::Formula value;
  std::optional<Bits> bits;  // In place of `value`, for a member of an array that was generated whole.
};

spec::Formula name_formula(const std::string& name) { return {spec::Formula::Kind::name, {}, name, {}}; }

class Binder {
 public:
  Binder(const spec::RecipeLaunch& launch, const ptx::KernelSignature& kernel, const LaunchContext& context)
      : launch_(&launch),
        kernel_(&kernel),
        context_(context),
        config_(launch_shape(launch, context.data->names)) {
    for (std::uint32_t number = 0; number < kernel.parameters.size(); ++number) {
      for (const ptx::ParameterPart& part : kernel.parameters[number].parts)
        slots_.push_back({number, &part});
    }
  }

  LaunchConfig bind() {
    for (const spec::InputValue& argument : launch_->arguments) assign(argument);
    if (!context_.recipe->from_flags()) assign_namesakes();
    size_local_by_bytes();
    refuse_missing();
    check_required_block();
    std::vector<Argument> lengths = settle_locals();
    // A wrong number is blamed before the buffers that it sizes.
    for (const Slot& slot : slots_) {
      if (slot.part->scalar != Scalar::pointer) origin_of(slot).blame([&] { add_arguments(slot); });
    }
    config_.arguments.clear();
    // All are declared first, so that one argument may name a later one's buffer.
    for (Slot& slot : slots_) declare_buffer(slot);
    for (const Slot& slot : slots_) origin_of(slot).blame([&] { add_arguments(slot); });
    std::ranges::move(lengths, std::back_inserter(config_.arguments));
    return std::move(config_);
  }

 private:
  static const spec::InputValue& origin_of(const Slot& slot) {
    if (!slot.origin) internal_error("a parameter with no value");
    return *slot.origin;
  }

  [[nodiscard]] std::string usage() const {
    return kernel_usage(*context_.recipe, *launch_, *context_.plan->code, *kernel_, config_);
  }

  void assign(const spec::InputValue& argument) {
    std::vector<Slot*> named;
    for (Slot& slot : slots_) {
      const bool is_whole = kernel_->parameters[slot.parameter].name == argument.name;
      if (!is_whole && !spec::is_within(slot.part->name, argument.name)) continue;
      if (slot.origin) argument.fail(msg::argument_given_twice(slot.part->name, slot.origin->name));
      slot.origin = argument;
      named.push_back(&slot);
    }
    if (named.empty()) {
      assign_variable(argument);
    } else {
      argument.blame([&] { share_out(spec::parse_formula(argument.text), named); });
    }
  }

  void assign_variable(const spec::InputValue& argument) const {
    const bool is_variable = names_a_variable(*context_.plan->code, argument.name);
    if (is_variable && context_.recipe->from_flags()) {
      set_variable(*context_.plan, argument, *context_.data);
      return;
    }
    if (is_variable) argument.fail(msg::variable_as_argument());
    if (std::ranges::count(kernel_->parameters, argument.name, &ptx::Parameter::name) != 0)
      argument.fail(msg::empty_parameter());
    auto known = mapped<std::string>(slots_, [](const Slot& slot) { return slot.part->name; });
    for (const ptx::ModuleVariable& variable : context_.plan->code->variables) {
      if (!variable.array.name.empty() && context_.recipe->from_flags()) known.push_back(variable.array.name);
    }
    argument.fail(msg::no_such_argument(kernel_->name, argument.name, known, usage()));
  }

  void share_out(spec::Formula formula, const std::vector<Slot*>& slots) const {
    const ptx::ParameterPart& first = *slots.front()->part;
    if (slots.size() == 1 &&
        (first.scalar == Scalar::pointer || first.name == origin_of(*slots.front()).name)) {
      slots.front()->value = std::move(formula);
      return;
    }
    const bool is_array =
        first.scalar != Scalar::pointer &&
        std::ranges::all_of(slots, [&](const Slot* slot) { return slot->part->scalar == first.scalar; });
    if (is_array && data::is_data(formula)) {
      const Bytes bytes = make_contents(formula, layout_of(first.scalar), *context_.data).bytes;
      const std::uint32_t size = size_of(first.scalar);
      check_count(bytes.size() / size, slots);
      for (std::size_t k = 0; k < slots.size(); ++k) slots[k]->bits = read_bits(bytes, k * size, size);
      return;
    }
    std::vector<const spec::Formula*> items;
    gather(formula, slots, items, true);
    check_count(items.size(), slots);
    for (std::size_t k = 0; k < slots.size(); ++k) slots[k]->value = *items[k];
  }

  // Flattens, except that an inner list which falls on a pointer is that pointer's buffer.
  static void gather(const spec::Formula& formula, const std::vector<Slot*>& slots,
                     std::vector<const spec::Formula*>& items, bool is_outermost) {
    const bool is_pointer =
        items.size() < slots.size() && slots[items.size()]->part->scalar == Scalar::pointer;
    if (formula.kind != spec::Formula::Kind::list || (is_pointer && !is_outermost)) {
      items.push_back(&formula);
      return;
    }
    for (const spec::Formula& item : formula.items) gather(item, slots, items, false);
  }

  static void check_count(std::size_t count, const std::vector<Slot*>& slots) {
    if (count == slots.size()) return;
    const auto names = mapped<std::string>(slots, [](const Slot* slot) { return slot->part->name; });
    throw InputError(msg::wrong_list_length(slots.size(), count, words::listed(names)));
  }

  // In a launch file, a parameter that "args" leaves out takes the buffer or number of its own name.
  void assign_namesakes() {
    for (Slot& slot : slots_) {
      const std::string& name = slot.part->name;
      if (slot.origin || !(context_.buffers->has(name) || context_.data->names.contains(name))) continue;
      slot.origin = spec::InputValue{name, name, launch_->block.file, launch_->block.line};
      slot.value = name_formula(name);
    }
  }

  [[nodiscard]] bool is_local(const Slot& slot) const {
    return is_local_argument(kernel_->parameters[slot.parameter]);
  }

  // As in CUDA, the launch's shared bytes may size an only __local argument.
  void size_local_by_bytes() {
    const auto local = [&](const Slot& slot) { return is_local(slot); };
    const auto slot = std::ranges::find_if(slots_, local);
    if (slot == slots_.end() || launch_->shared.text.empty()) return;
    if (slot->origin || std::ranges::count_if(slots_, local) > 1)
      launch_->shared.fail(msg::shared_with_local());
    slot->origin = launch_->shared;
    slot->value = spec::parse_formula(
        fmt::format("local({})", std::exchange(config_.shared_bytes, 0) / slot->part->pointee.size));
  }

  // They take no buffer. Gives their lengths.
  std::vector<Argument> settle_locals() {
    std::vector<Argument> lengths;
    for (const Slot& slot : slots_) {
      if (!is_local(slot)) continue;
      const Bits length = origin_of(slot).blame(
          [&] { return local_argument_length(*slot.part, slot.value, context_.data->names); });
      lengths.push_back(
          {devices::length_argument_name(slot.part->name), slot.parameter, 0, Scalar::u64, length});
    }
    std::erase_if(slots_, [&](const Slot& slot) { return is_local(slot); });
    return lengths;
  }

  void check_required_block() const {
    const std::optional<Dim3>& required = kernel_->required_block;
    if (!required || *required == config_.block) return;
    launch_->block.fail(msg::required_block(kernel_->name, required->x, required->y, required->z));
  }

  void refuse_missing() const {
    std::vector<std::string> missing;
    if (launch_->block.text.empty()) missing.push_back(launch_->block.name);
    for (const Slot& slot : slots_) {
      if (!slot.origin) missing.push_back(slot.part->name);
    }
    if (missing.empty()) return;
    const Message message = msg::missing_arguments(kernel_->name, missing, usage());
    if (!context_.recipe->from_flags()) throw InputError(launch_->block.file, launch_->block.line, message);
    throw InputError(context_.plan->code->compiled.files.at(kernel_->declared.file).name,
                     static_cast<int>(kernel_->declared.line), message);
  }

  // Contents given in place make a buffer with the parameter's name.
  void declare_buffer(Slot& slot) const {
    if (slot.part->scalar != Scalar::pointer) return;
    if (!data::is_data(slot.value) && slot.value.kind != spec::Formula::Kind::call) return;
    context_.buffers->declare(slot.part->name, origin_of(slot),
                              std::exchange(slot.value, name_formula(slot.part->name)));
  }

  void add_arguments(const Slot& slot) {
    const ptx::ParameterPart& part = *slot.part;
    if (part.scalar != Scalar::pointer) {
      if (data::is_data(slot.value))
        throw InputError(msg::scalar_not_array(part.name, layout_of(part.scalar).name));
      const Bits bits =
          slot.bits ? *slot.bits : to_bits(evaluate(slot.value, context_.data->names), part.scalar);
      config_.arguments.push_back({part.name, slot.parameter, part.offset, part.scalar, bits});
      return;
    }
    const BufferTable::Pointer pointer = context_.buffers->point(slot.value, part.pointee);
    config_.arguments.push_back({part.name, slot.parameter, part.offset, Scalar::pointer, pointer.address});
    if (part.length_offset) {
      config_.arguments.push_back(
          {part.name + ".size()", slot.parameter, *part.length_offset, Scalar::u64, pointer.length});
    }
  }

  const spec::RecipeLaunch* launch_;
  const ptx::KernelSignature* kernel_;
  LaunchContext context_;
  LaunchConfig config_;
  std::vector<Slot> slots_;
};

}  // namespace

LaunchConfig configure_launch(const spec::RecipeLaunch& launch, const ptx::KernelSignature& kernel,
                              const LaunchContext& context) {
  return Binder(launch, kernel, context).bind();
}

}  // namespace warpwalk::launch

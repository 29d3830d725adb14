#include "visualizer/findings/fault_messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "kernels/base/error.hpp"
#include "messages/findings.hpp"
#include "messages/rows.hpp"
#include "visualizer/findings/launch_findings.hpp"

namespace warpwalk::findings {
namespace {

std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }

// All of an overrun shows in the first index: an address cannot tell tile[0][17] from tile[1][0].
std::string element_name(const Array& array, std::int64_t index) {
  std::string inner;
  for (std::size_t axis = array.extents.size(); axis > 1; --axis) {
    const auto extent = std::max<std::int64_t>(static_cast<std::int64_t>(array.extents[axis - 1]), 1);
    const std::int64_t outer = floor_divide(index, extent);
    inner.insert(0, fmt::format("[{}]", index - (outer * extent)));
    index = outer;
  }
  return fmt::format("{}[{}]{}", array.name, index, inner);
}

Message length_of(const Array& array) {
  const auto length = static_cast<std::int64_t>(array.length());
  if (length == 0) return msg::array_empty(array.name);
  return msg::array_length(array.name, length, element_name(array, 0), element_name(array, length - 1));
}

Message fix_for_overrun(const FaultContext& context, std::int64_t offset) {
  if (offset < 0) return msg::underrun_fix();
  return is_sized_by_launch(context) ? msg::dynamic_shared_fix(context.traced.replay.trace().host.has_value())
                                     : msg::overrun_fix();
}

void describe_out_of_bounds(const FaultContext& context, Finding& finding) {
  const std::string& who = context.who;
  const Message verb = verb_of(context.site);
  if (context.array == nullptr)
    return finding.describe(msg::wild_pointer(who, verb, region_of(context.fault.detail) == 0),
                            msg::wild_pointer_fix());
  const Array& array = *context.array;
  const std::int64_t offset = offset_of(context.fault.detail);
  const std::uint32_t width = size_of(context.site.scalar) * context.site.parts;
  const Message fix = fix_for_overrun(context, offset);
  if (array.name.empty()) return finding.describe(msg::unnamed_overrun(who, verb, offset, array.size), fix);
  const std::int64_t index = floor_divide(offset, array.element.size);
  const std::string element = element_name(array, index);
  if (offset >= 0 && static_cast<std::uint64_t>(offset) + width <= array.size)
    return finding.describe(msg::wrong_space(who, verb, element, array.space == Space::constant),
                            msg::wrong_space_fix());
  const bool starts_inside = index >= 0 && static_cast<std::uint64_t>(index) < array.length();
  finding.describe(starts_inside ? msg::partial_overrun(who, verb, width, element, length_of(array))
                                 : msg::overrun(who, verb, element, length_of(array)),
                   fix);
}

void describe_overflow(const FaultContext& context, Finding& finding) {
  const Site& site = context.site;
  const Bits detail = context.fault.detail;
  const std::int64_t result = sign_extend(wrapped_result(site, detail), size_of(site.scalar));
  if (size_of(site.scalar) == sizeof(Bits))
    return finding.describe(msg::long_overflow(context.who, result), msg::long_overflow_fix());
  const char* sign = site.operation == Operation::multiply ? "*"
                     : site.operation == Operation::add    ? "+"
                                                           : "-";
  finding.describe(
      msg::overflow(context.who, sign_extend(detail >> 32, 4), sign, sign_extend(detail, 4), result),
      msg::overflow_fix());
}

void describe_row_overrun(const FaultContext& context, Finding& finding) {
  const std::string& text = context.fault.text;
  const std::size_t bracket = std::min(text.rfind('['), text.size());
  const std::string row = text.substr(0, bracket);
  std::int64_t length = 0;
  std::from_chars(text.data() + std::min(bracket + 1, text.size()), text.data() + text.size(), length);
  const std::int64_t index = sign_extend(context.fault.detail >> 32, 4);
  finding.array = row.substr(0, row.find_first_of("[."));
  finding.describe(msg::row_overrun(context.who, row, index, row.ends_with(']'), length),
                   index < 0 ? msg::underrun_fix() : msg::row_overrun_fix(row.ends_with(']')));
}

}  // namespace

Message misaligned_access(const std::string& who, const Site& site, std::uint32_t width, const Array* array,
                          Address address) {
  const std::int64_t offset = offset_of(address);
  Message where = msg::byte_of(offset, msg::unnamed_array());
  if (array != nullptr && !array->name.empty())
    where = msg::byte_in_element(offset, array->name,
                                 element_name(*array, floor_divide(offset, array->element.size)));
  return msg::misaligned(who, verb_of(site), width, where);
}

void describe_fault(const FaultContext& context, Finding& finding) {
  const Fault& fault = context.fault;
  const std::string& who = context.who;
  const Message skipped = msg::access_skipped(context.site.kind == SiteKind::load);
  switch (fault.kind) {
    case FaultKind::out_of_bounds:
      describe_out_of_bounds(context, finding);
      finding.what = finding.what.then(skipped);
      return;
    case FaultKind::misaligned:
      return finding.describe(
          misaligned_access(who, context.site, size_of(context.site.scalar) * context.site.parts,
                            context.array, fault.detail)
              .then(skipped),
          msg::misaligned_fix());
    case FaultKind::outside_mask:
      return finding.describe(msg::outside_mask(who, fault.thread % warp_size, fault.detail),
                              msg::outside_mask_fix());
    case FaultKind::failed_assert:
      if (fault.text.empty()) return finding.describe(msg::trap(who), msg::trap_fix());
      return finding.describe(msg::failed_assert(who, fault.text), msg::failed_assert_fix());
    case FaultKind::step_limit:
      if (fault.detail != 0)
        return finding.describe(msg::endless_loop(who, iterations_of(fault)), msg::endless_loop_fix());
      return finding.describe(msg::endless_recursion(who),
                              msg::endless_recursion_fix(context.traced.replay.trace().host.has_value()));
    case FaultKind::deadlock:
      return finding.describe(msg::warp_deadlock(who, fault.detail), msg::warp_deadlock_fix());
    case FaultKind::overflow: return describe_overflow(context, finding);
    case FaultKind::unset_suspect:
    case FaultKind::unset_variable:
      if (fault.text.ends_with("()"))
        return finding.describe(msg::missing_return(who, fault.text), msg::missing_return_fix());
      return finding.describe(msg::uninitialized_variable(who, fault.text),
                              msg::uninitialized_variable_fix(fault.text));
    case FaultKind::division_by_zero:
      return finding.describe(msg::division_by_zero(who), msg::division_by_zero_fix());
    case FaultKind::row_overrun: return describe_row_overrun(context, finding);
  }
  internal_error("a fault of no kind");
}

bool is_row_overrun(const Finding& finding) {
  const Message& what = finding.what;
  const Message& first = what.kind == Message::Kind::sentences ? what.arguments.at(0) : what;
  return first.value == msg::row_overrun("", "", 0, false, 0).value;
}

bool is_sized_by_launch(const FaultContext& context) {
  return context.array->space == Space::shared &&
         context.array->size == context.traced.launch.config.shared_bytes;
}

}  // namespace warpwalk::findings

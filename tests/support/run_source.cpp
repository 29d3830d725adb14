#include "tests/support/run_source.hpp"

#include <numeric>

#include "kernels/base/error.hpp"
#include "kernels/compiler/source/compile.hpp"
#include "kernels/compiler/source/source_facts.hpp"
#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/system/cores.hpp"

namespace warpwalk::tests {
namespace {

Array buffer_for(const ptx::ParameterPart& part, const TestArgument& argument) {
  const std::vector<Field>& fields = part.pointee.fields;
  const std::uint64_t length = argument.values.size() / fields.size();
  Array array{
      .name = part.name, .element = part.pointee, .size = length * part.pointee.size, .extents = {length}};
  array.initial.bytes.assign(array.size, unwritten_byte);
  if (!argument.written) {
    array.initial.written.resize(array.size);
    return array;
  }
  for (std::size_t k = 0; k < length * fields.size(); ++k) {
    const Field& field = fields[k % fields.size()];
    write_bits(array.initial.bytes, (k / fields.size() * part.pointee.size) + field.offset,
               size_of(field.scalar), from_double(field.scalar, argument.values[k]));
  }
  return array;
}

}  // namespace

TestArgument filled(std::size_t count, double value) { return std::vector(count, value); }

TestArgument zeros(std::size_t count) { return filled(count, 0); }

TestArgument counting(std::size_t count) {
  TestArgument argument = zeros(count);
  std::iota(argument.values.begin(), argument.values.end(), 0.0);
  return argument;
}

TestArgument unwritten(std::size_t count) {
  TestArgument argument = zeros(count);
  argument.written = false;
  return argument;
}

run::Plan plan_source(const std::string& source, const TestLaunch& launch) {
  const compiler::CompileRequest request{.source = {"kernel.cu", source}};
  run::Plan plan{.code = run::load_code(request, source::compile(request), source::facts_of_source)};
  const ptx::KernelSignature& kernel = plan.code->kernels.at(0);
  LaunchConfig config{launch.grid, launch.block, launch.shared_bytes};
  std::size_t used = 0;
  for (std::uint32_t parameter = 0; parameter < kernel.parameters.size(); ++parameter) {
    for (const ptx::ParameterPart& part : kernel.parameters[parameter].parts) {
      const TestArgument& given = launch.arguments.at(used++);
      const bool is_buffer = part.scalar == Scalar::pointer;
      const Bits bits = is_buffer
                            ? address_in(first_device_region + static_cast<unsigned>(plan.buffers.size()))
                            : from_double(part.scalar, given.values.at(0));
      config.arguments.push_back({part.name, parameter, part.offset, part.scalar, bits});
      if (is_buffer) plan.buffers.push_back(buffer_for(part, given));
      if (part.length_offset) {
        config.arguments.push_back({part.name + ".size()", parameter, *part.length_offset, Scalar::u64,
                                    plan.buffers.back().length()});
      }
    }
  }
  require(used == launch.arguments.size(), "the test gives too many arguments");
  plan.launches = {{kernel.symbol, config}};
  return plan;
}

Trace trace_plan(const run::Plan& plan, const devices::RunOptions& options) {
  return record(plan, *cpu::open_cpu_device({.threads = system::thread_count()}), options);
}

Trace trace_source(const std::string& source, Dim3 grid, Dim3 block,
                   const std::vector<TestArgument>& arguments, std::uint32_t shared_bytes,
                   const devices::RunOptions& options) {
  return trace_plan(plan_source(source, {grid, block, arguments, shared_bytes}), options);
}

}  // namespace warpwalk::tests

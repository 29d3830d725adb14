#include "kernels/run/launching.hpp"

#include <algorithm>

#include "kernels/compiler/lower/row_subscripts.hpp"
#include "kernels/compiler/lower/signed_arithmetic.hpp"
#include "kernels/devices/launch_setup.hpp"
#include "kernels/run/compiler_warnings.hpp"

namespace warpwalk::run {
namespace {

// An endless loop is plain from its first rounds, and the rest would only make the trace slow to open.
constexpr std::size_t records_kept_after_stop = 2000;
constexpr std::size_t blocks_kept_after_stop = 64;

}  // namespace

lower::Context lowering_context(const Code& code, std::function<Address(const ptx::Variable&)> locate) {
  lower::Context context{.module = *code.module,
                         .files = {code.compiled.file_numbers},
                         .locate = std::move(locate),
                         .missing_returns = missing_returns(code.compiled),
                         .unset_uses = unset_uses(code.compiled),
                         .zero_divisors = zero_divisors(code.compiled),
                         .wild_subscripts = wild_subscripts(code.compiled),
                         .facts = code.facts};
  for (const SourceFile& file : code.compiled.files) context.file_names.push_back(file.name);
  return context;
}

void relocate(const lower::Context& context, const ptx::Variable& variable, Bytes& initial) {
  for (const ptx::Relocation& relocation : variable.relocations) {
    const auto target = context.module.variables.find(relocation.symbol);
    const Address address = target != context.module.variables.end()
                                ? context.locate(target->second)
                                : lower::address_of_function(relocation.symbol);
    write_bits(initial, relocation.offset, relocation.size,
               (address + relocation.addend) >> (8 * relocation.first_byte));
  }
}

Launch launch_of(std::uint32_t kernel, const lower::Program& program, LaunchConfig config,
                 devices::LaunchResult& result) {
  Launch launch{.kernel = kernel,
                .config = std::move(config),
                .blocks = std::move(result.blocks),
                .faults = std::move(result.faults),
                .printed = std::move(result.printed),
                .stopped = result.stopped,
                .screening = std::move(result.screening)};
  launch.arrays = devices::launch_arrays(program, launch.config);
  std::erase_if(launch.faults, [&](const Fault& fault) {
    if (fault.kind == FaultKind::row_overrun) return !lower::is_subscript_in_source(program, fault.site);
    return fault.kind == FaultKind::overflow && !lower::is_signed_in_source(program, fault.site);
  });
  for (Fault& fault : launch.faults) {
    if (fault.kind == FaultKind::failed_assert || fault.kind == FaultKind::unset_variable ||
        fault.kind == FaultKind::unset_suspect || fault.kind == FaultKind::row_overrun)
      fault.text = program.instructions[fault.site].name;
  }
  return launch;
}

std::uint64_t bytes_to_record(const Launch& launch) {
  std::uint64_t kept = 0;
  for (const RecordedBlock& block : launch.blocks) {
    for (const Bytes& stream : block.warps) kept += stream.size();
  }
  if (launch.blocks.empty() || launch.blocks.size() == launch.config.grid.count()) return kept;
  return kept / launch.blocks.size() * std::min<std::uint64_t>(launch.config.grid.count(), no_index);
}

bool shorten_streams(RecordedBlock& block, std::size_t most_records) {
  bool cut = false;
  Record record;
  for (Bytes& stream : block.warps) {
    RecordReader reader(stream);
    for (std::size_t k = 0; k < most_records && reader.next(record);) ++k;
    if (reader.position() == stream.size()) continue;
    stream.resize(reader.position());
    stream.shrink_to_fit();
    block.complete = false;
    cut = true;
  }
  return cut;
}

bool keep_only_the_start(std::vector<RecordedBlock>& blocks) {
  bool cut = blocks.size() > blocks_kept_after_stop;
  if (cut) blocks.resize(blocks_kept_after_stop);
  for (RecordedBlock& block : blocks) cut = shorten_streams(block, records_kept_after_stop) || cut;
  return cut;
}

}  // namespace warpwalk::run

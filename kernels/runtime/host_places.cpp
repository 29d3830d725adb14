#include "kernels/runtime/host_places.hpp"

#include <fmt/format.h>

#include <map>

#include "kernels/base/files.hpp"
#include "kernels/compile/text.hpp"

namespace warpwalk::runtime {

std::vector<Place> places_of(const BuiltProgram& program, const std::vector<protocol::Callers>& chains) {
  using namespace compiler_text;
  std::map<std::uint64_t, Place> places;
  for (const protocol::Callers& chain : chains) {
    for (const std::uint64_t address : chain) places[address] = {};
  }
  places.erase(0);
  if (places.empty()) return std::vector<Place>(chains.size());

  // A return address may belong to the next line already.
  std::string addresses;
  for (const auto& [address, place] : places) addresses += fmt::format("{:x}\n", address - 1);
  write_file(program.folder->path() / "addresses", addresses);
  const ToolResult result =
      run_tool({find_toolchain().addr2line.string(), "-e", program.executable.string(), "@addresses"},
               program.folder->path());
  std::string_view lines = result.output;
  for (auto& [address, place] : places) {
    std::string_view line = take_line(lines);
    while (contains(line, "addr2line: ")) line = take_line(lines);
    const std::size_t colon = line.rfind(':');
    const auto file = program.sources.find(line.substr(0, colon));
    if (colon == std::string_view::npos || !file) continue;
    line.remove_prefix(colon + 1);
    place = {*file, static_cast<std::uint32_t>(take_number(line))};
  }

  std::vector<Place> found;
  found.reserve(chains.size());
  for (const protocol::Callers& chain : chains) {
    const auto users = std::ranges::find_if(chain, [&](std::uint64_t at) { return places[at].line != 0; });
    found.push_back(users == chain.end() ? Place{} : places[*users]);
  }
  return found;
}

}  // namespace warpwalk::runtime

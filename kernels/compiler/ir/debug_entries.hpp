// The IR's debug information, as the entries that NVRTC's DWARF would have.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/compiler/ir/module.hpp"
#include "kernels/compiler/ptx/debug_info.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::ir {

class DebugEntries {
 public:
  // Keeps references to both. The first of the user's files is the source.
  DebugEntries(const Metadata& metadata, const std::vector<SourceFile>& user_files);

  // From 1, in the order of `user_files`. 0 for a file that is not the user's.
  std::uint32_t file_number(const Node& node);
  [[nodiscard]] bool mentions_file(std::uint32_t number) const;

  // With the name, place and type of `node`. The root is entry 0.
  std::uint32_t add(std::uint32_t parent, ptx::Tag tag, const Node& node);
  // `element` is the type of an extern array's, if that is known.
  void add_global(const Global& global, const std::string& symbol, const Node* element);

  [[nodiscard]] std::uint64_t size_of(std::uint32_t type) const;

  std::vector<ptx::DebugEntry> entries;

 private:
  std::uint32_t append(std::uint32_t parent, ptx::DebugEntry entry);
  std::uint32_t type_entry(const Node& node);
  std::uint32_t type_entry(const Type& type);
  std::uint32_t array_entry(std::uint32_t element, std::uint64_t count);
  void add_member(std::uint32_t parent, const Node& node);

  const Metadata& metadata_;
  const std::vector<SourceFile>& user_files_;
  std::map<std::string, std::uint32_t> file_numbers_;
  std::map<const Node*, std::uint32_t> types_;
};

}  // namespace warpwalk::ir

// The source's types, from debug information, as the layouts that traces use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/compiler/ptx/debug_info.hpp"
#include "kernels/compiler/ptx/signature.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::ptx {

// Every `type` is an index into the debug information, or `no_index` for void.
class SourceTypes {
 public:
  explicit SourceTypes(const DebugInfo& debug) : debug_(debug) {}

  // Without typedefs, const and volatile. Null for void.
  [[nodiscard]] const DebugEntry* bare(std::uint32_t type) const;

  [[nodiscard]] std::string name(std::uint32_t type) const;
  [[nodiscard]] std::uint64_t size(std::uint32_t type) const;

  // Nothing for a struct or an array.
  [[nodiscard]] std::optional<Scalar> scalar(std::uint32_t type) const;

  // The element of an array of any rank; any other type is its own element.
  [[nodiscard]] std::uint32_t element(std::uint32_t type) const;
  [[nodiscard]] std::vector<std::uint64_t> extents(std::uint32_t type) const;

  [[nodiscard]] Layout layout(std::uint32_t type) const;

  // A variable of the type, `bytes` long, with no name or contents.
  [[nodiscard]] Array array(std::uint32_t type, std::uint64_t bytes) const;

  // The scalars of a parameter called `path`.
  [[nodiscard]] std::vector<ParameterPart> parts(std::uint32_t type, const std::string& path) const;

 private:
  struct Leaf {
    std::string path;
    std::uint64_t offset = 0;
    std::uint32_t type = no_index;
    std::optional<Scalar> packed;  // If it is one of several in an integer of that type.
  };
  enum class Spans : std::uint8_t { whole, opened };

  [[nodiscard]] std::optional<Scalar> scalar_of(const Leaf& leaf) const {
    return leaf.packed ? leaf.packed : scalar(leaf.type);
  }
  void flatten(const Leaf& node, Spans spans, std::vector<Leaf>& leaves) const;
  void flatten_array(const Leaf& node, Spans spans, std::vector<Leaf>& leaves) const;
  [[nodiscard]] bool is_const(std::uint32_t type) const;

  const DebugInfo& debug_;
};

}  // namespace warpwalk::ptx

// The launches that host code makes, as far as its text makes them plain. No verdict rests on this.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/launch/suggestion/expansion.hpp"

namespace warpwalk::suggestion {

// What is known of a variable or an expression.
struct Value {
  std::optional<double> number;
  bool is_integer = true;
  std::optional<std::size_t> buffer;  // It points to the start of this one.
  std::vector<Value> members;         // Of a struct or a dim3; or a list's items, which have no names.
  std::string_view name;
  std::string type;      // As declared, less const and *.
  bool is_type = false;  // The name stands for `type`.

  [[nodiscard]] const Value* member(std::string_view wanted) const;
};

struct HostBuffer {
  enum class Contents : std::uint8_t { unset, filled, unknown };

  std::optional<double> bytes;
  Contents contents = Contents::unset;
  std::optional<double> element;  // Where all have this value.
};

struct HostLaunch {
  std::string kernel;  // With its template's arguments, where those are known.
  int line = 0;
  std::vector<Value> shape;  // The grid, the block, and perhaps the shared bytes.
  std::vector<Value> arguments;
  std::vector<HostBuffer> buffers;                 // As they are before it.
  std::map<std::string_view, HostBuffer> symbols;  // The device's variables that the host has set.
};

// A whole number that the source gives a name: `#define N 1024`, `int n = 1 << 20`, or an argument.
struct Constant {
  const char* place = nullptr;
  std::string_view name;
  std::int64_t value = 0;
  bool is_global = false;
};

struct HostLaunches {
  std::vector<HostLaunch> launches;  // The first of each kernel, from main() and then from other functions.
  std::vector<Constant> constants;
  // The extents of each kernel's first __shared__ array, as members.
  std::map<std::string_view, Value> shared_arrays;
};

// Of the structs that the compiler has laid out.
using TypeSizes = std::map<std::string, std::uint32_t, std::less<>>;

HostLaunches read_launches(const SourceTree& tree, const TypeSizes& sizes = {},
                           const Replacements& replacements = {});

}  // namespace warpwalk::suggestion

#include "kernels/base/demangle.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace warpwalk::inline base {

std::optional<std::string> demangled(const std::string& symbol) {
  // The library also reads types, and would take a C function called f for "float".
  if (!symbol.starts_with("_Z")) return std::nullopt;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!name) return std::nullopt;
  return name.get();
}

}  // namespace warpwalk::inline base

// The compilers read headers from the disk themselves, and fail on some ways of saving them. They are then
// given decoded copies of all the user's headers.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::source {

// Each #include of a user's header names its copy. All else keeps its line.
struct DecodedHeaders {
  struct Copy {
    std::filesystem::path original;
    std::string included_as;
    std::string name;
    std::string text;
  };

  std::string source;
  std::vector<Copy> copies;
};

using CopyNamer = std::function<std::string(const std::filesystem::path& original, std::size_t number)>;

// None if every header can be compiled as it is. `folders` is what search_folders() gives.
std::optional<DecodedHeaders> decode_headers(std::string_view source,
                                             const std::vector<std::filesystem::path>& folders,
                                             const CopyNamer& name_of);

}  // namespace warpwalk::source

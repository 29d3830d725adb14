// Numbers from a user's file. What could be read in two ways is refused, never guessed.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "kernels/launch/spec/number.hpp"

namespace warpwalk {

struct DataSink {
  std::size_t members = 1;  // Numbers in one element. A table this wide holds an element a row.
  std::function<void(const Number&)> add;  // May throw InputError with no place; the reader adds the place.
  std::vector<std::string>* notices = nullptr;
};

// `reference` is what follows the @: a path, then any options, each after a colon.
void read_data_file(const std::string& reference, const std::filesystem::path& folder, const DataSink& sink);

void read_npy(const std::filesystem::path& path, const DataSink& sink);

// An option is a column's name or number, "all", "decimal-comma" or "decimal-point".
void read_csv(const std::filesystem::path& path, const std::vector<std::string>& options,
              const DataSink& sink);

}  // namespace warpwalk

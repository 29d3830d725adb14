// Numbers from a user's file. What could be read in two ways is refused, never guessed.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/base/files.hpp"
#include "kernels/launch/spec/number.hpp"

namespace warpwalk::data {

struct DataSink {
  std::size_t members = 1;  // Numbers in one element. A table this wide holds an element a row.
  std::function<void(const spec::Number&)>
      add;                       // May throw InputError with no place; the reader adds the place.
  std::optional<Scalar> scalar;  // If all of an element's members have the same type.
};

// `reference` is what follows the @: a path, then any options, each after a colon.
void read_data_file(const Files& files, const std::string& reference, const std::filesystem::path& folder,
                    const DataSink& sink);

void read_npy(const Files& files, const std::filesystem::path& path, const std::vector<std::string>& options,
              const DataSink& sink);
void read_csv(const Files& files, const std::filesystem::path& path, const std::vector<std::string>& options,
              const DataSink& sink);

}  // namespace warpwalk::data

#include "kernels/launch/data/data_file.hpp"

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "messages/data.hpp"

namespace warpwalk::data {

void read_data_file(const Files& files, const std::string& reference, const std::filesystem::path& folder,
                    const DataSink& sink) {
  // A colon may also be part of the path, so options come off only until a file is left.
  std::string name = reference;
  std::vector<std::string> options;
  while (!files.has(folder / name)) {
    const std::size_t colon = name.rfind(':');
    if (colon == std::string::npos) break;
    options.insert(options.begin(), name.substr(colon + 1));
    name.erase(colon);
  }
  if (name.empty()) throw InputError(msg::no_file_after_at());

  const std::filesystem::path path = folder / name;
  const std::string extension = words::lower_case(path.extension().string());
  if (extension == ".npz" || extension == ".xlsx" || extension == ".xls" || extension == ".ods")
    throw InputError(path.string(), 0, msg::unknown_data_format());
  (extension == ".npy" ? read_npy : read_csv)(files, path, options, sink);
}

}  // namespace warpwalk::data

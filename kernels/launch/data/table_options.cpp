#include "kernels/launch/data/table_options.hpp"

#include <map>

#include "kernels/base/error.hpp"
#include "messages/data.hpp"

namespace warpwalk::data::table {

Options parse_options(const std::vector<std::string>& words, const std::string& file) {
  Options options;
  const std::map<std::string, std::optional<bool>*> parts{
      {"header", &options.has_header}, {"index", &options.has_index}, {"footer", &options.has_footer}};
  std::map<std::string, std::string> given;  // By what it decides.
  for (const std::string& word : words) {
    const bool has = word.starts_with("has-");
    const auto part = has || word.starts_with("no-") ? parts.find(word.substr(has ? 4 : 3)) : parts.end();
    std::string subject = "what to read";
    if (part != parts.end()) {
      subject = "the " + part->first;
      *part->second = has;
    } else if (word == "decimal-comma" || word == "decimal-point") {
      subject = "the decimal mark";
      options.decimal_mark = word == "decimal-comma" ? ',' : '.';
    } else if (word == "skip-empty-lines") {
      subject = word;
      options.skips_empty_lines = true;
    } else {
      options.choice = word;
    }
    if (const std::string& first = given.try_emplace(subject, word).first->second; first != word)
      throw InputError(file, 0, msg::options_conflict(first, word, subject));
  }
  return options;
}

}  // namespace warpwalk::data::table

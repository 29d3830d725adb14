// Matches what a thread did to the expressions on its source line.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "visualizer/replay/working.hpp"

namespace warpwalk {

class LineReader {
 public:
  LineReader(const LineCode& code, ThreadValues values) : code_(code), values_(std::move(values)) {}

  ThreadValues& values() { return values_; }

  // What stands between "i =" and "= 11". Empty unless just one assignment on the line can be meant.
  [[nodiscard]] std::string variable_working(const Event& set, bool advances_loop) const;
  [[nodiscard]] std::string cell_working(Address address, TypedValue value) const;

  // Those that take some working out and lead to the cell `name`.
  void add_subscripts(Address address, const std::string& name, std::vector<std::string>& texts) const;

  // "0 < 2", if the condition comes to `holds`.
  [[nodiscard]] std::optional<std::string> test_working(bool holds) const;

 private:
  [[nodiscard]] std::string working(TypedValue result,
                                    const std::function<bool(const SourceAssignment&)>& fits) const;

  const LineCode& code_;
  ThreadValues values_;
};

}  // namespace warpwalk

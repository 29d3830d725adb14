// Times work and other programs, and holds figures to their targets.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::tests {

double seconds_taken(const std::function<void()>& work);
double median_of(int times, const std::function<double()>& measure);

struct Finished {
  double seconds = 0;
  double peak_mb = 0;
  std::string output;  // With its standard error.
};

// Both throw InputError, with the output, if the program did not do what was wanted.
Finished run_program(std::vector<std::string> command, const std::filesystem::path& folder = ".");
void expect_output(const Finished& finished, const std::string& text);

// Prints a line for each figure.
class Targets {
 public:
  void at_least(std::string_view what, double figure, double target) {
    report(what, figure, "least", target, figure >= target);
  }
  void at_most(std::string_view what, double figure, double target) {
    report(what, figure, "most", target, figure <= target);
  }
  static void skip(std::string_view what, std::string_view why);

  [[nodiscard]] bool all_met() const { return all_met_; }

 private:
  void report(std::string_view what, double figure, std::string_view bound, double target, bool met);

  bool all_met_ = true;
};

}  // namespace warpwalk::tests

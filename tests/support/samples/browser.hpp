// A real Chromium with no window, driven through its DevTools pipe. It can reach no network.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace warpwalk::tests {

class Browser {
 public:
  // Keeps its profile in `folder`.
  explicit Browser(const std::filesystem::path& folder);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  // Returns once the file and its fonts have loaded.
  void open(const std::filesystem::path& file, int width, int height, bool is_phone = false);

  // The JavaScript's value, as text. Throws if it throws.
  std::string evaluate(const std::string& expression);

  // These send input as a user's hands would.
  void press(const std::string& key);
  void click(const std::string& selector);
  void swipe(int from_x, int to_x, int y);

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace warpwalk::tests

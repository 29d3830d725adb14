#include "tests/app/window/window_fixture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>

#include "kernels/base/error.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "tests/support/installed.hpp"

namespace warpwalk::tests {
namespace {

// Only a failing test waits this long.
constexpr std::chrono::seconds patience(60);

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(15));
  }
  return true;
}

std::string text_or_nothing(const std::filesystem::path& path) {
  return std::filesystem::exists(path) ? system::read_file(path) : "";
}

WindowState parse_state(const std::string& text) {
  const nlohmann::json json = nlohmann::json::parse(text);
  const auto number = [&](const char* key) {
    return json.contains(key) && json[key].is_number() ? json[key].get<int>() : -1;
  };
  WindowState state{json["frame"],           json["resting"],    json["busy"],    json["playing"],
                    json["input"],           json["view"],       json["pace"],    number("steps"),
                    number("step"),          number("launch"),   number("line"),  number("block"),
                    number("thread"),        number("finding"),  json["focused"], json["presenting"],
                    number("compared_step"), json["travellers"], json["typing"]};
  state.room = json["room"];
  state.page = number("page");
  state.prediction = json.value("prediction", "");
  state.exercise = json.value("exercise", "");
  json["namesakes"].get_to(state.namesakes);
  for (const auto& spot : json.value("spots", nlohmann::json::array()))
    state.spots.emplace_back(spot[0], diagrams::Rect{spot[1], spot[2], spot[3], spot[4]});
  json["values"].get_to(state.values);
  json["texts"].get_to(state.texts);
  for (const auto& [name, rect] : json["controls"].items())
    state.controls[name] = {rect[0], rect[1], rect[2], rect[3]};
  return state;
}

// The header of an XWD file is big-endian 32-bit words.
std::size_t header_word(const std::string& image, std::size_t index) {
  std::size_t word = 0;
  for (std::size_t k = 0; k < 4; ++k)
    word = (word << 8) | static_cast<std::uint8_t>(image.at((4 * index) + k));
  return word;
}

}  // namespace

bool WindowState::shows(const std::string& words) const {
  std::string all;
  for (const std::string& text : texts) all += text + ' ';
  return all.find(words) != std::string::npos;
}

void Window::SetUp() {
  if (!is_installed("Xvfb") || !is_installed("xdotool")) {
    ASSERT_FALSE(system::environment_variable("CI")) << "CI must install Xvfb and xdotool";
    GTEST_SKIP() << "this test needs Xvfb and xdotool";
  }
  std::string name = (std::filesystem::temp_directory_path() / "warpwalk-window-XXXXXX").string();
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder = name;
}

void Window::TearDown() {
  window_.reset();
  server_.reset();
  if (!folder.empty()) std::filesystem::remove_all(folder);
}

void Window::start_display(const std::vector<std::string>& options) {
  // Without -noreset the server restarts, and refuses clients, whenever its last one leaves.
  std::vector<std::string> command{"sh",          "-c",         R"(exec Xvfb "$@" 3>"$0/display")",
                                   folder,        "-displayfd", "3",
                                   "-noreset",    "-screen",    "0",
                                   "1280x720x24", "-fbdir",     folder,
                                   "-nolisten",   "tcp"};
  command.insert(command.end(), options.begin(), options.end());
  server_.emplace(std::vector<std::string>{}, command, folder / "server.log");
  std::string number;
  eventually([&] {
    number = text_or_nothing(folder / "display");
    return number.ends_with('\n') || server_->poll();
  });
  if (!number.ends_with('\n'))
    throw std::runtime_error("Xvfb did not start: " + system::read_file(folder / "server.log"));
  number.pop_back();
  display_ = ":" + number;
}

std::string Window::write(const std::string& name, const std::string& text) {
  system::write_file(folder / name, text);
  return folder / name;
}

void Window::launch(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {system::running_program().parent_path().parent_path() / "warpwalk", "open"});
  std::vector<std::string> environment{"-u",
                                       "WAYLAND_DISPLAY",
                                       "-u",
                                       "XDG_SESSION_TYPE",
                                       "DISPLAY=" + display_,
                                       "XDG_CONFIG_HOME=" + (folder / "config").string(),
                                       "XDG_DATA_HOME=" + (folder / "data").string(),
                                       "WARPWALK_WINDOW_STATE=" + (folder / "state.json").string()};
  if (arguments.size() == 2) arguments.pop_back();
  if (arguments.size() > 2 && !arguments[2].ends_with(".wwt"))
    arguments.insert(arguments.begin() + 3, {"--device", "cpu"});
  window_.emplace(environment, arguments, folder / "window.log");
}

void Window::open(std::vector<std::string> arguments) {
  start_display();
  reopen(std::move(arguments));
}

void Window::reopen(std::vector<std::string> arguments) {
  std::filesystem::remove(folder / "state.json");
  launch(std::move(arguments));
  AWAIT(!state.busy && state.resting);
  // With no window manager, keys go to the window under the mouse.
  xdotool({"mousemove", "4", "4"});
}

int Window::exit_status() {
  eventually([&] { return window_->poll().has_value(); });
  return window_->poll().value_or(-1);
}

void Window::while_paused(const std::function<void()>& act) {
  window_->pause();
  act();
  window_->resume();
}

std::string Window::log() const { return text_or_nothing(folder / "window.log"); }

void Window::await(const char* what, const std::function<bool()>& condition) {
  std::string text;
  bool met = false;
  eventually([&] {
    text = text_or_nothing(folder / "state.json");
    if (!text.empty()) state = parse_state(text);
    met = !text.empty() && condition();
    return met || window_->poll();
  });
  if (!state.namesakes.empty()) throw std::runtime_error("two controls are named " + state.namesakes.front());
  if (!met) throw std::runtime_error(fmt::format("never saw {}\nstate: {}\nlog: {}", what, text, log()));
}

void Window::xdotool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "xdotool");
  if (Child({"DISPLAY=" + display_}, arguments, folder / "xdotool.log").wait() != 0) {
    throw std::runtime_error("xdotool failed: " + system::read_file(folder / "xdotool.log"));
  }
}

void Window::press(const std::vector<std::string>& keys) {
  // With no delay a key cannot stay down long enough to repeat. The pause comes after its release: GLFW takes
  // two presses of a key in one millisecond for an input method's echo, and drops the second.
  std::vector<std::string> arguments;
  for (const std::string& key : keys)
    arguments.insert(arguments.end(), {"key", "--delay", "0", key, "sleep", "0.01"});
  xdotool(arguments);
}

void Window::type(const std::string& text) {
  std::vector<std::string> keys;
  for (const char character : text) keys.push_back(fmt::format("U{:04X}", static_cast<int>(character)));
  press(keys);
}

void Window::hover(const std::string& control, float x, float y) {
  await(("the control " + control).c_str(), [&] { return state.controls.contains(control); });
  hover_at(state.controls.at(control), x, y);
}

diagrams::Rect Window::spot(const std::string& words) {
  const auto find = [&] {
    return std::ranges::find_if(state.spots, [&](const auto& each) { return each.first.starts_with(words); });
  };
  await(("the spot " + words).c_str(), [&] { return find() != state.spots.end() && state.resting; });
  return find()->second;
}

void Window::hover_spot(const std::string& words) { hover_at(spot(words), 0.5F, 0.5F); }

void Window::click_spot(const std::string& words) { click_at(spot(words)); }

void Window::click_at(diagrams::Rect rect, float x, float y) {
  hover_at(rect, x, y);
  xdotool({"click", "--delay", "0", "1"});
}

void Window::tab_to(const std::string& control) {
  for (std::size_t tries = 0; state.focused != control; ++tries) {
    if (tries > state.controls.size()) throw std::runtime_error("Tab never reaches " + control);
    const std::string before = state.focused;
    press({"Tab"});
    AWAIT(state.focused != before);
  }
}

void Window::hover_at(diagrams::Rect rect, float x, float y) {
  xdotool({"mousemove", fmt::format("{:.0f}", rect.x + (x * rect.width)),
           fmt::format("{:.0f}", rect.y + (y * rect.height))});
}

void Window::click(const std::string& control, float x, float y) {
  hover(control, x, y);
  xdotool({"click", "--delay", "0", "1"});
}

int Window::pixels(const std::string& control, diagrams::Colour colour) const {
  return pixels(state.controls.at(control), colour);
}

int Window::pixels(diagrams::Rect rect, diagrams::Colour colour) const {
  const std::string image = system::read_file(folder / "Xvfb_screen0");
  require(header_word(image, 11) == 32, "the screen has 32 bits a pixel");
  constexpr std::size_t colour_entry_size = 12;
  const std::size_t start = header_word(image, 0) + (header_word(image, 19) * colour_entry_size);
  const std::size_t row_size = header_word(image, 12);
  int count = 0;
  for (auto y = static_cast<std::size_t>(rect.y); y < static_cast<std::size_t>(rect.bottom()); ++y) {
    for (auto x = static_cast<std::size_t>(rect.x); x < static_cast<std::size_t>(rect.right()); ++x) {
      const auto near = [&](std::size_t byte, int wanted) {
        return std::abs(static_cast<std::uint8_t>(image.at(start + (y * row_size) + (4 * x) + byte)) -
                        wanted) <= 2;
      };
      count += static_cast<int>(near(0, colour.blue) && near(1, colour.green) && near(2, colour.red));
    }
  }
  return count;
}

}  // namespace warpwalk::tests

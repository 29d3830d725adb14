#include "tests/support/samples/browser.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>
#include <optional>

#include "kernels/base/error.hpp"
#include "kernels/system/files.hpp"
#include "tests/support/child.hpp"

namespace warpwalk::tests {

using Json = nlohmann::json;

namespace {

// Near the element's top left corner, once that is in sight.
Json point_in(Browser& browser, const std::string& selector) {
  return Json::parse(
      browser.evaluate("{ const element = document.querySelector(" + Json(selector).dump() +
                       "); element.scrollIntoView({block: 'nearest'});"
                       "const box = element.getBoundingClientRect(); ({x: box.x + 8, y: box.y + 8}) }"));
}

}  // namespace

class Browser::Connection {
 public:
  explicit Connection(const std::filesystem::path& folder)
      : log_(folder / "chromium.log"),
        commands_(fifo(folder / "commands")),
        replies_(fifo(folder / "replies")) {
    std::vector<std::string> command{"sh",
                                     "-c",
                                     R"(exec chromium "$@" 3<"$0/commands" 4>"$0/replies")",
                                     folder,
                                     "--headless",
                                     "--remote-debugging-pipe",
                                     "--disable-gpu",
                                     "--disable-quic",
                                     "--disable-dev-shm-usage",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--disable-sync",
                                     "--host-resolver-rules=MAP * ~NOTFOUND",
                                     "--user-data-dir=" + (folder / "profile").string()};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");  // It does not start as root otherwise.
    chromium_.emplace(std::vector<std::string>{}, command, log_);
    const Json target = call("Target.createTarget", {{"url", "about:blank"}});
    session_ =
        call("Target.attachToTarget", {{"targetId", target["targetId"]}, {"flatten", true}})["sessionId"];
    call("Page.enable", Json::object());
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  ~Connection() {
    close(commands_);  // Which tells it to quit.
    chromium_->wait();
    close(replies_);
  }

  Json call(const std::string& method, const Json& parameters) {
    Json command{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) command["sessionId"] = session_;
    const std::string text = command.dump() + '\0';
    require(write(commands_, text.data(), text.size()) == std::ssize(text), "Chromium takes no command");
    while (true) {
      Json message = receive();
      if (message.value("id", 0) != last_id_) continue;
      if (message.contains("error")) throw std::runtime_error(method + ": " + message.dump());
      return message["result"];
    }
  }

  void navigate(const std::string& url) {
    const Json loader = call("Page.navigate", {{"url", url}})["loaderId"];
    call("Page.setLifecycleEventsEnabled", {{"enabled", true}});
    while (loaded_ != loader) receive();
  }

 private:
  static int fifo(const std::filesystem::path& path) {
    require(mkfifo(path.c_str(), S_IRUSR | S_IWUSR) == 0, "no pipe for Chromium");
    return ::open(path.c_str(), O_RDWR | O_CLOEXEC);
  }

  Json receive() {
    constexpr int patience_seconds = 180;
    for (int waited = 0; unread_.find('\0') == std::string::npos;) {
      pollfd ready{replies_, POLLIN, 0};
      if (poll(&ready, 1, 1000) <= 0) {
        if (++waited < patience_seconds && !chromium_->poll()) continue;
        throw std::runtime_error("Chromium does not answer:\n" + system::read_file(log_));
      }
      std::array<char, 4096> bytes{};
      unread_.append(bytes.data(), std::max<ssize_t>(read(replies_, bytes.data(), bytes.size()), 0));
    }
    const std::size_t end = unread_.find('\0');
    Json message = Json::parse(unread_.substr(0, end));
    unread_.erase(0, end + 1);
    if (message.value("method", "") == "Page.lifecycleEvent" && message["params"]["name"] == "load")
      loaded_ = message["params"]["loaderId"];
    return message;
  }

  std::filesystem::path log_;
  int commands_;
  int replies_;
  std::optional<Child> chromium_;
  std::string session_;
  std::string unread_;
  Json loaded_;
  int last_id_ = 0;
};

Browser::Browser(const std::filesystem::path& folder) : connection_(std::make_unique<Connection>(folder)) {}
Browser::~Browser() = default;

void Browser::open(const std::filesystem::path& file, int width, int height, bool is_phone) {
  connection_->call("Emulation.setDeviceMetricsOverride",
                    {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", is_phone}});
  connection_->call("Emulation.setTouchEmulationEnabled", {{"enabled", is_phone}});
  connection_->navigate("file://" + file.string());
  evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))");
}

std::string Browser::evaluate(const std::string& expression) {
  const Json reply = connection_->call(
      "Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  if (reply.contains("exceptionDetails")) throw std::runtime_error(expression + ": " + reply.dump());
  const Json value = reply["result"].value("value", Json());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void Browser::press(const std::string& key) {
  for (const char* type : {"keyDown", "keyUp"})
    connection_->call("Input.dispatchKeyEvent", {{"type", type}, {"key", key}});
}

void Browser::click(const std::string& selector) {
  const Json point = point_in(*this, selector);
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    connection_->call(
        "Input.dispatchMouseEvent",
        {{"type", type}, {"x", point["x"]}, {"y", point["y"]}, {"button", "left"}, {"clickCount", 1}});
  }
}

void Browser::swipe(int from_x, int to_x, int y) {
  const auto touch = [&](const char* type, std::optional<int> x) {
    Json points = Json::array();
    if (x) points.push_back({{"x", *x}, {"y", y}});
    connection_->call("Input.dispatchTouchEvent", {{"type", type}, {"touchPoints", points}});
  };
  touch("touchStart", from_x);
  touch("touchMove", (from_x + to_x) / 2);
  touch("touchMove", to_x);
  touch("touchEnd", std::nullopt);
  evaluate("new Promise(requestAnimationFrame)");
}

}  // namespace warpwalk::tests

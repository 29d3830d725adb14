// A site, built around stand-ins for its parts and read back as its engine reads it, with no compiler.
#pragma once

#include <gmock/gmock.h>

#include "app/session/session.hpp"
#include "app/web/packs/packed_files.hpp"
#include "app/web/packs/precompiled.hpp"
#include "app/web/site.hpp"
#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/native/native_platform.hpp"
#include "lessons/engine/lesson/course.hpp"

namespace warpwalk::tests {

inline web::Website site_of(const std::string& input, const web::SiteOptions& options = {}) {
  const web::SiteFiles parts{{"index.html", "{{title}} {{version}} {{title}}"},
                             {"service-worker.js", "serve();"},
                             {"assets/page.js", "{{title}}"}};
  return web::build_site(input, parts, native::native_platform(), options);
}

inline std::string from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  unsigned count = 0;
  for (const char c : text.substr(0, text.find('='))) {
    bits = bits << 6U | digits.find(c);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

class OpenedSite final : public launch::Platform {
 public:
  explicit OpenedSite(web::Website built) : site(std::move(built)) {
    load("course");
    course = lesson::find_course(packed.text(packs::input_file), packed);
  }

  [[nodiscard]] const Files& files() const override { return packed; }
  [[nodiscard]] compiler::Compiled compile(const compiler::CompileRequest& request) const override {
    const Files::Path place = packs::precompiled_path(request, packed);
    if (!packed.has(place)) throw InputError(request.source.name, 0, Message("this needs clang"));
    return packs::decode_precompiled(packed.bytes(place, text_limit)).compiled;
  }
  [[nodiscard]] std::unique_ptr<devices::Device> open_device(DeviceKind kind) const override {
    if (kind == DeviceKind::gpu) throw InputError(Message("there is no GPU"));
    return cpu::open_cpu_device();
  }

  void forget_parts() {
    loaded.clear();
    load("course");
  }

  // Does the work again after each part that it misses.
  template <typename Work>
  auto with_parts(Work work) {
    for (;;) {
      try {
        return work();
      } catch (const packs::PartMissing& missing) {
        load(missing.part);
      }
    }
  }

  // The names and the bytes of all its files.
  std::string everything(const Files::Path& folder = "/") {
    std::string text;
    for (const Files::Path& path : packed.list(folder)) {
      text += path.string() + '\n';
      text += packed.is_file(path) ? with_parts([&] { return packed.bytes(path, trace_limit); })
                                   : everything(path);
    }
    return text;
  }

  web::Website site;
  packs::PackedFiles packed;
  lesson::Course course;
  std::vector<std::string> loaded;

 private:
  void load(const std::string& name) {
    const std::string& script = site.files.at("parts/" + name + ".js");
    const std::string start = "warpwalkPart(\"" + name + "\", \"";
    const std::string end = "\");\n";
    require(script.starts_with(start) && script.ends_with(end), "a part is no call");
    packed.add_pack(from_base64(script.substr(start.size(), script.size() - start.size() - end.size())));
    loaded.push_back(name);
  }
};

}  // namespace warpwalk::tests

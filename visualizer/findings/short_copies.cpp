// Copies and sets that stop short of their array, most often because a count was given in place of bytes.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "visualizer/findings/host_findings.hpp"

namespace warpwalk {
namespace {

// The calls that move one array's bytes one way, between it and the host or another array.
struct Traffic {
  std::uint32_t first = no_index;
  bool is_uniform = true;  // They all name the same bytes, so these are no chunks.
};

const MemoryRange& side(const HostCall& call, bool is_out) { return is_out ? call.source : call.target; }

// By array, and whether it is the source.
std::map<std::pair<std::uint32_t, bool>, Traffic> traffic_of(const HostScene& scene) {
  std::map<std::pair<std::uint32_t, bool>, Traffic> traffic;
  for (std::uint32_t index = 0; index < scene.call_count(); ++index) {
    const HostCall& call = scene.calls[index];
    if ((call.kind != HostCallKind::copy && call.kind != HostCallKind::set) || !was_made(call)) continue;
    for (const bool is_out : {false, true}) {
      const MemoryRange& range = side(call, is_out);
      if (is_on_host(range)) continue;
      Traffic& moved = traffic.try_emplace({range.array, is_out}, Traffic{index}).first->second;
      moved.is_uniform = moved.is_uniform && side(scene.calls[moved.first], is_out) == range;
    }
  }
  return traffic;
}

class ShortCopy {
 public:
  ShortCopy(const HostScene& scene, std::uint32_t index, bool is_out)
      : scene_(scene),
        index_(index),
        is_out_(is_out),
        call_(scene.calls[index]),
        range_(side(call_, is_out)),
        array_(scene.trace.arrays[range_.array]) {}

  void report(Findings& findings) const {
    if (range_.offset != 0 || range_.rows != 1 || range_.size == 0 || range_.size >= array_.size) return;
    if ((is_out_ || !take_reads(findings)) && (is_plainly_a_count() || is_size_of_pointer())) {
      Finding finding = scene_.finding_at(is_out_ ? FindingKind::unwritten_output : FindingKind::lost_input,
                                          index_, range_.array);
      finding.count = array_.length() - (range_.size / array_.element.size);
      finding.message =
          opening() + (is_out_ ? " The rest never reaches the host." : " The rest is never filled.");
      finding.cure = cure();
      findings.push_back(std::move(finding));
    }
  }

 private:
  [[nodiscard]] std::string size_argument() const {
    const std::vector<std::string> arguments = call_arguments(scene_.trace, call_.place, "Mem");
    return arguments.size() > 2 ? definition_of(arguments[2]) : "";
  }

  // What the source gives a variable of this name, if it is given one value; otherwise the text itself.
  [[nodiscard]] std::string definition_of(const std::string& name) const {
    std::string text = scene_.trace.files.at(call_.place.file).text;
    std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\n' || c == ','; }, ' ');
    std::vector<std::string> values;
    for (const std::string& opening : {" " + name + " = ", " " + name + "="}) {
      for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1))
        values.push_back(text.substr(at + opening.size(), text.find(';', at) - at - opening.size()));
    }
    const auto is_plain = [](unsigned char c) { return std::isalpha(c) != 0 || c == '_'; };
    return values.size() == 1 && std::ranges::all_of(values[0], is_plain) ? values[0] : name;
  }

  [[nodiscard]] bool is_size_of_pointer() const {
    const std::vector<std::string> arguments = call_arguments(scene_.trace, call_.place, "Mem");
    const auto is_of = [&](std::size_t k) { return arguments[2] == "sizeof(" + arguments[k] + ")"; };
    // An array of two ints on the host has that size too.
    const std::string& text = scene_.trace.files.at(call_.place.file).text;
    const auto is_pointer = [&](std::size_t k) {
      return text.find("*" + arguments[k]) != std::string::npos ||
             text.find("* " + arguments[k]) != std::string::npos;
    };
    return range_.size == sizeof(Address) && arguments.size() > 2 &&
           ((is_of(0) && is_pointer(0)) || (is_of(1) && is_pointer(1)));
  }

  [[nodiscard]] bool is_a_count() const { return array_.element.size > 1 && range_.size == array_.length(); }

  // The first quarter of some floats has as many bytes as there are floats, but is not written like that.
  [[nodiscard]] bool is_plainly_a_count() const {
    const std::string size = size_argument();
    const auto has = [&](std::string_view part) { return size.find(part) != std::string::npos; };
    return is_a_count() && range_.size > array_.element.size && !size.empty() && !has("sizeof") &&
           !has("yte") && !has("YTE") && !has("/");
  }

  [[nodiscard]] std::string opening() const {
    const char* verb = call_.kind == HostCallKind::set ? "sets" : "copies";
    return fmt::format("{} {} only {} of the {} of {}, which is {} of its {} elements.", call_.function, verb,
                       fmt::group_digits(range_.size), bytes_text(array_.size), scene_.name(range_.array),
                       fmt::group_digits(range_.size / array_.element.size),
                       fmt::group_digits(array_.length()));
  }

  [[nodiscard]] std::string cure() const {
    const std::string scaled =
        fmt::format("multiply the number of elements by sizeof({}).", array_.element.name);
    if (is_a_count()) return "The size is in bytes: " + scaled;
    if (range_.size == sizeof(Address) && size_argument().starts_with("sizeof"))
      return "sizeof a pointer is 8, whatever it points to: " + scaled;
    return "Fill all that the kernel reads, or keep the kernel within what is filled.";
  }

  // Turns the kernels' reads past the copy's end into one finding at the copy.
  bool take_reads(Findings& findings) const {
    const auto follows = [&](const Finding& finding) {
      return is_kernels(finding, FindingKind::uninitialized_read, range_.array) &&
             call_of_launch(scene_.trace, finding.launch) > index_;
    };
    const auto read = std::ranges::find_if(findings, follows);
    if (read == findings.end()) return false;
    read->places.insert(read->places.begin(), call_.place);
    read->calls = {index_};
    read->message =
        fmt::format("{} On {}: {}", opening(), line_text(scene_.trace, read->places[1]), read->message);
    read->cure = cure();
    std::erase_if(findings, follows);
    return true;
  }

  const HostScene& scene_;
  std::uint32_t index_;
  bool is_out_;
  const HostCall& call_;
  const MemoryRange& range_;
  const Array& array_;
};

}  // namespace

void find_short_copies(const HostScene& scene, Findings& findings) {
  for (const auto& [key, traffic] : traffic_of(scene)) {
    const bool is_out = key.second;
    // A copy between two arrays is judged by its destination.
    if (traffic.is_uniform && (!is_out || is_on_host(scene.calls[traffic.first].target)))
      ShortCopy(scene, traffic.first, is_out).report(findings);
  }
}

}  // namespace warpwalk

#include "kernels/trace/trace_file.hpp"

#include <algorithm>
#include <bit>

#include "kernels/base/compression.hpp"
#include "kernels/base/error.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/base/memory_size.hpp"
#include "kernels/base/words.hpp"
#include "kernels/trace/order_recovery.hpp"
#include "kernels/trace/trace_file_check.hpp"
#include "kernels/trace/trace_file_fields.hpp"
#include "messages/files.hpp"

namespace warpwalk::inline trace {

template <typename Visit>
void visit_fields(Visit& visit, OptimisedAccess& whole) {
  auto& [place, kind, width, total, misaligned] = whole;
  bool is_misaligned = misaligned.has_value();
  visit(place, kind, width, total, is_misaligned);
  if (is_misaligned) visit(misaligned ? *misaligned : misaligned.emplace());
}

namespace {

static_assert(std::endian::native == std::endian::little,
              "numbers and array contents are stored as they lie");

// As in PNG, these bytes do not survive a transfer that treats the file as text.
constexpr std::string_view signature = "\x89WWT\r\n\x1a\n";
constexpr std::uint32_t format_version = 3;
constexpr std::size_t chunk_size_limit = std::min(std::uint64_t{8} << 30, largest_memory_size);

enum class Chunk : std::uint8_t {
  header,
  kernel,
  launch,
  end,
  updates,
  host,
  expectation,
  screening,
  checks,
  survey,
  optimised,
  estimate
};

template <typename Number>
void append_number(std::string& file, Number number) {
  file.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <typename... Values>
void append_chunk(std::string& file, Chunk kind, const Values&... values) {
  FieldWriter write;
  write(kind, values...);
  const std::string frame = compress(write.bytes());
  append_number<std::uint64_t>(file, frame.size());
  if (write.bytes().size() > chunk_size_limit ||
      std::uint64_t{file.size()} + frame.size() > trace_limit.mebibytes << 20)
    throw InputError(msg::trace_too_large());
  file += frame;
}

template <typename Test>
bool has_word_at(const Trace& trace, Place place, Test test) {
  std::string_view line = line_of(trace.files[place.file], place.line);
  line = line.substr(0, std::min(line.find("//"), line.find("/*")));
  for (auto at = line.begin(); (at = std::find_if(at, line.end(), words::is_name_character)) != line.end();) {
    const auto end = std::find_if_not(at, line.end(), words::is_name_character);
    if (test(std::string_view(at, end))) return true;
    at = end;
  }
  return false;
}

bool is_unsigned_word(std::string_view word) {
  if (words::is_digit(word[0])) {
    const bool has_top_bit =
        word.starts_with("0x") && (word.size() == 10 || word.size() == 18) && word[2] >= '8';
    return has_top_bit || word.find_first_of("uU") != std::string_view::npos;
  }
  return word == "unsigned" || word == "size_t" || word == "u32" || word == "u64" || word == "ulong" ||
         word.starts_with("uint");
}

// Formats 1 and 2 lack the language, the early returns and which arithmetic is signed. No compiler is at
// hand, so these are taken from the source's words, as the releases that wrote them did. The order of racing
// accesses is worked out from their values. The trace must be sound.
void upgrade_trace(Trace& trace) {
  const SourceFile& source = trace.files.front();
  trace.language = language_of(source.name);
  if (source.text.find("hip/hip_runtime") != std::string::npos) trace.language = Language::hip;

  for (Kernel& kernel : trace.kernels) {
    for (Site& site : kernel.sites) {
      site.is_return = site.kind == SiteKind::jump &&
                       has_word_at(trace, site.place, [](std::string_view word) { return word == "return"; });
      if (site.kind == SiteKind::atomic && site.operation == Operation::add && site.scalar == Scalar::u32 &&
          !has_word_at(trace, site.place, is_unsigned_word))
        site.scalar = Scalar::i32;
    }
  }
  for (Launch& launch : trace.launches) {
    std::erase_if(launch.faults, [&](const Fault& fault) {
      return fault.kind == FaultKind::overflow &&
             has_word_at(trace, trace.kernels[launch.kernel].sites[fault.site].place, is_unsigned_word);
    });
  }
  recover_order_of_conflicts(trace);
}

class Decoder {
 public:
  Decoder(std::string_view bytes, const std::string& name) : rest_(bytes), name_(name) {}

  Trace decode() {
    check_opening();
    Trace trace;
    trace.finished = false;
    read_chunk(trace, true);
    while (!rest_.empty()) read_chunk(trace, false);
    if (const auto flaw = find_flaw(trace)) damaged(*flaw);
    if (version_ < 3) upgrade_trace(trace);
    return trace;
  }

 private:
  [[noreturn]] void damaged(std::string_view flaw) const {
    throw InputError(name_, 0, msg::trace_damaged(flaw));
  }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw InputError(name_, 0, msg::trace_cut_short());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <typename Number>
  Number take_number() {
    Number number = 0;
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

  void check_opening() {
    if (rest_.empty() || !signature.starts_with(rest_.substr(0, signature.size())))
      throw InputError(name_, 0, msg::not_a_trace());
    take(signature.size());
    version_ = take_number<std::uint32_t>();
    if (version_ == 0) damaged("it has no version");
    if (version_ > format_version) throw InputError(name_, 0, msg::newer_trace(version_, format_version));
  }

  void read_chunk(Trace& trace, bool is_first) {
    if (trace.finished) damaged("it goes on after its end");
    const auto payload = decompress(take(take_number<std::uint64_t>()), chunk_size_limit);
    if (!payload) damaged("a chunk fails its checksum");
    FieldReader read(*payload, version_);
    Chunk kind{};
    read(kind);
    if ((kind == Chunk::header) != is_first) damaged("its header is out of place");
    switch (kind) {
      case Chunk::header:
        read(trace.device, trace.files, trace.arrays, trace.notices);
        if (read.has_version(3)) read(trace.language);
        break;
      case Chunk::kernel: read(trace.kernels.emplace_back()); break;
      case Chunk::launch: read(trace.launches.emplace_back()); break;
      case Chunk::updates:
        if (trace.launches.empty()) damaged("a chunk is out of place");
        read(trace.launches.back().updates);
        break;
      case Chunk::screening:
        if (trace.launches.empty()) damaged("a chunk is out of place");
        read(trace.launches.back().screening.emplace());
        break;
      case Chunk::survey: {
        if (trace.launches.empty()) damaged("a chunk is out of place");
        std::optional<Screening>& screening = trace.launches.back().screening;
        if (!screening) damaged("a chunk is out of place");
        read(screening->survey.emplace());
        break;
      }
      case Chunk::optimised:
        if (trace.launches.empty()) damaged("a chunk is out of place");
        read(trace.launches.back().optimised.emplace());
        break;
      case Chunk::estimate: read(trace.estimate); break;
      case Chunk::host: read(trace.host.emplace()); break;
      case Chunk::checks: {
        std::vector<CallChecks> checks;
        read(checks);
        if (!trace.host || trace.host->calls.size() != checks.size()) damaged("a chunk is out of place");
        for (std::size_t k = 0; k < checks.size(); ++k) trace.host->calls[k].checks = std::move(checks[k]);
        break;
      }
      case Chunk::expectation: read(trace.expectations.emplace_back()); break;
      case Chunk::end: {
        std::uint64_t kernels = 0;
        std::uint64_t launches = 0;
        read(kernels, launches);
        if (kernels != trace.kernels.size() || launches != trace.launches.size())
          damaged("a chunk is missing");
        trace.finished = true;
        break;
      }
      default: damaged("a chunk is of no known kind");
    }
    if (!read.read_exactly()) damaged("a chunk has the wrong fields");
  }

  std::string_view rest_;
  const std::string& name_;
  std::uint32_t version_ = 0;
};

}  // namespace

std::string encode_trace(const Trace& trace) {
  std::string file(signature);
  append_number(file, format_version);
  append_chunk(file, Chunk::header, trace.device, trace.files, trace.arrays, trace.notices, trace.language);
  for (const Kernel& kernel : trace.kernels) append_chunk(file, Chunk::kernel, kernel);
  for (const Launch& launch : trace.launches) {
    append_chunk(file, Chunk::launch, launch);
    if (!launch.updates.empty()) append_chunk(file, Chunk::updates, launch.updates);
    if (launch.screening) append_chunk(file, Chunk::screening, *launch.screening);
    if (launch.screening && launch.screening->survey)
      append_chunk(file, Chunk::survey, *launch.screening->survey);
    if (launch.optimised) append_chunk(file, Chunk::optimised, *launch.optimised);
  }
  if (!trace.estimate.empty()) append_chunk(file, Chunk::estimate, trace.estimate);
  if (trace.host) {
    append_chunk(file, Chunk::host, *trace.host);
    const auto checks = mapped<CallChecks>(trace.host->calls, &HostCall::checks);
    if (std::ranges::any_of(checks, [](const CallChecks& each) { return each != CallChecks{}; }))
      append_chunk(file, Chunk::checks, checks);
  }
  for (const Expectation& expected : trace.expectations) append_chunk(file, Chunk::expectation, expected);
  if (trace.finished) append_chunk(file, Chunk::end, trace.kernels.size(), trace.launches.size());
  return file;
}

Trace decode_trace(std::string_view bytes, const std::string& name) { return Decoder(bytes, name).decode(); }

Trace load_trace(const std::filesystem::path& path, const Files& files) {
  return decode_trace(files.bytes(path, trace_limit), path.string());
}

}  // namespace warpwalk::inline trace

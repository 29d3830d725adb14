#include "tests/benchmarks/ladder_times.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <iomanip>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "kernels/compiler/source/compile.hpp"
#include "kernels/devices/gpu/event.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/run/optimised/native_run.hpp"
#include "kernels/system/cores.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/shapes.hpp"

namespace warpwalk::tests {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasuredVariant, name, source_hash, microseconds, registers, blocks_per_sm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LadderTimes, device, driver, date, variants)

namespace {

struct BuiltVariant {
  run::Plan plan;
  std::string ptx;
};

BuiltVariant build_variant(const Variant& variant, int architecture) {
  compiler::CompileRequest request =
      launch::compile_request(launch::recipe_for(variant.request, system::disk()), {});
  request.build = compiler::Build::optimised;
  request.architecture = architecture;
  return {launch::plan_for(variant.request, native::native_platform()), source::compile(request).ptx};
}

// Filling buffers takes longer than timing, so a batch is built side by side. Nothing is built during a run.
void for_each_run(const std::vector<Variant>& variants, const gpu::Driver& driver,
                  const std::function<void(const Variant&, const run::Plan&, optimised::NativeRun&)>& use) {
  const std::size_t batch = system::thread_count();
  for (std::size_t first = 0; first < variants.size(); first += batch) {
    std::vector<std::future<BuiltVariant>> builds;
    for (std::size_t k = first; k < std::min(first + batch, variants.size()); ++k)
      builds.push_back(
          std::async(std::launch::async, build_variant, variants[k], driver.info().architecture));
    for (const std::future<BuiltVariant>& build : builds) build.wait();
    for (std::size_t k = 0; k < builds.size(); ++k) {
      const BuiltVariant built = builds[k].get();
      optimised::NativeRun native(built.plan, built.ptx);
      use(variants[first + k], built.plan, native);
    }
  }
}

// Of some thousand elements, weighted so that their order counts. 0 if there is no such buffer.
double checksum_of_out(const run::Plan& plan, const optimised::NativeRun& native) {
  const auto out = std::ranges::find(plan.buffers, "out", &Array::name);
  if (out == plan.buffers.end()) return 0;
  const Bytes bytes = std::move(native.buffers().at(out - plan.buffers.begin()));
  const Scalar scalar = out->element.fields.front().scalar;
  double sum = 0;
  for (std::uint64_t k = 0; k < out->length(); k += (out->length() / 4099) + 1) {
    const double value = to_double(scalar, read_bits(bytes, k * out->element.size, size_of(scalar)));
    sum += std::abs(value) * static_cast<double>(k + 1);
  }
  return sum;
}

std::vector<std::string> quoted_cells(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream row(line);
  for (std::string cell; row >> std::quoted(cell); row.ignore()) cells.push_back(cell);
  return cells;
}

}  // namespace

LadderTimes read_times(const std::string& path) {
  try {
    return nlohmann::json::parse(system::read_file(path)).get<LadderTimes>();
  } catch (const nlohmann::json::exception& error) {
    throw InputError(path, 0, Message(error.what()));
  }
}

void write_times(const std::string& path, const LadderTimes& times) {
  std::vector<std::string> rows;
  rows.reserve(times.variants.size());
  for (const MeasuredVariant& variant : times.variants)
    rows.push_back(nlohmann::ordered_json(variant).dump());
  system::write_file(
      path, fmt::format("{{\"device\": {:?}, \"driver\": {}, \"date\": {:?}, \"variants\": [\n{}\n]}}\n",
                        times.device, times.driver, times.date, fmt::join(rows, ",\n")));
}

LadderTimes measure_variants(const std::vector<Variant>& variants) {
  const gpu::Driver driver;
  LadderTimes times{driver.info().name, driver.info().driver_version, timing::today()};
  std::map<std::string, double> checksums;
  for_each_run(
      variants, driver, [&](const Variant& variant, const run::Plan& plan, optimised::NativeRun& native) {
        native.run();
        const double checksum = checksum_of_out(plan, native);
        const double first = checksums.emplace(variant.ladder, checksum).first->second;
        if (!(std::abs(checksum - first) <= 0.01 * first))
          fmt::print(stderr, "{} gives {}, and the first of its ladder {}\n", variant.name, checksum, first);
        const results::TimedRun run = timing::summarise(timing::take_samples([&] { return native.run(); }));
        const std::vector<std::uint32_t> unknown(plan.launches.size());
        times.variants.push_back(
            {variant.name, hash_of(variant), std::round(run.median_ms * 1e5) / 100, unknown, unknown});
        fmt::print("{:<36} {:10.1f} us\n", variant.name, times.variants.back().microseconds);
      });
  return times;
}

void launch_variants(const std::vector<Variant>& variants) {
  for_each_run(variants, gpu::Driver(),
               [](const Variant&, const run::Plan&, optimised::NativeRun& native) { native.run(); });
}

void add_profile(LadderTimes& times, const std::string& path) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream report(system::read_file(path));
  for (std::string line; std::getline(report, line);) {
    if (line.starts_with('"')) rows.push_back(quoted_cells(line));
  }
  std::size_t next = 2;  // After the names and the units.
  const auto least = [&](std::string_view metric) {
    std::vector<std::uint32_t> values;
    for (std::size_t k = 0; next < rows.size() && k < rows[next].size(); ++k) {
      const std::string& name = rows.front().at(k);
      if (metric.ends_with('_') ? name.starts_with(metric) : name == metric)
        values.push_back(std::stoi(rows[next][k]));
    }
    if (values.empty())
      throw InputError(path, 0, Message(fmt::format("launch {} has no {}", next - 2, metric)));
    return std::ranges::min(values);
  };
  for (MeasuredVariant& variant : times.variants) {
    for (std::size_t k = 0; k < variant.registers.size(); ++k, ++next) {
      variant.registers[k] = least("launch__registers_per_thread");
      variant.blocks_per_sm.at(k) = least("launch__occupancy_limit_");
    }
  }
  if (next != rows.size()) throw InputError(path, 0, Message("it has more launches than were measured"));
}

}  // namespace warpwalk::tests

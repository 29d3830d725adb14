// The programming models that the examples are written in.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpwalk::inline base {

enum class Model : std::uint8_t { cuda, hip, opencl, sycl, kokkos, raja };

constexpr std::array all_models{Model::cuda, Model::hip,    Model::opencl,
                                Model::sycl, Model::kokkos, Model::raja};

// As it is typed, and as its folder of examples is named.
constexpr std::string_view to_string(Model model) {
  constexpr std::array<std::string_view, all_models.size()> names{"cuda", "hip",    "opencl",
                                                                  "sycl", "kokkos", "raja"};
  return names.at(static_cast<std::size_t>(model));
}

// As its makers spell it.
constexpr std::string_view title_of(Model model) {
  constexpr std::array<std::string_view, all_models.size()> titles{"CUDA", "HIP",    "OpenCL",
                                                                   "SYCL", "Kokkos", "RAJA"};
  return titles.at(static_cast<std::size_t>(model));
}

}  // namespace warpwalk::inline base

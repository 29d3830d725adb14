// NumPy's array file: a magic string, a version, the length of a header, a Python dictionary, then the
// values.
#include <fmt/format.h>

#include <array>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/data/data_file.hpp"
#include "messages/data.hpp"

namespace warpwalk::data {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

// NumPy writes the code, after a mark of byte order. The format allows any spelling that numpy.dtype() takes.
struct NpyType {
  std::string_view code;
  std::string_view letter;
  std::string_view name;
  Scalar scalar;
};

constexpr std::array<NpyType, 12> npy_types{{{"b1", "?", "bool", Scalar::boolean},
                                             {"i1", "b", "int8", Scalar::i8},
                                             {"u1", "B", "uint8", Scalar::u8},
                                             {"i2", "h", "int16", Scalar::i16},
                                             {"u2", "H", "uint16", Scalar::u16},
                                             {"i4", "i", "int32", Scalar::i32},
                                             {"u4", "I", "uint32", Scalar::u32},
                                             {"i8", "q", "int64", Scalar::i64},
                                             {"u8", "Q", "uint64", Scalar::u64},
                                             {"f2", "e", "float16", Scalar::f16},
                                             {"f4", "f", "float32", Scalar::f32},
                                             {"f8", "d", "float64", Scalar::f64}}};

[[noreturn]] void damaged() { throw InputError(msg::npy_damaged()); }

Bits read_unsigned(std::string_view bytes, bool big_endian) {
  Bits bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = (bits << 8) | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

// The header from the key's value on.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) damaged();
  return words::trim(header.substr(colon + 1));
}

std::vector<std::uint64_t> read_shape(std::string_view header) {
  const std::string_view text = value_of(header, "shape");
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) damaged();
  std::vector<std::uint64_t> shape;
  for (const std::string& item : words::split_list(text.substr(1, close - 1))) {
    std::string_view digits = words::trim(item);
    if (digits.empty()) continue;
    if (digits.ends_with('L')) digits.remove_suffix(1);  // As Python 2 wrote it.
    const std::optional<spec::Number> extent = spec::parse_number(digits);
    if (!extent || !extent->is_integer || extent->integer < 0) damaged();
    shape.push_back(static_cast<std::uint64_t>(extent->integer));
  }
  return shape;
}

// NumPy has no bfloat16 or narrower floating type, so programs save these as bytes or as integers.
bool numpy_lacks(Scalar scalar) {
  return is_floating(scalar) && size_of(scalar) <= 2 && scalar != Scalar::f16;
}

// `wanted` is the kernel's type, if its elements have just one.
Scalar read_type(std::string_view description, std::optional<Scalar> wanted) {
  if (description.starts_with('[')) throw InputError(msg::npy_named_fields());
  if (!description.starts_with('\'') && !description.starts_with('"')) damaged();
  std::string_view spelling = description.substr(1, description.find(description[0], 1) - 1);
  if (spelling.find_first_of("<>|=") == 0) spelling.remove_prefix(1);
  for (const NpyType& type : npy_types) {
    if (spelling == type.code || spelling == type.letter || spelling == type.name) return type.scalar;
  }
  // These two are how ml_dtypes, and so JAX, saves such types.
  if (spelling == "f1") return Scalar::e5m2;
  if (wanted && numpy_lacks(*wanted) && spelling == fmt::format("V{}", size_of(*wanted))) return *wanted;
  throw InputError(msg::npy_bad_type(words::split_list(description).front()));
}

// Where the element that is `index`th in C's order lies in Fortran's.
std::uint64_t fortran_position(std::uint64_t index, const std::vector<std::uint64_t>& shape) {
  std::uint64_t position = 0;
  for (std::size_t axis = shape.size(); axis > 0; --axis) {
    position = (position * shape[axis - 1]) + (index % shape[axis - 1]);
    index /= shape[axis - 1];
  }
  return position;
}

spec::Number number_from(Scalar scalar, Bits bits) {
  if (scalar == Scalar::boolean) return spec::Number::of_integer(bits != 0 ? 1 : 0);
  if (is_floating(scalar)) return spec::Number::of_real(to_double(scalar, bits));
  return spec::Number::of_integer(
      is_signed_integer(scalar) ? spec::WideInteger{sign_extend(bits, size_of(scalar))} : bits);
}

// Integers as wide as such a type may be its bit patterns.
Scalar meant_type(Scalar saved, std::optional<Scalar> wanted, std::string_view option) {
  const bool may_be_bits = wanted && is_floating(*wanted) && !is_floating(saved) &&
                           saved != Scalar::boolean && size_of(saved) == size_of(*wanted);
  if (option == "bits" && !may_be_bits) throw InputError(msg::npy_bits_width());
  if (option.empty() && may_be_bits && numpy_lacks(*wanted))
    throw InputError(msg::npy_numbers_or_bits(layout_of(*wanted).name));
  return option == "bits" ? *wanted : saved;
}

void read_values(std::string_view header, std::string_view values, std::string_view option,
                 const DataSink& sink) {
  const std::string_view description = value_of(header, "descr");
  const Scalar scalar = meant_type(read_type(description, sink.scalar), sink.scalar, option);
  const std::string_view order = value_of(header, "fortran_order");
  const bool is_fortran = order.starts_with("True");
  if (!is_fortran && !order.starts_with("False")) damaged();
  const std::vector<std::uint64_t> shape = read_shape(header);
  const std::uint32_t size = size_of(scalar);
  std::uint64_t promised = size;
  for (const std::uint64_t extent : shape) {
    if (__builtin_mul_overflow(promised, extent, &promised)) damaged();
  }
  if (promised < values.size() && values.substr(promised).starts_with(magic))
    throw InputError(msg::npy_several_arrays());
  if (promised != values.size()) throw InputError(msg::npy_cut_short(promised, values.size()));
  if (sink.members > 1 && shape.size() > 1 && shape.back() % sink.members != 0 &&
      sink.members % shape.back() != 0) {
    throw InputError(msg::npy_row_length(shape.back(), sink.members));
  }
  for (std::uint64_t index = 0; index < promised / size; ++index) {
    const std::uint64_t position = is_fortran ? fortran_position(index, shape) : index;
    try {
      sink.add(
          number_from(scalar, read_unsigned(values.substr(position * size, size), description[1] == '>')));
    } catch (const InputError& error) {
      throw InputError(msg::at_index(index, error.message()));
    }
  }
}

void read_array(std::string_view bytes, std::string_view option, const DataSink& sink) {
  const std::size_t length_at = magic.size() + 2;
  if (!bytes.starts_with(magic) || bytes.size() < length_at + 4) throw InputError(msg::not_npy());
  const int version = static_cast<unsigned char>(bytes[magic.size()]);
  const int minor = static_cast<unsigned char>(bytes[magic.size() + 1]);
  if (version < 1 || version > 3 || minor != 0) throw InputError(msg::npy_version(version, minor));
  const std::size_t length_size = version == 1 ? 2 : 4;
  const Bits length = read_unsigned(bytes.substr(length_at, length_size), false);
  bytes.remove_prefix(length_at + length_size);
  if (length > bytes.size()) damaged();
  read_values(bytes.substr(0, length), bytes.substr(length), option, sink);
}

}  // namespace

void read_npy(const Files& files, const std::filesystem::path& path, const std::vector<std::string>& options,
              const DataSink& sink) {
  const std::string option = options.empty() ? "" : options.back();
  if (!options.empty() && (options.size() > 1 || (option != "bits" && option != "numbers")))
    throw InputError(path.string(), 0, msg::npy_option(options.front()));
  const std::string bytes = files.bytes(path, npy_limit);
  try {
    read_array(bytes, option, sink);
  } catch (const InputError& error) {
    throw InputError(path.string(), 0, error.message());
  }
}

}  // namespace warpwalk::data

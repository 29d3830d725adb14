// OpenCL's operators and built-in functions give a real platform's values and types, on hard operands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <random>
#include <sstream>

#include "app/cli/flags/flags.hpp"
#include "kernels/base/language.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/native/native_platform.hpp"
#include "tests/kernels/portability/real_opencl.hpp"
#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

enum class Match : std::uint8_t { integer, exact_real, near_real };

// Expressions in a, b and c, which are all of one type.
struct RuleGroup {
  std::string scalar;
  std::string length;  // Empty for a scalar.
  Match match = Match::integer;
  std::string expressions;  // With a ; after each. @ stands for `length`.
};

constexpr std::size_t work_items = 400;  // Every pair of 20 operands.

// The ends of each range, and some seeded ones.
std::string integer_operands() {
  std::vector<std::uint64_t> operands{0, 1, 2, 33, ~0UL, ~2UL};
  for (const int top : {7, 15, 31, 63}) operands.insert(operands.end(), {1UL << top, (1UL << top) - 1});
  std::mt19937_64 engine(std::stoul(system::environment_variable("WARPWALK_OPENCL_SEED").value_or("1")));
  while (operands.size() < 20) operands.push_back(engine());
  return fmt::format("constant ulong integers[] = {{{:#x}UL}};\n", fmt::join(operands, "UL, "));
}

constexpr const char* real_operands =
    "constant double reals[] = {0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 3, -7.3, 127.5, 255.75, "
    "16777217, -3e9, 1e30, 1e-30, INFINITY, 0.0 / 0.0};\n";

class OpenClRules : public RealOpenCl {
 protected:
  void expect_agreement(const std::vector<RuleGroup>& groups) {
    std::string body;
    for (const RuleGroup& group : groups) body += code_for(group);
    const std::size_t results = checks_.size() * work_items;
    folder.write(
        "expressions.cl",
        fmt::format(
            "// {} {}\n#pragma OPENCL FP_CONTRACT OFF\n{}{}kernel void expressions(global ulong* out) {{\n"
            "int i = get_global_id(0) % 20, j = get_global_id(0) / 20, k = (3 * i + 7 * j) % 20, spare = 0;\n"
            "out += get_global_id(0) * {};\n{}}}\n",
            work_items, results, integer_operands(), real_operands, checks_.size(), body));
    const run::Plan plan = plan_for(flags::parse_request(folder.path() / "expressions.cl",
                                                         {"--block", std::to_string(work_items), "--arg",
                                                          fmt::format("out=zeros({})", results)}),
                                    native::native_platform());
    const Trace trace = trace_plan(plan, {.record_budget = 1});
    EXPECT_THAT(trace.launches.at(0).faults, testing::IsEmpty());
    const Bytes& ours = contents_after(trace, 0, 1).bytes;
    std::istringstream theirs(
        output_of_host("tests/kernels/portability/fixtures/expressions_host.cpp", folder.path()));
    for (std::size_t k = 0; k < results; ++k) {
      Bits expected = 0;
      ASSERT_TRUE(theirs >> expected);
      compare(checks_[k % checks_.size()], k / checks_.size(), expected, read_bits(ours, 8 * k, 8));
    }
  }

 private:
  struct Check {
    std::string what;
    Match match = Match::integer;
    bool has_failed = false;
  };

  std::string code_for(const RuleGroup& group) {
    const bool is_real = group.scalar == "float" || group.scalar == "double";
    const auto operand = [&](std::string_view order) {
      std::vector<std::string> parts;
      for (const char index : order.substr(0, group.length.empty() ? 1 : std::stoul(group.length)))
        parts.push_back(fmt::format("({}){}[{}]", group.scalar, is_real ? "reals" : "integers", index));
      return fmt::format("({}{})({})", group.scalar, group.length, fmt::join(parts, ", "));
    };
    std::string code = fmt::format("{{\n{}{} a = {}, b = {}, c = {};\n", group.scalar, group.length,
                                   operand("ijki"), operand("jkik"), operand("kijj"));
    const auto put = [&](const std::string& value, Match match) {
      code += fmt::format("*out++ = {}({});\n", match == Match::integer ? "" : "as_ulong((double)",
                          value + (match == Match::integer ? "" : ")"));
      checks_.push_back({fmt::format("{} for {}{}", value, group.scalar, group.length), match});
    };
    std::istringstream expressions(group.expressions);
    for (std::string text; std::getline(expressions >> std::ws, text, ';');) {
      for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@'))
        text.replace(at, 1, group.length);
      // One that starts with = gives a scalar.
      const bool gives_vector = !group.length.empty() && text[0] != '=';
      if (text[0] == '=') text.erase(0, 1);
      put(gives_vector ? fmt::format("({}).s{}", text, checks_.size() / 2 % std::stoul(group.length)) : text,
          group.match);
      put(fmt::format("sizeof({})", text), Match::integer);
    }
    return code + "}\n";
  }

  static void compare(Check& check, std::size_t item, Bits expected, Bits actual) {
    if (expected == actual || check.has_failed) return;
    const auto theirs = std::bit_cast<double>(expected);
    const auto ours = std::bit_cast<double>(actual);
    if (check.match != Match::integer && std::isnan(theirs) && std::isnan(ours)) return;
    // OpenCL allows most functions a few units in the last place.
    if (check.match == Match::near_real &&
        std::abs(ours - theirs) <= 4e-6 * std::min(std::abs(theirs), 1e300) + 1e-37)
      return;
    check.has_failed = true;
    ADD_FAILURE() << fmt::format("{}, with operands {} and {}: {:#x} ({}), not {:#x} ({})", check.what,
                                 item % 20, item / 20, actual, ours, expected, theirs);
  }

  std::vector<Check> checks_;
};

constexpr const char* integer_functions =
    "abs(a); abs_diff(a, b); min(a, b); max(a, b); clamp(a, min(b, c), max(b, c)); clz(a); popcount(a);"
    "rotate(a, b); mul_hi(a, b); mad_hi(a, b, c); hadd(a, b); rhadd(a, b); add_sat(a, b); sub_sat(a, b);"
    "mad_sat(a, b, c); bitselect(a, b, c); select(a, b, c); a << b; a >> b; a << 33; a >> b << 2 >> c; ~a;"
    "convert_uchar@_sat(a); convert_short@_sat(a); convert_uint@_sat(a); convert_long@_sat(a); "
    "convert_char@(a);";

TEST_F(OpenClRules, HoldForIntegers) {
  std::vector<RuleGroup> groups;
  for (const std::string& type : prefixed_words("", "char uchar short ushort int uint long ulong")) {
    const std::string length = std::to_string(2 + (groups.size() % 3));
    const std::string widening =
        type.ends_with("long") ? ""
                               : fmt::format("upsample(a, as_u{}@(b));", type.substr(type[0] == 'u' ? 1 : 0));
    const std::string sign = type[0] == 'u' ? "a + b * c; -a;" : "=any(a); =all(a);";
    groups.push_back({type, "", Match::integer, integer_functions + widening + "a <<= b; a >>= c + 1UL; a;"});
    groups.push_back({type, length, Match::integer,
                      fmt::format("{}{}{} a < b; a != c; !a; a && b; a <<= b; b >>= c.x;", integer_functions,
                                  widening, sign)});
    groups.push_back(
        {type, "", Match::exact_real,
         "convert_float(a); convert_float_rtz(a); convert_float_rtp(a); convert_double_rtn(a);"});
  }
  groups.push_back(
      {"int", "", Match::integer,
       "1u << 32; 1L << 65 >> 64; 8 >> -31; clz(a < b); abs(a == b); min(a < b, a < c); as_uint(a > b);"
       "mul24(a >> 8, b >> 24); mad24(a >> 20, b >> 20, c >> 1); mul24((uint)a >> 8, (uint)b >> 8);"
       "clz(a < b ? (uchar)a : (uchar)b); rotate(a < b ? (short)a : (short)c, b); (a < b ? (int2)(a, b) : "
       "(int2)(c)).y;"
       "get_global_id(spare++ & 0); spare;"});
  expect_agreement(groups);
}

constexpr const char* real_conversions =
    "convert_char@_sat(a); convert_uchar@_sat_rte(a); convert_int@_sat_rtn(a); convert_uint@_sat_rtp(a);"
    "convert_long@_sat(a); convert_ulong@_sat_rte(a);";
constexpr const char* exact_functions =
    "a * b + c; a - 2; fabs(a); floor(a); ceil(a); round(a); rint(a); trunc(a); fmod(a, b); fma(a, b, c); "
    "sign(a);"
    "copysign(a, fmin(b, 5)); fdim(a, b); nextafter(a, b); remainder(a, b); fmax(a, b) + 0; fmin(a, 1);"
    "convert_float@(a); convert_float@_rtn(a); convert_float@_rtp(a); convert_double@(a);";
constexpr const char* near_functions =
    "a / b; sqrt(a); rsqrt(a); exp(a); exp2(a); exp10(a); log(a); log2(a); log10(a); "
    "tanh(a); pow(a, b); powr(a, b); atan2(a, b); hypot(a, b); degrees(a); radians(a);";

TEST_F(OpenClRules, HoldForReals) {
  std::vector<RuleGroup> groups;
  for (const auto& [type, length] : {std::pair("float", "4"), std::pair("double", "3")}) {
    for (const char* each : {"", length}) {
      groups.push_back({type, each, Match::integer, real_conversions});
      groups.push_back({type, each, Match::exact_real, exact_functions});
      groups.push_back({type, each, Match::near_real, near_functions});
    }
    groups.push_back({type, length, Match::integer, "a < b; a == b; a != b; !a;"});
    groups.push_back({type, length, Match::exact_real, "select(a, b, a >= c); 2 * a;"});
    groups.push_back({type, "", Match::integer, "isnan(a); isinf(a); isfinite(a); signbit(fmin(a, 5));"});
    groups.push_back({type, "", Match::exact_real,
                      "step(a, b); step(a, 1); fmax(2, a); fmod(a, 2); ldexp(a, j); frexp(a, &spare); "
                      "modf(a, &c); logb(a);"});
    groups.push_back(
        {type, "", Match::near_real,
         "pow(a, 2); pow(2, a); pown(a, j - 9); pown(a, 3u); atan2(a, 1); cbrt(a); expm1(a); log1p(a);"
         "sin(a); cos(a); tan(a); acos(a); asin(a); atan(a); sinh(a); cosh(a); asinh(a); erf(a); sinpi(a); "
         "cospi(a); length(a);"});
  }
  groups.push_back({"float", "", Match::exact_real,
                    "M_E_F; M_LOG2E_F; M_LN2_F; M_PI_F; M_PI_4_F; M_2_PI_F; M_SQRT1_2_F; MAXFLOAT; "
                    "FLT_EPSILON; nan(0u);"});
  groups.push_back(
      {"float", "", Match::near_real,
       "native_divide(i, j + 1); native_recip(i + 1); half_sqrt(i); native_exp(0.5); mix(1.f, 3.f, i / 8.f);"
       "smoothstep(1.5f, 9.5f, i); length((float3)(1e30f, i * 1e30f, j)); distance((float2)(i, 1), "
       "(float2)(j));"
       "normalize((float4)(1e-30f * i, 1e-30f * j, 0, 0)).x; cross((float3)(i, j, 1), (float3)(2, i, "
       "3)).y;"});
  expect_agreement(groups);
}

}  // namespace
}  // namespace warpwalk::tests

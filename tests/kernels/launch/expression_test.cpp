#include "kernels/launch/spec/expression.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "kernels/base/words.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

std::int64_t whole(std::string_view text) {
  return spec::evaluate_integer(text, {{"n", 1000}, {"threads", 512}});
}

Bits bits_of(std::string_view text, Scalar scalar) {
  return to_bits(evaluate(spec::parse_formula(text), {}), scalar);
}

std::string expression_refusal(const std::string& text, Scalar scalar = Scalar::i64) {
  return input_error_of([&] { bits_of(text, scalar); });
}

TEST(Expression, FollowsThePrecedenceOfC) {
  EXPECT_EQ(whole("1 + 2 * 3"), 7);
  EXPECT_EQ(whole("(1 + 2) * 3"), 9);
  EXPECT_EQ(whole("10 - 3 - 2"), 5);
  EXPECT_EQ(whole("1 << 2 + 1"), 8);
  EXPECT_EQ(whole("-7 / 2"), -3);
  EXPECT_EQ(whole("n % threads >> 3"), 61);
}

TEST(Expression, ComparesAndChoosesAsCDoes) {
  EXPECT_EQ(whole("1 << 2 < 5 && 8 >> 1 >= 4"), 1);
  EXPECT_EQ(whole("(2^53 + 1 > 2^53) + (2 == 2.0) + (nan != nan) + !n"), 3);
  EXPECT_EQ(whole("(0 && 1 / 0) + (n || 1 / 0)"), 1);
  EXPECT_EQ(whole("if(n <= threads, 1 / 0, 7)"), 7);
}

TEST(Expression, ACaretIsAPower) {
  EXPECT_EQ(whole("2^24"), 16777216);
  EXPECT_EQ(whole("3 * 2**3"), 24);
  EXPECT_EQ(whole("-2^2"), -4);
  EXPECT_EQ(whole("2^3^2"), 512);
  EXPECT_EQ(to_double(Scalar::f32, bits_of("2^-1", Scalar::f32)), 0.5);
}

TEST(Expression, HasFunctionsForSizes) {
  EXPECT_EQ(whole("ceil_div(n, threads)"), 2);
  EXPECT_EQ(whole("ceil_div(1024, threads)"), 2);
  EXPECT_EQ(whole("min(n, threads) + max(1, 2)"), 514);
  EXPECT_EQ(whole("min(3, 1, 2) + abs(-2) + log2(threads) / 2 + round(1234, 2)"), 1207);
  for (const auto& [text, value] :
       {std::pair{"-7, 2", -3}, {"7, -2", -3}, {"-7, -2", 4}, {"0, 2", 0}, {"7.5, 2", 4}})
    EXPECT_EQ(whole(std::string("ceil_div(") + text + ")"), value) << text;
  EXPECT_EQ(spec::fill_in("fold<{threads / 2}, {n}>", {{"n", 3}, {"threads", 64}}), "fold<32, 3>");
}

TEST(Expression, ReadsTheLiteralsOfC) {
  EXPECT_EQ(whole("0xff + 10u + 1e3 + true"), 1266);
  EXPECT_EQ(whole("0x1e+1"), 31);
  EXPECT_EQ(to_double(Scalar::f32, bits_of("2.5f + .25 + 25e-2", Scalar::f32)), 3.0);
  EXPECT_EQ(bits_of("-0.0", Scalar::f32), 0x80000000U);
  EXPECT_TRUE(std::isnan(to_double(Scalar::f64, bits_of("nan", Scalar::f64))));
  EXPECT_EQ(bits_of("-inf", Scalar::f32), 0xff800000U);
}

TEST(Expression, KeepsAllSixtyFourBits) {
  EXPECT_EQ(bits_of("18446744073709551615", Scalar::u64), ~Bits{0});
  EXPECT_EQ(bits_of("-9223372036854775808", Scalar::i64), Bits{1} << 63);
  EXPECT_EQ(bits_of("2^53 + 1", Scalar::i64), (Bits{1} << 53) + 1);
  EXPECT_EQ(bits_of("-1", Scalar::i16), 0xffffU);
}

TEST(Expression, RefusesWhatTheTypeWouldChange) {
  EXPECT_EQ(expression_refusal("256", Scalar::u8),
            "256 does not fit the type unsigned char, which holds 0 to 255");
  EXPECT_THAT(expression_refusal("-1", Scalar::u32), HasSubstr("does not fit"));
  EXPECT_THAT(expression_refusal("2", Scalar::boolean), HasSubstr("0 to 1"));
  EXPECT_THAT(expression_refusal("inf", Scalar::i32), HasSubstr("does not fit"));
  EXPECT_EQ(expression_refusal("nan", Scalar::i32), "nan is not a whole number");
  EXPECT_EQ(expression_refusal("2.5", Scalar::i32), "2.5 is not a whole number");
  EXPECT_THAT(expression_refusal("1e39", Scalar::f32), HasSubstr("too large for the type float"));
  EXPECT_THAT(expression_refusal("1/2", Scalar::f32), HasSubstr("1.0 / 2"));
  EXPECT_EQ(expression_refusal("4/2", Scalar::f32), "no error");
}

TEST(Expression, NamesItsMistakes) {
  EXPECT_EQ(expression_refusal("1 +"), "it ends where a value should follow");
  EXPECT_EQ(expression_refusal("(1"), "it ends where ')' should follow");
  EXPECT_EQ(expression_refusal("1 2"), "expected an operator before '2'");
  EXPECT_EQ(expression_refusal("12abc"), "'12abc' is not a number");
  EXPECT_EQ(expression_refusal("1 / 0"), "it divides by zero");
  EXPECT_EQ(expression_refusal("ceil_div(1, 0)"), "it divides by zero");
  EXPECT_EQ(expression_refusal("ceil_div(1)"), "ceil_div() takes 2 arguments, not 1");
  EXPECT_EQ(expression_refusal("2^200"), "the result does not fit in 64 bits");
  EXPECT_THAT(expression_refusal("'2'"), HasSubstr("not text"));
  EXPECT_THAT(expression_refusal("nan[0]"), HasSubstr("only a lesson's figure"));
  EXPECT_THAT(expression_refusal("2^64"), HasSubstr("64 bits"));
  EXPECT_THAT(expression_refusal("2^63 * 2^63 * 4"), HasSubstr("64 bits"));
  EXPECT_THAT(expression_refusal("ceildiv(1, 2)"), HasSubstr("did you mean 'ceil_div'?"));
  EXPECT_THAT(input_error_of([] { whole("thraeds"); }), HasSubstr("did you mean 'threads'?"));
}

TEST(Expression, DepthCannotExhaustTheStack) {
  EXPECT_THAT(expression_refusal(std::string(100000, '(')), HasSubstr("deep"));
  EXPECT_THAT(expression_refusal(std::string(100000, '-') + "1"), HasSubstr("deep"));
  std::string chain = "1";
  for (int i = 0; i < 100000; ++i) chain += "+1";
  EXPECT_THAT(expression_refusal(chain), HasSubstr("deep"));
}

TEST(Words, QuotesForTheShellOnlyWhereNeeded) {
  EXPECT_EQ(words::shell_word("n=8"), "n=8");
  EXPECT_EQ(words::shell_word("x=iota(8)"), "'x=iota(8)'");
  EXPECT_EQ(words::shell_word("it's"), R"('it'\''s')");
}

}  // namespace
}  // namespace warpwalk::tests

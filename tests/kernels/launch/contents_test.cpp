#include "kernels/launch/data/contents.hpp"
#include "tests/support/values.hpp"

#include <gmock/gmock.h>

#include "kernels/system/disk.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::HasSubstr;
using testing::Lt;

// With a hole between its members.
Layout pair_layout() { return {"Pair", 16, {{".tag", 0, Scalar::i16}, {".weight", 8, Scalar::f64}}}; }

Contents contents_of(std::string_view text, const Layout& element) {
  data::DataContext context{{{"n", 3}}, "", &system::disk()};
  return make_contents(spec::parse_formula(text), element, context);
}

Numbers made(std::string_view text, const Layout& element = layout_of(Scalar::f32)) {
  return numbers_in(contents_of(text, element).bytes, element);
}

std::string contents_refusal(std::string_view text, const Layout& element = layout_of(Scalar::i32)) {
  return input_error_of([&] { contents_of(text, element); });
}

TEST(Contents, AnyStretchOfLazyContentsIsAsInTheWhole) {
  data::DataContext context{{{"n", 3}}, "", &system::disk()};
  for (const Layout& element : {pair_layout(), layout_of(Scalar::f32)}) {
    for (const char* text : {"zeros(n)", "ones(n)", "uninit(n)", "fill(n, 7)", "iota(n, 5, -3)",
                             "random(n, 4)", "between(n, -9, 9, 2)", "put(put(iota(n), 0, ONE), 2, ONE)",
                             "put([1, 2, 3, 4], 1, ONE)", "[1, 2]", "zeros(0)"}) {
      std::string formula = text;
      for (std::size_t at = 0; (at = formula.find("ONE")) != std::string::npos;)
        formula.replace(at, 3, element.fields.size() == 2 ? "[8, 9]" : "8");
      const Bytes whole = contents_of(formula, element).bytes;
      const data::LazyContents lazy = lazy_contents(spec::parse_formula(formula), element, context);
      ASSERT_EQ(lazy.size, whole.size()) << formula;
      for (auto first = whole.begin(); first != whole.end(); ++first) {
        Bytes part(std::min<std::size_t>(whole.end() - first, 19));
        lazy.read(first - whole.begin(), part);
        ASSERT_TRUE(std::equal(part.begin(), part.end(), first)) << formula;
      }
    }
  }
}

TEST(Contents, GeneratorsGiveWhatTheySay) {
  EXPECT_EQ(made("zeros(n)"), (Numbers{0, 0, 0}));
  EXPECT_EQ(made("ones(n - 1)"), (Numbers{1, 1}));
  EXPECT_EQ(made("fill(2, -2.5)"), (Numbers{-2.5, -2.5}));
  EXPECT_EQ(made("iota(4)"), (Numbers{0, 1, 2, 3}));
  EXPECT_EQ(made("iota(3, 10, -4)"), (Numbers{10, 6, 2}));
  EXPECT_EQ(made("iota(3, 1, 0.5)"), (Numbers{1, 1.5, 2}));
  EXPECT_EQ(made("[1, n * 2, -3,]"), (Numbers{1, 6, -3}));
  EXPECT_EQ(made("zeros(0)"), Numbers{});
}

// Stored launch files rely on these figures, which are SplitMix64's.
TEST(Contents, RandomIsTheSameInEveryType) {
  for (const Scalar scalar : {Scalar::i8, Scalar::u32, Scalar::i64, Scalar::f16, Scalar::f32, Scalar::f64}) {
    EXPECT_EQ(made("random(8)", layout_of(scalar)), (Numbers{5, 0, 9, 4, 7, 0, 3, 0}));
    EXPECT_EQ(made("random(4, 1)", layout_of(scalar)), (Numbers{5, 9, 0, 5}));
  }
  EXPECT_EQ(made("random(4)", layout_of(Scalar::boolean)), (Numbers{1, 0, 1, 0}));
}

TEST(Contents, BetweenReachesBothEnds) {
  const Numbers values = made("between(200, -2, 2, 7)");
  EXPECT_EQ(std::ranges::min(values), -2);
  EXPECT_EQ(std::ranges::max(values), 2);
}

TEST(Contents, BetweenCutsUnitsIntoParts) {
  const Numbers values = made("between(200, -1, 0, 7, 4)");
  EXPECT_THAT(values, Each(testing::AnyOf(-1, -0.75, -0.5, -0.25, 0)));
  EXPECT_THAT(values, testing::IsSupersetOf({-1.0, -0.25, 0.0}));
  EXPECT_THAT(contents_refusal("between(2, 0, 1, 7, 0)"), HasSubstr("give 1 or more"));
}

TEST(Contents, PutSetsOneElement) {
  EXPECT_EQ(made("put(put(iota(n), n - 1, -7), 0, 0.5)"), (Numbers{0.5, 1, -7}));
  EXPECT_EQ(contents_of("put(uninit(2), 1, 5)", layout_of(Scalar::i8)).written, (Bytes{0, 1}));
  EXPECT_THAT(contents_refusal("put(iota(n), n, 1)"), HasSubstr("no element 3 among 3"));
  EXPECT_THAT(contents_refusal("put(iota(n), 0, [1, 2])"), HasSubstr("exactly one element"));
}

TEST(Contents, FractionsStayBelowOne) {
  const Numbers halves = made("fractions(20000)", layout_of(Scalar::f16));
  EXPECT_THAT(halves, Each(AllOf(Ge(0), Lt(1))));
  EXPECT_GT(std::ranges::max(halves), 0.999);
  EXPECT_THAT(contents_refusal("fractions(2)"), HasSubstr("floating type"));
}

TEST(Contents, UninitIsMarkedAsUnwritten) {
  EXPECT_EQ(contents_of("uninit(2)", layout_of(Scalar::i16)),
            (Contents{Bytes(4, unwritten_byte), Bytes(4, 0)}));
  EXPECT_TRUE(contents_of("zeros(2)", layout_of(Scalar::i16)).is_written(3));
}

TEST(Contents, StructsAreFilledMemberByMember) {
  EXPECT_EQ(made("iota(2)", pair_layout()), (Numbers{0, 1, 2, 3}));
  EXPECT_EQ(made("fill(2, [7, 0.5])", pair_layout()), (Numbers{7, 0.5, 7, 0.5}));
  EXPECT_EQ(made("[{1, 1.5}, {2, 2.5}]", pair_layout()), (Numbers{1, 1.5, 2, 2.5}));
  EXPECT_EQ(contents_refusal("[1, 2, 3]", pair_layout()),
            "each Pair takes 2 numbers, and the last has only 1");
  EXPECT_EQ(contents_refusal("[[1], [2, 3, 4]]", pair_layout()), "each Pair takes 2 numbers, not 1");
  EXPECT_THAT(contents_refusal("ones(1)", layout_of(Scalar::pointer)), HasSubstr("holds a pointer"));
}

TEST(Contents, MistakesAreNamed) {
  EXPECT_THAT(contents_refusal("zeroes(4)"), HasSubstr("did you mean 'zeros'?"));
  EXPECT_EQ(contents_refusal("fill(4)"), "write it as fill(N, VALUE)");
  EXPECT_EQ(contents_refusal("iota(-1)"), "a buffer cannot have -1 elements");
  EXPECT_THAT(contents_refusal("iota(300)", layout_of(Scalar::u8)), HasSubstr("256 does not fit"));
  EXPECT_THAT(contents_refusal("zeros(2^62)"), HasSubstr("at most 1024 MiB"));
  EXPECT_THAT(contents_refusal("between(2, 5, 1)"), HasSubstr("lower first"));
  EXPECT_THAT(contents_refusal("7"), HasSubstr("an array of int is needed"));
}

}  // namespace
}  // namespace warpwalk::tests

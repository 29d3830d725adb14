#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/launch/data/contents.hpp"
#include "kernels/system/disk.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/values.hpp"

namespace warpwalk::tests {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class DataFile : public testing::Test {
 protected:
  Numbers read(const std::string& name, std::string_view bytes, const std::string& options = "") {
    folder.write(name, bytes);
    return numbers_in(make_contents(spec::parse_formula("@" + name + options), element, context).bytes,
                      element);
  }

  Numbers csv(std::string_view text, const std::string& options = "") { return read("d.csv", text, options); }

  std::string csv_refusal(std::string_view text, const std::string& options = "") {
    return input_error_of([&] { csv(text, options); });
  }

  Numbers npy(const std::string& type, const std::string& order, const std::string& shape,
              const std::string& values) {
    const std::string header =
        "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
    return read("d.npy", "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header + values);
  }

  ScratchFolder folder;
  data::DataContext context{{}, folder.path(), &system::disk()};
  Layout element = layout_of(Scalar::f64);
};

TEST_F(DataFile, OneRowOrColumnReadsHoweverItWasSaved) {
  for (const std::string& text : {"1.5\n-2\n30\n"s,
                                  "1.5,-2,30"s,
                                  "1.5, -2, 30,\n"s,
                                  "1.5\t-2\t30\n"s,
                                  "1.5  -2 30\n"s,
                                  "1,5;-2;30\n"s,
                                  "1.5\r\n-2\r\n30\r\n"s,
                                  "1.5\r-2\r30\r"s,
                                  "\xef\xbb\xbf"s + "1.5\n-2\n30",
                                  "\n1.5\n-2\n30\n,,\n\n"s,
                                  "x\r\r\n1.5\r\r\n-2\r\r\n30\r\r\n"s,
                                  "\"1,5\"\n\"-2\"\n\"30\"\n"s,
                                  "1,5;\n-2;\n30;\n"s,
                                  ",1.5,\n,-2,\n,30,\n"s,
                                  "+1.5\n\u22122\n3e1\n"s,
                                  "Readings; May, wet\n\nvalue\n1.5\n-2\n30\n"s,
                                  "temp\xe9rature\n1.5\n-2\n30\n"s,
                                  "# x\n1.5\n-2\n30\n"s,
                                  "sep=;\n1,5;-2;30\n"s,
                                  "sep=\n1.5\t-2\t30\n"s,
                                  "\xff\xfe"s + "1\0.\0"s + "5\0,\0-\0"s + "2\0,\0"s + "3\0"s + "0\0"s}) {
    EXPECT_EQ(csv(text), (Numbers{1.5, -2, 30})) << text;
  }
}

TEST_F(DataFile, AGapInALoneColumnMayBeAMissingValue) {
  EXPECT_THAT(csv_refusal("1\n\"\"\n3\n"), HasSubstr("d.csv:2: a value is missing"));
  EXPECT_THAT(csv_refusal("x\n1\n\"\"\n", ":skip-empty-lines"), HasSubstr("d.csv:3: a value is missing"));
  for (const char* text : {"1\n\n3\n", "x\n\n1\n3\n", "1\n,,\n3\n"}) {
    EXPECT_THAT(csv_refusal(text), testing::AllOf(HasSubstr("d.csv:2: "), HasSubstr(":skip-empty-lines")));
    EXPECT_EQ(csv(text, ":skip-empty-lines"), (Numbers{1, 3}));
  }
  EXPECT_EQ(csv("1,2\n\n3,4\n", ":all"), (Numbers{1, 2, 3, 4}));
}

TEST_F(DataFile, QuotesCountOnlyWhereTheyOpenACell) {
  const std::string table = "name, \"a \"\"b\"\", c\"\n12\" pipe,1\n\"two\nlines\",2\n3\" é,3\n";
  EXPECT_EQ(csv(table, ":a \"b\", c"), (Numbers{1, 2, 3}));
  EXPECT_THAT(csv_refusal(table + "last,x\n", ":2"), HasSubstr("d.csv:6: 'x'"));
}

TEST_F(DataFile, PastedAndFullWidthTextReads) {
  EXPECT_EQ(csv("```csv\n1\n2\n```\n"), (Numbers{1, 2}));
  EXPECT_EQ(csv("value\n\uff11\uff0e\uff15\n\uff0d\uff12\n"), (Numbers{1.5, -2}));
}

TEST_F(DataFile, TheOnlyColumnOfNumbersNeedsNoChoice) {
  EXPECT_EQ(csv("city,high,remarks\nOslo,8,wet\nRome,21\n"), (Numbers{8, 21}));
  EXPECT_THAT(csv_refusal("city,high\nOslo,8\nRome,\n"), HasSubstr("d.csv:3: a value is missing"));
}

TEST_F(DataFile, WordsUnderAHeadingMayBeASpoiltFirstValue) {
  for (const std::string option : {"", ":value", ":1"}) {
    for (const std::string words : {"about 1.5", "absent", "kg"}) {
      const std::string text = "value\n" + words + "\n2\n";
      EXPECT_THAT(csv_refusal(text, option),
                  HasSubstr("d.csv:2: '" + words + "' could be a heading, or data"));
      EXPECT_EQ(csv(text, option + ":has-header"), Numbers{2});
    }
  }
  EXPECT_EQ(csv("time,speed\nms,m/s\n1,2\n", ":speed"), Numbers{2});
  EXPECT_EQ(csv("Readings\nscore,name\n2,Ann\n"), Numbers{2});
  EXPECT_EQ(csv("Sensor 1\n2\n"), Numbers{2});
  EXPECT_EQ(csv("Readings\nSensor 1\n2\n", ":Sensor 1"), Numbers{2});
}

TEST_F(DataFile, ATableNeedsAChoice) {
  const std::string table = "Weather\ncity,low,high\n\"Oslo, NO\",1,8\nRome,9,21\n";
  EXPECT_THAT(csv_refusal(table), HasSubstr("3 columns (city, low and high)"));
  EXPECT_EQ(csv(table, ":High"), (Numbers{8, 21}));
  EXPECT_EQ(csv(table, ":2"), (Numbers{1, 9}));
  EXPECT_THAT(csv_refusal(table, ":hihg"), HasSubstr("did you mean 'high'?"));
  EXPECT_THAT(csv_refusal(table, ":9"), HasSubstr("column 9 holds no numbers"));
  EXPECT_EQ(csv("1,2\n3,4\n", ":all"), (Numbers{1, 2, 3, 4}));
}

TEST_F(DataFile, AStructTakesARow) {
  element = {"float2", 8, {{".x", 0, Scalar::f32}, {".y", 4, Scalar::f32}}};
  EXPECT_EQ(csv("x,y\n1,2\n3,4\n"), (Numbers{1, 2, 3, 4}));
  EXPECT_THAT(csv_refusal("1,2,3\n4,5,6\n"), HasSubstr("3 columns"));
}

TEST_F(DataFile, DoubtfulMarksAreRefusedUntilTold) {
  EXPECT_THAT(csv_refusal("1,5\n2\n3,25\n"), HasSubstr(":decimal-comma"));
  EXPECT_THAT(csv_refusal("Readings;\n1,2\n3,4\n"), HasSubstr(":decimal-comma"));
  EXPECT_EQ(csv("1,5\n2\n3,25\n", ":decimal-comma"), (Numbers{1.5, 2, 3.25}));
  EXPECT_THAT(csv_refusal("7\n\"1,234\"\n"), HasSubstr("d.csv:2: '1,234' could be in thousands"));
  EXPECT_EQ(csv("7\n\"1,234\"\n", ":decimal-point"), (Numbers{7, 1234}));
  EXPECT_THAT(csv_refusal("1.234;7\n"), HasSubstr("could be in thousands"));
  EXPECT_EQ(csv("1.234;7,5\n"), (Numbers{1234, 7.5}));
  EXPECT_EQ(csv("1.234\n7\n"), (Numbers{1.234, 7}));
  EXPECT_THAT(csv_refusal("1.5;2,5\n"), HasSubstr("the same way"));
}

TEST_F(DataFile, NoValueIsDroppedOrMoved) {
  EXPECT_THAT(csv_refusal("1O\n2\n"), HasSubstr("d.csv:1: '1O' is not a number"));
  EXPECT_THAT(csv_refusal("N/A\n2\n"), HasSubstr("d.csv:1: 'N/A'"));
  EXPECT_THAT(csv_refusal("1\n2 kg\n"), HasSubstr("d.csv:2: '2 kg'"));
  EXPECT_THAT(csv_refusal("1,,3\n"), HasSubstr("missing"));
  EXPECT_THAT(csv_refusal("a,b\n1,2\n3,\n", ":b"), HasSubstr("d.csv:3: a value is missing"));
  EXPECT_THAT(csv_refusal("a,b\n1,2\n3,5,4\n", ":b"), HasSubstr("d.csv:3: this row has 3 cells"));
  EXPECT_THAT(csv_refusal("a,b\nx,2\nTotal,2\n", ":b"), HasSubstr("summary"));
  EXPECT_THAT(csv_refusal("1\n\"2\n3\n"), HasSubstr("d.csv:2: a quote"));
  EXPECT_THAT(csv_refusal("only words\n"), HasSubstr("no numbers"));
  element = layout_of(Scalar::i32);
  EXPECT_THAT(csv_refusal("1\n2.5\n"), HasSubstr("d.csv:2: 2.5 is not a whole number"));
}

TEST_F(DataFile, ANameMustStandOverItsOwnCells) {
  EXPECT_THAT(csv_refusal("Wert\n1,5\n2,5\n", ":Wert"),
              HasSubstr("d.csv:2: this row has 2 cells, under 1 heading"));
  EXPECT_EQ(csv("Wert\n1,5\n2,5\n", ":Wert:decimal-comma"), (Numbers{1.5, 2.5}));
  EXPECT_THAT(csv_refusal("count\n1,200\n3,400\n", ":count"), HasSubstr("write thousands with no comma"));
  EXPECT_THAT(csv_refusal("\"x\"\n\"1\" 1.5\n\"2\" 2.5\n", ":x"), HasSubstr(":NUMBER"));
  EXPECT_EQ(csv("x,y,note\n1,10\n2,20\n", ":y"), (Numbers{10, 20}));
  EXPECT_THAT(csv_refusal("top speed mass\n5 70\n6 80\n", ":speed"),
              HasSubstr("d.csv:1: there are 3 headings over 2 columns"));
  EXPECT_THAT(csv_refusal("#\ta\tb\n1\t2\n3\t4\n", ":a"), HasSubstr("3 headings over 2 columns"));
  EXPECT_EQ(csv("time (in ms) n\n10 1\n20 2\n", ":n"), (Numbers{1, 2}));
  EXPECT_EQ(csv("x\n1,first\n3\n4,odd\n", ":x"), (Numbers{1, 3, 4}));
  EXPECT_EQ(csv("time (s)  speed  mass [kg]\n1  5  70\n2  6  80\n", ":speed"), (Numbers{5, 6}));
  EXPECT_EQ(csv("x,\n1,wet\n2,dry\n", ":x"), (Numbers{1, 2}));
}

TEST_F(DataFile, KnowsTheHeadingsAndErrorsThatProgramsWrite) {
  EXPECT_EQ(csv(",0\n0,1.5\n1,2.5\n", ":2"), (Numbers{1.5, 2.5}));
  EXPECT_EQ(csv(",0,1\n0,1.5,7\n1,2.5,8\n", ":3"), (Numbers{7, 8}));
  for (const std::string error : {"#REF!", "#NAME?", "#NV", "Err:502"})
    EXPECT_THAT(csv_refusal("name,score\nAnn," + error + "\nBob,2\n", ":score"),
                HasSubstr("d.csv:2: '" + error));
  EXPECT_THAT(csv_refusal("x\tp\n1.234\t0,5\n800\t1,5\n", ":x"), HasSubstr("could be in thousands"));
}

TEST_F(DataFile, WhatCouldMeanTwoThingsHasAnOptionForEach) {
  struct Case {
    std::string text, options, part;
    Numbers without, with;
  };
  for (const auto& [text, options, part, without, with] :
       std::vector<Case>{{"0\n1.5\n2.0\n", "", "header", {1.5, 2}, {0, 1.5, 2}},
                         {"0\n1e-05\n-2.0\n", ":1", "header", {1e-5, -2}, {0, 1e-5, -2}},
                         {"0,1\n1.5,2.0\n", ":all", "header", {1.5, 2}, {0, 1, 1.5, 2}},
                         {"Readings\n0;1\n1,5;2,0\n", ":2", "header", {2}, {1, 2}},
                         {"0,1\n7,1.5\n8,2.0\n", ":2", "header", {1.5, 2}, {1, 1.5, 2}},
                         {"2023\t2024\n1.5\t2.5\n", ":1", "header", {1.5}, {2023, 1.5}},
                         {"city;2023;2024\nOslo;5;2\n", ":3", "header", {2}, {2024, 2}},
                         {",0\n7,3\n4,5\n", ":2", "header", {3, 5}, {0, 3, 5}},
                         {",x\n7,1.5\n4,2.5\n", ":all", "index", {1.5, 2.5}, {7, 1.5, 4, 2.5}},
                         {"0,1.5\n1,2.5\n", ":all", "index", {1.5, 2.5}, {0, 1.5, 1, 2.5}},
                         {"a;b\nx;2\ny;4\nSumme;6\n", ":b", "footer", {2, 4}, {2, 4, 6}},
                         {"op,ms\nmax,2\nsum,4\n", "", "footer", {2}, {2, 4}}}) {
    SCOPED_TRACE(text);
    EXPECT_THAT(csv_refusal(text, options),
                testing::AllOf(HasSubstr(":has-" + part), HasSubstr(":no-" + part)));
    EXPECT_EQ(csv(text, fmt::format("{}:has-{}", options, part)), without);
    EXPECT_EQ(csv(text, fmt::format(":no-{}{}", part, options)), with);
  }
  EXPECT_THAT(csv_refusal("0\n1.5\n", ":has-header:no-header"), HasSubstr("keep one"));
  EXPECT_THAT(csv_refusal("Wert\n1,5\n2,5\n", ":1"), HasSubstr(":decimal-comma"));
  EXPECT_EQ(csv("Wert\n1,5\n2,5\n", ":1:decimal-point"), (Numbers{1, 2}));
  EXPECT_THAT(csv_refusal("1,000, 2,000, 3,000\n"), HasSubstr("could stand within numbers"));
}

TEST_F(DataFile, WhatMeansOneThingNeedsNoOption) {
  for (const auto& [text, options, values] : std::vector<std::tuple<std::string, std::string, Numbers>>{
           {"0\n", "", {0}},
           {"0,1,2\n", "", {0, 1, 2}},
           {"0\n0.5\n1\n", "", {0, 0.5, 1}},
           {"0.0\n0.5\n", "", {0, 0.5}},
           {"3\n0.5\n", "", {3, 0.5}},
           {"x\n0\n0.5\n", "", {0, 0.5}},
           {"x\n0\n0.5\n", ":has-header", {0, 0.5}},
           {"0,1\n2,3\n", ":all", {0, 1, 2, 3}},
           {"Oslo,1,2\nRome,3,4\n", ":3", {2, 4}},
           {"city,high\n,in C\nOslo,5\n", ":high", {5}},
           {"1,5\n2,5\n", ":1", {1, 2}},
           {"a,b,note\n1,2,\n", ":b", {2}}})
    EXPECT_EQ(csv(text, options), values) << text;
}

TEST_F(DataFile, AnIndexIsNoData) {
  for (const char* text : {",0\n0,1.5\n1,2\n", ",x\n0,1.5\n1,2\n", "Unnamed: 0,x\n0,1.5\n1,2\n",
                           "\"\",\"x\"\n\"1\",1.5\n\"2\",2\n", ",x\n2024-01-01,1.5\n2024-01-02,2\n"}) {
    EXPECT_EQ(csv(text), (Numbers{1.5, 2})) << text;
    EXPECT_EQ(csv(text, ":all"), (Numbers{1.5, 2})) << text;
  }
  EXPECT_THAT(csv_refusal(",x\n0,1.5\n1,\n"), HasSubstr("d.csv:3: a value is missing"));
  EXPECT_THAT(csv_refusal(",0,1\n0,5,6\n", ":1"), HasSubstr("Write :3 for the column called 1"));
  element = {"float2", 8, {{".x", 0, Scalar::f32}, {".y", 4, Scalar::f32}}};
  EXPECT_EQ(csv(",x,y\n0,5,6\n1,7,8\n"), (Numbers{5, 6, 7, 8}));
}

TEST_F(DataFile, AFirstRowWithNoValueIsNoHeading) {
  for (const char* option : {"", ":score", ":2"}) {
    EXPECT_THAT(csv_refusal("name,score\nAnn,\nBob,2\n", option), HasSubstr("d.csv:2: a value is missing"));
    EXPECT_THAT(csv_refusal("name,score\nAnn,absent\nBob,2\n", option), HasSubstr("d.csv:2: 'absent'"));
  }
  for (const char* option : {":all", ":a", ":2"}) {
    for (const std::string row : {"about 1", "absent,", ",absent"})
      EXPECT_THAT(csv_refusal("a,b\n" + row + "\n1,2\n", option), HasSubstr("d.csv:2: ")) << row;
  }
  EXPECT_THAT(csv_refusal("Ann,\nBob,2\n", ":2"), HasSubstr("d.csv:1: a value is missing"));
  EXPECT_THAT(csv_refusal("Ann,absent\nBob,2\n", ":2:no-header"), HasSubstr("d.csv:1: 'absent'"));
}

TEST_F(DataFile, ReadsTheTypesThatNumpyLacks) {
  const auto bits = [&](const std::string& options) {
    const std::string header = "{'descr': '<u2', 'fortran_order': False, 'shape': (1,), }\n";
    return read("d.npy", "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header + "\x80\x3f",
                options);
  };
  EXPECT_THAT(input_error_of([&] { npy("'<V2'", "False", "(1,)", "ab"); }), HasSubstr("not a plain"));
  EXPECT_THAT(input_error_of([&] { bits(":bits"); }), HasSubstr("as wide as"));
  EXPECT_EQ(npy("'<f1'", "False", "(1,)", "\xbe"), Numbers{-1.5});
  element = layout_of(Scalar::bf16);
  EXPECT_EQ(npy("'<V2'", "False", "(1,)", "\x20\xc0"), Numbers{-2.5});
  EXPECT_THAT(input_error_of([&] { bits(""); }), HasSubstr(":numbers or :bits"));
  EXPECT_EQ(bits(":bits"), Numbers{1});
  EXPECT_EQ(bits(":numbers"), Numbers{16256});
  element = layout_of(Scalar::e4m3);
  EXPECT_EQ(npy("'<V1'", "False", "(1,)", "\x7e"), Numbers{448});
}

TEST_F(DataFile, ReadsWhatNumpySaved) {
  const auto saved = [&](const std::string& name) {
    return read(name, system::read_file("tests/kernels/launch/fixtures/" + name));
  };
  EXPECT_EQ(saved("float32.npy"), (Numbers{1.5, -2, 30}));
  EXPECT_EQ(saved("fortran_big_endian_version2.npy"), (Numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
}

TEST_F(DataFile, ReadsEveryNpyVersionAndNoLaterOne) {
  const std::string header = "{'shape': (2, 2), 'fortran_order': True, 'descr': '>u2'}  \n";
  const auto of_version = [&](char version, char minor = 0) {
    return read("d.npy", "\x93NUMPY"s + version + minor + static_cast<char>(header.size()) +
                             std::string(version == 1 ? 1 : 3, '\0') + header + "\0\1\0\2\0\3\1\0"s);
  };
  for (const char version : {'\1', '\2', '\3'}) EXPECT_EQ(of_version(version), (Numbers{1, 3, 2, 256}));
  EXPECT_THAT(input_error_of([&] { of_version(4); }), HasSubstr("version 4.0; 1.0, 2.0 and 3.0 can"));
  EXPECT_THAT(input_error_of([&] { of_version(1, 1); }), HasSubstr("version 1.1;"));
  EXPECT_THAT(input_error_of([&] { npy("'<i2'", "Tru", "(1,)", "ab"); }), HasSubstr("damaged"));
}

TEST_F(DataFile, ReadsTheUsualSpellingsOfAnNpyType) {
  for (const char* type : {"'<i2'", "'=i2'", "'i2'", "\"<h\"", "'int16'"})
    EXPECT_EQ(npy(type, "False", "(1,)", "\xfe\xff"), Numbers{-2}) << type;
  EXPECT_EQ(npy("'>h'", "False", "(1,)", "\xff\xfe"), Numbers{-2});
  EXPECT_EQ(npy("'b'", "False", "(1,)", "\xff"), Numbers{-1});
  EXPECT_EQ(npy("'|b1'", "False", "(3,)", "\0\1\xff"s), (Numbers{0, 1, 1}));
}

TEST_F(DataFile, AnEmptyNpyIsAnEmptyBuffer) {
  element = {"float2", 8, {{".x", 0, Scalar::f32}, {".y", 4, Scalar::f32}}};
  for (const char* shape : {"(0,)", "(0, 2)", "(3, 0)"})
    EXPECT_EQ(npy("'<f4'", "True", shape, ""), Numbers{}) << shape;
}

TEST_F(DataFile, RefusesNpyItWouldMisread) {
  const std::string saved = system::read_file("tests/kernels/launch/fixtures/float32.npy");
  EXPECT_THAT(input_error_of([&] { read("d.npy", saved + saved); }), HasSubstr("several arrays"));
  EXPECT_THAT(input_error_of([&] { npy("[('shape', '|u1')]", "False", "(1,)", "a"); }),
              HasSubstr("named fields"));
  EXPECT_EQ(npy("'|i1'", "False", "()", "\xff"), Numbers{-1});
  EXPECT_THAT(input_error_of([&] { npy("'<i2'", "False", "(3,)", "abcd"); }), HasSubstr("promises 6 bytes"));
  EXPECT_THAT(input_error_of([&] { npy("'<c8'", "False", "(1,)", "abcdefgh"); }),
              HasSubstr("'<c8', is not a plain"));
  EXPECT_THAT(input_error_of([&] { npy("'<f16'", "False", "(1,)", "ab"); }), HasSubstr("not a plain"));
  EXPECT_THAT(input_error_of([&] { npy("'<i8'", "False", "(4294967296, 4294967296)", ""); }),
              HasSubstr("damaged"));
  EXPECT_THAT(input_error_of([&] { read("d.npy", "1,2,3"); }), HasSubstr("not a NumPy array file"));
  element = layout_of(Scalar::u8);
  EXPECT_THAT(input_error_of([&] { npy("'|i1'", "False", "(2,)", "\x01\xff"); }),
              HasSubstr("at index 1: -1"));
}

TEST_F(DataFile, ATruncatedNpyIsAlwaysRefused) {
  const std::string whole = system::read_file("tests/kernels/launch/fixtures/float32.npy");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(input_error_of([&] { read("d.npy", whole.substr(0, size)); }), HasSubstr("d.npy: ")) << size;
  }
}

}  // namespace
}  // namespace warpwalk::tests

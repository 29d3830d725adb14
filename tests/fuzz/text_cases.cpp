// What people write: sources, data, launch files, expressions and lessons.
#include "kernels/compiler/opencl_text.hpp"
#include "kernels/compiler/source_scan.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "kernels/launch/data/contents.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "kernels/launch/spec/launch_file.hpp"
#include "kernels/launch/suggestion/suggester.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "lessons/engine/lesson/moment.hpp"
#include "lessons/engine/lesson/prose.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace warpwalk::fuzz {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

// Replacing a file would wait for the disk.
void write_afresh(const fs::path& path, const std::string& contents) {
  fs::remove(path);
  system::write_file(path, contents);
}

Layout any_element(Dice& dice) {
  if (dice.one_in(4)) return {"Pair", 8, {{".a", 0, Scalar::i32}, {".b", 4, Scalar::f32}}};
  return layout_of(dice.one_in(2) ? Scalar::f64
                                  : static_cast<Scalar>(dice.below(static_cast<int>(Scalar::pointer))));
}

Case data_cases(const fs::path& file, const Texts& samples, const Texts& options) {
  return [=](Dice& dice) {
    write_afresh(file, spoilt(samples, dice));
    data::DataContext context{.files = &system::disk()};
    const spec::Formula formula = spec::parse_formula("@" + file.string() + dice.pick(options));
    make_contents(formula, any_element(dice), context);
  };
}

}  // namespace

Case source_cases() {
  Texts samples = files_in("tests/corpus", ".cu", 1200);
  std::ranges::copy(files_in("tests/programs", ".cu", 2500), std::back_inserter(samples));
  samples.emplace_back(
      "__kernel void k(__global float4* x, __local int* s) { x[0] = (float4)(1, 2, 3, 4); }");
  return [samples](Dice& dice) {
    const std::string text = spoilt(samples, dice);
    compiler::with_plain_characters(text);
    compiler::defines_main(text);
    const compiler::CompileRequest request{{"spoilt.cu", text}};
    suggestion::first_kernel(pruning::SourceTree(request, pruning::search_in(system::disk(), request)));
    compiler::opencl_as_cuda(text,
                             [](const compiler::Token& token) { return token.text.ends_with("kernel"); }, {});
  };
}

Case table_cases(const fs::path& scratch) {
  return data_cases(
      scratch / "spoilt.csv",
      {"1.5\n-2\n30\n", "1,2,3,4\n", "Readings\n\ncity;low;high\r\nOslo;1,5;8\r\nRome;9;1.021,5\r\n",
       "low\thigh\n1\t2\n3\t4\n", "sep=|\n\"a \"\"b\"\"\"|low\n# c\n\"1,234\"|5e3\nTotal|6\n", "1 2\n3 4\n",
       std::string("\xff\xfe\x31\0,\0\x32\0\n\0", 10)},
      {"", "", ":all", ":low", ":2", ":decimal-comma", ":1:decimal-point"});
}

Case npy_cases(const fs::path& scratch) {
  return data_cases(scratch / "spoilt.npy", files_in("tests/kernels/launch/fixtures", ".npy", 1000), {""});
}

Case launch_file_cases(const fs::path& scratch) {
  write_afresh(scratch / "k.cu", "");
  Texts samples = files_in("kernels/catalog", ".json", 4000);
  for (std::string& sample : samples) {
    const std::size_t name = sample.rfind('"', sample.find(".cu\"")) + 1;
    sample.replace(name, sample.find('.', name) - name, "k");
  }
  return [samples, file = scratch / "spoilt.json"](Dice& dice) {
    write_afresh(file, spoilt(samples, dice));
    const spec::Recipe recipe = spec::read_launch_file(file, system::disk());
    for (const spec::Setting& setting : recipe.description.settings)
      std::ignore = setting.value_at(setting.position_count() - 1);
    choose_values(recipe.description, {});
  };
}

Case expression_cases() {
  const Texts samples{
      "ceil_div(n, 4) * 2 - 1", "min(2^10, n << 3) % 7", "-1.5e3 / (n >> 1)",   "0x7f + 10ull ** 2",
      "iota(n, 1, 2)",          "between(n, -3, 9, 7)",  "[[1, 2], [3, 4.5f]]", "fill(n, max(1, 2))",
      "random(n, 3)",           "fractions(n)",          "uninit(n)",           "fold<{n + 1}, {n / 2}>"};
  return [samples](Dice& dice) {
    const std::string text = spoilt(samples, dice);
    data::DataContext context{{{"n", 6}}, "", &system::disk()};
    const spec::Formula formula =
        spec::parse_formula(text.starts_with("fold") ? spec::fill_in(text, context.names).substr(4) : text);
    if (!data::is_data(formula))
      return void(to_bits(evaluate(formula, context.names), any_element(dice).fields[0].scalar));
    // A long buffer is sound input, but slow.
    const bool is_generated = formula.kind == spec::Formula::Kind::call && !formula.items.empty();
    const double length = is_generated ? evaluate(formula.items[0], context.names).real : 0;
    if (length < 1000 || length > 0x1p31) make_contents(formula, any_element(dice), context);
  };
}

Case lesson_cases() {
  const Texts figures{"plural(blocks() - 1, 'block')", "each(k, range(3), tile[k][2] * 1.5e-3)",
                      "!(a <= 2 && b != -3) || [1, 2] == x[0]"};
  const Texts moments{"second barrier", "before third `cell[t] +=` of launch 2", "11th call cudaMemcpy",
                      "last race finding", "end of launch 1"};
  const Texts texts{
      "Each **warp** has {var('i', 2)} lanes: `x[{n}]`.\n\n- Thread blocks {{wait}}, and warps too."};
  const lesson::Glossary glossary{{"warp", {"warp"}, "32 threads."},
                                  {"block", {"block", "thread block"}, "A team."}};
  return [=](Dice& dice) {
    const auto fill = [](const std::string& figure) { return spec::parse_formula(figure).text; };
    switch (dice.below(3)) {
      case 0: spec::parse_formula(spoilt(figures, dice)); break;
      case 1: lesson::parse_moment(spoilt(moments, dice)); break;
      default: lesson::set_prose(spoilt(texts, dice), glossary, fill);
    }
  };
}

}  // namespace warpwalk::fuzz

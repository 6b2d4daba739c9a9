#include "gates/required_key.hpp"

#include <unistd.h>
#include <algorithm>
#include <random>

#include "catch.hpp"
#include "config/project_file.hpp"
#include "scratch.hpp"
#include "support/text.hpp"

using namespace assize;

namespace {

const std::string judge_table = "[judges.j]\nadapter = 'fake'\n";

std::string after_setting(const std::string& metrics, bool required) {
  const Scratch scratch;
  const fs::path file = scratch.write("assize.toml", metrics + judge_table);
  set_required(load_project(file), "m", required);
  return replace_all(read_file(file), judge_table, "");
}

class RandomToml {
 public:
  explicit RandomToml(unsigned seed) : random_(seed) {}

  // With the metrics a, m.1 and z.
  std::string document() {
    const std::size_t style = random_() % 6;
    std::vector<std::string> parts;
    for (const std::string& name : {quoted("a"), pick({"\"m.1\"", "'m.1'"}), quoted("z")}) {
      if (style == 0) parts.push_back(line("[" + gap() + "metrics." + name + "]") + lines(""));
      if (style == 1)
        parts.push_back(line(name + " = {" + gap() + join(keys(""), "," + gap()) + gap() + "}"));
      if (style == 2) parts.push_back(lines(name + gap() + "."));
      if (style == 3) parts.push_back(lines("metrics." + gap() + name + "."));
      if (style == 4) parts.push_back(name + "={" + join(keys(""), ",") + "}");
      if (style == 5) parts.push_back(join(keys(name + "."), ", "));
    }
    std::string text = line("judges.j = { adapter = 'fake', note = 'é, required = true' }");
    if (style == 1 || style == 2) text += line("[metrics]");
    text += style < 4 ? join(parts, pick({"", "\n", "# required = true\n"}))
                      : line("metrics = {" + join(parts, ",") + "}");
    if (random_() % 2 == 0) text.pop_back();
    return pick({"", "\uFEFF"}) + replace_all(text, "\n", pick({"\n", "\r\n", "\r"}));
  }

 private:
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  std::string gap() { return pick({"", " ", "\t "}); }
  std::string quoted(const std::string& key) { return pick({key, '"' + key + '"', "'" + key + "'"}); }
  std::string line(const std::string& text) { return gap() + text + pick({"", " ", " # é, }"}) + "\n"; }

  std::vector<std::string> keys(const std::string& path) {
    std::vector<std::string> all{path + quoted("judge") + gap() + "=" + gap() +
                                 pick({"'j'", "\"j\"", "'''\nj'''"})};
    if (random_() % 2 == 0) all.push_back(path + "pass_score = " + pick({"1", "0.5", "5e-1"}));
    if (random_() % 2 == 0) all.push_back(path + "rubric = 'é😀.md'");
    std::ranges::shuffle(all, random_);
    return all;
  }

  std::string lines(const std::string& path) {
    std::string text;
    for (const std::string& key : keys(path)) text += line(key);
    return text;
  }

  std::mt19937 random_;
};

}  // namespace

TEST_CASE("setting and clearing `required` restores every byte") {
  const Scratch scratch;
  scratch.write("é😀.md", "Be kind.");
  for (unsigned seed = 0; seed < 240; ++seed) {
    const std::string original = RandomToml(seed).document();
    CAPTURE(seed, original);
    const Project project = load_project(scratch.write("assize.toml", original));
    const std::string& name = project.metrics[seed % 3].name;
    REQUIRE_FALSE(set_required(project, name, false));
    REQUIRE(set_required(project, name, true));
    REQUIRE_FALSE(set_required(project, name, true));
    for (const MetricConfig& metric : load_project(project.file).metrics)
      REQUIRE(metric.required == (metric.name == name));
    REQUIRE(set_required(project, name, false));
    REQUIRE(read_file(project.file) == original);
  }
}

TEST_CASE("`required` is written as its neighbours are") {
  CHECK(after_setting("[metrics.m]\r\n  judge = 'j' # x\r\n\r\n", true) ==
        "[metrics.m]\r\n  judge = 'j' # x\r\n  required = true\r\n\r\n");
  CHECK(after_setting("metrics.m = { judge = 'j' }\n", true) ==
        "metrics.m = { judge = 'j', required = true }\n");
  CHECK(after_setting("metrics.m.judge = 'j'\n", true) ==
        "metrics.m.judge = 'j'\nmetrics.m.required = true\n");
  CHECK(after_setting("[metrics.m]\n'required'=false # x\njudge = 'j'\n", true) ==
        "[metrics.m]\n'required'=true # x\njudge = 'j'\n");
}

TEST_CASE("a `required` that a person wrote is taken out, and a comment stays") {
  CHECK(after_setting("[metrics.m]\n \"required\"=true # x\njudge = 'j'\n", false) ==
        "[metrics.m]\n # x\njudge = 'j'\n");
  CHECK(after_setting("metrics.m.required = true\nmetrics.m.judge = 'j'\n", false) ==
        "metrics.m.judge = 'j'\n");
  CHECK(after_setting("metrics.m = { required = true, judge = 'j' }\n", false) ==
        "metrics.m = { judge = 'j' }\n");
  CHECK(after_setting("metrics = { m.required = true, m.judge = 'j' }\n", false) ==
        "metrics = { m.judge = 'j' }\n");
}

TEST_CASE("the file keeps its link and its mode, and a read-only one is left alone") {
  const Scratch scratch;
  const std::string original = judge_table + "[metrics.m]\njudge = 'j'\n";
  const fs::path real = scratch.write("shared/real.toml", original);
  fs::create_symlink("shared/real.toml", scratch.root() / "assize.toml");
  const Project project = load_project(scratch.root() / "assize.toml");
  const auto mode = static_cast<fs::perms>(0660);
  fs::permissions(real, mode);
  CHECK(set_required(project, "m", true));
  CHECK(fs::is_symlink(project.file));
  CHECK(fs::status(real).permissions() == mode);
  CHECK(read_file(real) == original + "required = true\n");
  CHECK_THROWS_WITH(set_required(project, "gone", true), ContainsSubstring("[metrics.gone]"));

  if (::geteuid() == 0) return;  // root may write any file
  fs::permissions(real, fs::perms::owner_read);
  CHECK_THROWS_WITH(set_required(project, "m", false), ContainsSubstring("required = true"));
  CHECK(metric_named(load_project(project.file), "m").required);
}

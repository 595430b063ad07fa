// What was released keeps working. README.md in this folder says what the files are.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/number.hpp"
#include "cli/running.hpp"
#include "support/scratch_folder.hpp"

namespace phasebox::cli {
namespace {

using nlohmann::json;

constexpr std::array releases{"0.1.0", "0.2.0"};

std::string folder_of(const std::string& release) { return "tests/released/" + release; }

std::vector<std::string> lines_of(const std::string& path) {
  std::string text = base::read_file(path);
  std::erase(text, '\r');
  return split(text, '\n');
}

void expect_kept(const json& then, const json& now, double tolerance, const std::string& place);

/// Particles, methods and scenes are found by name, since only some are kept or more may be added.
void expect_items_kept(const json& then, const json& now, double tolerance, const std::string& place) {
  ASSERT_TRUE(now.is_array()) << place;
  if (!then.empty() && then[0].contains("name") && !place.ends_with("/events")) {
    const char* key = then[0].contains("id") ? "id" : "name";
    for (const json& item : then) {
      const auto same = std::ranges::find(now, item[key], [&](const json& other) { return other[key]; });
      ASSERT_NE(same, now.end()) << place << " has lost " << item[key];
      expect_kept(item, *same, tolerance, place + "/" + item[key].get<std::string>());
    }
    return;
  }
  constexpr std::size_t events_kept = 6;
  ASSERT_EQ(then.size(), place.ends_with("/events") ? std::min(now.size(), events_kept) : now.size())
      << place;
  for (std::size_t i = 0; i < then.size(); ++i)
    expect_kept(then[i], now[i], tolerance, place + "/" + std::to_string(i));
}

void expect_kept(const json& then, const json& now, double tolerance, const std::string& place) {
  if (then.is_object()) {
    for (const auto& [key, value] : then.items()) {
      ASSERT_TRUE(now.contains(key)) << place << " has lost " << key;
      // A message is for people, and may be put better.
      if (key != "message")
        expect_kept(value, now[key], tolerance, std::string(place).append("/").append(key));
    }
  } else if (then.is_array()) {
    expect_items_kept(then, now, tolerance, place);
  } else if (then.is_number() && now.is_number()) {
    const auto value = then.get<double>();
    EXPECT_NEAR(now.get<double>(), value, tolerance * std::max(1.0, std::abs(value))) << place;
  } else {
    EXPECT_EQ(now, then) << place;
  }
}

/// The rows as objects, so that a column may be added. No cell here holds a comma.
json rows_of(const std::vector<std::string>& lines) {
  const std::vector<std::string> columns = split(lines.at(0), ',');
  json rows = json::array();
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string> cells = split(lines[i], ',');
    json& row = rows.emplace_back(json::object());
    for (std::size_t j = 0; j < cells.size(); ++j) {
      const std::optional<double> number = base::parse_number(cells[j]);
      row[columns.at(j)] = number ? json(*number) : json(cells[j]);
    }
  }
  return rows;
}

struct Pin {
  std::string release;
  json run;
  friend std::ostream& operator<<(std::ostream& out, const Pin& pin) {
    std::string version = pin.release;
    std::ranges::replace(version, '.', '_');
    return out << pin.run["name"].get<std::string>() << '_' << version;
  }
};

std::vector<Pin> pins() {
  std::vector<Pin> all;
  for (const char* release : releases) {
    for (const std::string& line : lines_of(folder_of(release) + "/runs.jsonl"))
      all.push_back({release, json::parse(line)});
  }
  return all;
}

class ReleasedRun : public testing::TestWithParam<Pin> {};

TEST_P(ReleasedRun, GivesTheSameResults) {
  const json& run = GetParam().run;
  const ScratchFolder folder;
  const WorkingIn here(folder_of(GetParam().release));
  std::vector<std::string> words = split_words(run["words"].get<std::string>());
  std::ranges::replace(words, std::string("OUT"), folder.file("out.csv"));
  const Outcome outcome = run_words(words);
  ASSERT_EQ(outcome.status, 0) << run["words"] << '\n' << outcome.err;

  const auto tolerance = run["tolerance"].get<double>();
  if (run.contains("json")) return expect_kept(run["json"], json::parse(outcome.out), tolerance, "");
  const auto then = run["csv"].get<std::vector<std::string>>();
  const std::vector<std::string> now = lines_of(folder.file("out.csv"));
  EXPECT_THAT(now.at(0), testing::StartsWith(then[0]));
  expect_kept(rows_of(then), rows_of(now), tolerance, "");
}

INSTANTIATE_TEST_SUITE_P(, ReleasedRun, testing::ValuesIn(pins()), testing::PrintToStringParamName());

class Release : public testing::TestWithParam<const char*> {};

TEST_P(Release, EveryCommandKeepsItsFlags) {
  for (const std::string& line : lines_of(folder_of(GetParam()) + "/flags.txt")) {
    const std::vector<std::string> words = split_words(line);
    const bool window = words[0].starts_with("--");
    const Outcome help = window ? run_words({"--help"}) : run_words({words[0], "--help"});
    EXPECT_EQ(help.status, 0) << line;
    for (const std::string& word : words) EXPECT_THAT(help.out, testing::HasSubstr(word + " ")) << line;
  }
}

TEST_P(Release, ItsScenesAreSavedAgainAsTheyWere) {
  const ScratchFolder folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder_of(GetParam()) + "/scenes")) {
    const std::string scene = base::to_utf8(entry.path());
    const std::string copy = folder.file(base::to_utf8(entry.path().filename()));
    const Outcome outcome = run_words({"save", scene, "--reveal", "--out", copy});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(base::read_file(copy), base::read_file(scene));
  }
}

INSTANTIATE_TEST_SUITE_P(, Release, testing::ValuesIn(releases));

}  // namespace
}  // namespace phasebox::cli

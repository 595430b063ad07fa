#include "scene/edit/draft.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <map>

namespace phasebox::scene {
namespace {

const Value nine = Value::number(9);

std::string after_set(const std::string& text, const Path& path) {
  Draft draft(text);
  draft.set(path, nine);
  return draft.text();
}

std::string after_remove(const std::string& text, const Path& path) {
  Draft draft(text);
  draft.remove(path);
  return draft.text();
}

std::string after_append(const std::string& text, const Path& path) {
  Draft draft(text);
  draft.append(path, {{"n", nine}});
  return draft.text();
}

TEST(Draft, SetsInTheAuthorsOwnStyle) {
  EXPECT_EQ(after_set("[a] # ü\n\"é\" = 1   # why\n", {"a", "é"}), "[a] # ü\n\"é\" = 9   # why\n");
  EXPECT_EQ(after_set("[a]\n  x = 1 # c\n\n[b]\n", {"a", "y"}), "[a]\n  x = 1 # c\n  y = 9\n\n[b]\n");
  EXPECT_EQ(after_set("a = { x = 1 }", {"a", "y"}), "a = { x = 1, y = 9 }");
  EXPECT_EQ(after_set("a = {}", {"a", "y"}), "a = { y = 9 }");
  EXPECT_EQ(after_set("a.x = 1\nb = 2\n", {"a", "y"}), "a.x = 1\na.y = 9\nb = 2\n");
  EXPECT_EQ(after_set("[a.b]\nx = 1\n", {"a", "y"}), "[a]\ny = 9\n\n[a.b]\nx = 1\n");
  EXPECT_EQ(after_set("t = 1\n\n# of a\n[a]\n", {"y"}), "t = 1\ny = 9\n\n# of a\n[a]\n");
  EXPECT_EQ(after_set("# top\n\n# of a\n[a]\n", {"y"}), "# top\n\ny = 9\n\n# of a\n[a]\n");
  EXPECT_EQ(after_set("t = 1\n", {"a", "b", "c"}), "t = 1\n\n[a]\nb = { c = 9 }\n");
  EXPECT_EQ(after_set("v = [\"L\", 2]", {"v", 1}), "v = [\"L\", 9]");
  EXPECT_EQ(after_set("x = 9.0", {"x"}), "x = 9.0");
  EXPECT_THROW(after_set("x = 1", {"x", "y"}), std::invalid_argument);
  EXPECT_THROW(after_set("x = [1]", {"x", 1}), std::invalid_argument);
}

TEST(Draft, RemovesOnlyWhatBelongsToTheThing) {
  EXPECT_EQ(after_remove("x = 1 # of x\ny = 2\n", {"x"}), "y = 2\n");
  EXPECT_EQ(after_remove("a = { x = 1, y = 2 }", {"a", "y"}), "a = { x = 1 }");
  EXPECT_EQ(after_remove("a = { x = 1, y = 2 }", {"a", "x"}), "a = { y = 2 }");
  EXPECT_EQ(after_remove("a = [\n  1, # one\n  2, # two\n]", {"a", 0}), "a = [\n  2, # two\n]");
  EXPECT_EQ(after_remove("# top\n\n# one\n[[p]]\nx = 1\n\n# two\n[[p]]\n", {"p", 0}),
            "# top\n\n# two\n[[p]]\n");
  EXPECT_EQ(after_remove("s = '''\n\n# text'''\n[a]\n", {"a"}), "s = '''\n\n# text'''\n");
}

TEST(Draft, AppendsBesideTheOthers) {
  EXPECT_EQ(after_append("", {"p"}), "[[p]]\nn = 9\n");
  EXPECT_EQ(after_append("[[p]]\n[p.v]\n\n[q]\n", {"p"}), "[[p]]\n[p.v]\n\n[[p]]\nn = 9\n\n[q]\n");
  EXPECT_EQ(after_append("p = [{}]", {"p"}), "p = [{}, { n = 9 }]");
  EXPECT_EQ(after_append("p = [\n  {} # c\n]", {"p"}), "p = [\n  {}, # c\n  { n = 9 },\n]");
}

TEST(Draft, AnyTextAndNumberReadsBack) {
  EXPECT_TRUE(rc::check([](double number) {
    const auto characters = rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
    const std::string text = *characters + "é\"";
    const std::string key = *characters;
    Draft draft("");
    draft.append({"p"}, {{"a" + key, Value::text(text)}, {"n", Value::number(number)}});
    RC_ASSERT(draft.string({"p", 0, "a" + key}).value() == text);
    RC_ASSERT(draft.number({"p", 0, "n"}).value() == number);
  }));
}

/// What a file means, however it is written: a list of tables of numbers, some of them in the inner table v.
using Item = std::map<std::string, double>;
using Items = std::vector<Item>;
constexpr std::array all_keys{"a", "b", "v.a", "v.b"};

Path path_of(std::size_t item, const std::string& key) {
  return key.starts_with("v.") ? Path{"p", item, "v", key.substr(2)} : Path{"p", item, key};
}

Items meaning(const Draft& draft) {
  Items items(draft.count({"p"}));
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (const std::string key : all_keys) {
      if (const auto number = draft.number(path_of(i, key))) items[i][key] = *number;
    }
  }
  return items;
}

constexpr std::array spellings{
    "# keep ä\n\n[[p]]\na = 1 # one\nv.a = 2\nb = 3\n\n[q]\nk = \"é\" # keep\n\n[[p]]\n[p.v]\nb = "
    "4\n\n[[p]]\nv = {}",
    "# keep ä\n\n[[p]]\n  a = 1\n[q]\nk = \"é\" # keep\n[p.v]\n'a' = +2_0\n[[p]]\n",
    "# keep ä\np = [ {a=1,v.a=2,b=3,v.b=4} , { v = { a = 1e0 } },{},]\nq.k = \"é\" # keep\n",
    "# keep ä\np = [ # first\n  { a = 0x1 }, # ü\n  { b = 2 } # last\n  , {a = 3}\n]\n[q]\nk = \"é\" # keep",
    "q.k = \"é\" # keep\n# keep ä\n",
};

TEST(Draft, AgreesWithAPlainModelInEverySpelling) {
  EXPECT_TRUE(rc::check([] {
    Draft draft(*rc::gen::elementOf(spellings));
    Items model = meaning(draft);
    const auto below = [](std::size_t count) {
      return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, count));
    };
    for (int step = 0; step < 25; ++step) {
      const std::size_t action = model.empty() ? 0 : below(8);
      if (action <= 1) {
        draft.append({"p"}, {{"b", Value::number(step)}});
        model.push_back({{"b", step}});
      } else if (action == 2) {
        const std::size_t one = below(model.size());
        const std::size_t other = below(model.size());
        draft.exchange({"p"}, one, other);
        std::swap(model[one], model[other]);
      } else {
        std::vector<Change> changes;
        Items kept;
        for (std::size_t i = 0; i < model.size(); ++i) {
          for (const std::string key : all_keys) {
            const std::size_t fate = below(5);
            if (fate < 2)
              changes.push_back({path_of(i, key), fate == 0 ? std::optional(nine) : std::nullopt});
            if (fate == 0) model[i][key] = 9;
            if (fate == 1) model[i].erase(key);
          }
          if (below(8) == 0) {
            changes.push_back({{"p", i}, std::nullopt});
          } else {
            kept.push_back(model[i]);
          }
        }
        draft.change(changes);
        model = kept;
      }
      RC_LOG() << draft.text() << "\n-----\n";
      RC_ASSERT(meaning(draft) == model);
      RC_ASSERT(draft.text().find("\"é\" # keep") != std::string::npos);
      RC_ASSERT(draft.text().find("# keep ä") != std::string::npos);
    }
  }));
}

}  // namespace
}  // namespace phasebox::scene

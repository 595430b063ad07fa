#include "scene/edit/draft.hpp"

#include <map>
#include <stdexcept>

#include "scene/edit/splice.hpp"

namespace phasebox::scene {
namespace {

enum class Spelling { as_written, standard };

Value spell(std::string_view text, const Outline& node, Spelling spelling) {
  if (spelling == Spelling::standard && node.number) return Value::number(*node.number);
  if (spelling == Spelling::standard && node.string) return Value::text(*node.string);
  if (node.form == Outline::Form::scalar || (node.is_value() && spelling == Spelling::as_written)) {
    return {std::string(text.substr(node.begin, node.end - node.begin))};
  }
  std::vector<Value> items;
  std::vector<Entry> entries;
  for (const Outline& child : node.children) {
    items.push_back(spell(text, child, spelling));
    entries.push_back({child.key, items.back()});
  }
  return node.is_list() ? Value::list(items) : Value::table(entries);
}

void collect_strings(const Outline& node, Path& path, std::vector<std::pair<Path, std::string>>& found) {
  if (node.string) found.emplace_back(path, *node.string);
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    path.push_back(node.is_list() ? PathStep(i) : PathStep(node.children[i].key));
    collect_strings(node.children[i], path, found);
    path.pop_back();
  }
}

/// Splices that do not touch, and so can be made together.
class Batch {
 public:
  bool add(Splice splice) {
    const auto next = taken_.upper_bound(splice.end);
    if (next != taken_.begin() && std::prev(next)->second >= splice.begin) return false;
    taken_[splice.begin] = splice.end;
    splices.push_back(std::move(splice));
    return true;
  }

  std::vector<Splice> splices;

 private:
  std::map<std::size_t, std::size_t> taken_;
};

}  // namespace

Draft::Draft(std::string text) : text_(std::move(text)) {}

const Outline& Draft::outline() const {
  if (!outline_) outline_ = std::make_shared<const Outline>(read_outline(text_));
  return *outline_;
}

void Draft::replace_text(std::string text) {
  if (text == text_) return;
  text_ = std::move(text);
  outline_.reset();
}

bool Draft::has(const Path& path) const { return outline().find(path) != nullptr; }

std::size_t Draft::count(const Path& path) const {
  const Outline* node = outline().find(path);
  return node != nullptr ? node->children.size() : 0;
}

std::vector<std::string> Draft::keys(const Path& path) const {
  std::vector<std::string> found;
  if (const Outline* node = outline().find(path); node != nullptr && node->is_table()) {
    for (const Outline& child : node->children) found.push_back(child.key);
  }
  return found;
}

std::optional<Value> Draft::get(const Path& path) const {
  const Outline* node = outline().find(path);
  if (node == nullptr) return std::nullopt;
  return spell(text_, *node, Spelling::as_written);
}

std::optional<std::string> Draft::string(const Path& path) const {
  const Outline* node = outline().find(path);
  return node != nullptr ? node->string : std::nullopt;
}

std::optional<double> Draft::number(const Path& path) const {
  const Outline* node = outline().find(path);
  return node != nullptr ? node->number : std::nullopt;
}

std::vector<std::pair<Path, std::string>> Draft::strings() const {
  std::vector<std::pair<Path, std::string>> found;
  Path path;
  collect_strings(outline(), path, found);
  return found;
}

void Draft::set(const Path& path, const Value& value) { change({{path, value}}); }

void Draft::remove(const Path& path) { change({{path, std::nullopt}}); }

void Draft::set_all(std::vector<Change> changes) {
  while (!changes.empty()) {
    Batch batch;
    std::vector<Change> later;
    std::vector<const Outline*> in_the_way;
    for (Change& change : changes) {
      const Outline* old = outline().find(change.path);
      if (old != nullptr && (spell(text_, *old, Spelling::standard) == change.value ||
                             spell(text_, *old, Spelling::as_written) == change.value)) {
        continue;
      }
      // A table that is spread over lines of its own has to go before one value can take its place.
      if (old != nullptr && !old->is_value() && !change.path.empty() && !change.path.back().index) {
        in_the_way.push_back(old);
      } else if (batch.add(plan_set(text_, outline(), change.path, *change.value))) {
        continue;
      }
      later.push_back(std::move(change));
    }
    if (batch.splices.empty()) batch.splices = plan_removal(text_, outline(), in_the_way);
    replace_text(spliced(text_, std::move(batch.splices)));
    changes = std::move(later);
  }
}

void Draft::change(const std::vector<Change>& changes) {
  // Setting moves no index, so it goes first; then all the removals are made at once.
  std::vector<Change> sets;
  for (const Change& change : changes) {
    if (change.value) sets.push_back(change);
  }
  set_all(std::move(sets));

  std::vector<const Outline*> gone;
  for (const Change& change : changes) {
    const Outline* node = change.value ? nullptr : outline().find(change.path);
    if (node != nullptr) gone.push_back(node);
  }
  if (!gone.empty()) replace_text(spliced(text_, plan_removal(text_, outline(), std::move(gone))));
}

std::size_t Draft::append(const Path& list, const std::vector<Entry>& entries) {
  return append_all(list, {entries});
}

std::size_t Draft::append_all(const Path& list, const std::vector<std::vector<Entry>>& tables) {
  const std::size_t first = count(list);
  if (!tables.empty()) replace_text(spliced(text_, {plan_append(text_, outline(), list, tables)}));
  return first;
}

void Draft::rename_key(const Path& path, const std::string& key) {
  const Outline* node = outline().find(path);
  if (node == nullptr) return;
  if (node->is_value()) {
    replace_text(spliced(text_, {{node->key_begin, node->key_end, spell_key(key)}}));
    return;
  }
  // The key of a table without braces is written many times over, so the table is written anew.
  Path renamed = path;
  renamed.back() = key;
  change({{renamed, get(path)}, {path, std::nullopt}});
}

void Draft::exchange(const Path& list, std::size_t first, std::size_t second) {
  const Outline* one = outline().find(list / first);
  const Outline* other = outline().find(list / second);
  if (one == nullptr || other == nullptr) throw std::invalid_argument("the list has no such item");
  if (one != other) replace_text(spliced(text_, plan_swap(text_, *one, *other)));
}

}  // namespace phasebox::scene

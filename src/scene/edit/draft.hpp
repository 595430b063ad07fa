#pragma once

// Changes to the text of a TOML file that leave the rest of it alone: comments, order, spacing, expressions.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scene/edit/path.hpp"
#include "scene/edit/value.hpp"

namespace phasebox::scene {

/// Gives a path a value; with none, removes it.
struct Change {
  Path path;
  std::optional<Value> value;
};

struct Outline;

/// TOML text on its way to becoming the next Document. It stays valid TOML, but need not be a valid scene.
/// A path that cannot be followed, as into a number or past the end of a list, throws std::invalid_argument.
class Draft {
 public:
  /// The text is as a Document has it: UTF-8 with plain line feeds.
  explicit Draft(std::string text);

  const std::string& text() const { return text_; }

  bool has(const Path& path) const;
  /// How many items a list has, or keys a table; 0 for anything else.
  std::size_t count(const Path& path) const;
  /// A table's keys, in the order of the file.
  std::vector<std::string> keys(const Path& path) const;
  /// The value as the file spells it; a table or a list of tables comes back in the inline form.
  std::optional<Value> get(const Path& path) const;
  /// The contents, if a string is there.
  std::optional<std::string> string(const Path& path) const;
  /// The value, if a plain number is there.
  std::optional<double> number(const Path& path) const;
  /// Every string in the file, and where it stands.
  std::vector<std::pair<Path, std::string>> strings() const;

  /// Makes the tables on the way if they are missing. Setting a value to what it is changes nothing.
  void set(const Path& path, const Value& value);
  /// Removes a key, a table or an item of a list, with the comment that belongs to it, if it is there.
  void remove(const Path& path);
  /// The same for many paths, reading the text only a few times. Indices are those before any of the changes.
  void change(const std::vector<Change>& changes);

  /// Adds a table at the end of a list of tables, such as {"particle"}, and returns its index.
  std::size_t append(const Path& list, const std::vector<Entry>& entries);
  /// The same for many tables; returns the index of the first.
  std::size_t append_all(const Path& list, const std::vector<std::vector<Entry>>& tables);
  /// Gives a key another name, if it is there.
  void rename_key(const Path& path, const std::string& key);
  /// Exchanges two items of a list.
  void exchange(const Path& list, std::size_t first, std::size_t second);

 private:
  const Outline& outline() const;
  void replace_text(std::string text);
  void set_all(std::vector<Change> changes);

  std::string text_;
  mutable std::shared_ptr<const Outline> outline_;
};

}  // namespace phasebox::scene

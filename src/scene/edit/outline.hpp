#pragma once

// Where everything stands in a TOML text, in bytes.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/edit/path.hpp"

namespace phasebox::scene {

struct Outline {
  /// The ways TOML has of writing something.
  enum class Form {
    scalar,        ///< 1, "a", true
    list,          ///< [1, 2]
    inline_table,  ///< { a = 1 }
    section,       ///< [a] or one [[a]], and the file itself
    sections,      ///< all the [[a]]
    dotted,        ///< the a of a.b = 1
    implied,       ///< the a of [a.b], with no [a]
  };

  Form form = Form::scalar;
  std::string key;            ///< Empty for an item of a list.
  std::size_t begin = 0;      ///< Of the value, or of the header.
  std::size_t end = 0;        ///< Of the value; for a section, of its last line, before the line break.
  std::size_t key_begin = 0;  ///< Where the key is first written.
  std::size_t key_end = 0;
  std::optional<std::string> string;
  std::optional<double> number;
  std::vector<Outline> children;  ///< In the order of the file.

  /// Whether it is one stretch of text, as on the right of an equals sign.
  bool is_value() const { return form == Form::scalar || form == Form::list || form == Form::inline_table; }
  bool is_list() const { return form == Form::list || form == Form::sections; }
  bool is_table() const { return form != Form::scalar && !is_list(); }

  const Outline* child(const PathStep& step) const;
  const Outline* find(const Path& path) const;
  /// The values written directly in this table or list, those behind dotted keys included, in order.
  std::vector<const Outline*> statements() const;
  /// This one if it has a header, and all below it that have, in order.
  std::vector<const Outline*> headed() const;
};

/// Throws std::invalid_argument unless the text is TOML.
Outline read_outline(std::string_view text);

/// Where the line that holds `at` begins, and where it ends before its line break.
std::size_t line_begin(std::string_view text, std::size_t at);
std::size_t line_end(std::string_view text, std::size_t at);

}  // namespace phasebox::scene

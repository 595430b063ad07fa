#pragma once

// Typed reading of a TOML tree. A value that is absent reads as nothing; one that is wrong is reported and
// reads as nothing too, so the caller carries on with its default and the next mistake is found as well.

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/decimal_comma.hpp"
#include "expr/expression.hpp"
#include "scene/parse.hpp"

namespace phasebox::scene {

/// What all the values of one file share.
struct Source {
  Problems& problems;
  bool has_gaps = false;        ///< parse_toml left dates in place of values it could not read.
  expr::Vocabulary vocabulary;  ///< A parameter that has been reported is NaN.
  std::unordered_map<std::string, double> worked_out;
};

enum class Range { any, positive, non_negative, fraction };

class Table;

class Field {
 public:
  Field(Source& source, const toml::node* node, std::string_view key)
      : source_(&source), node_(node), key_(key) {}

  explicit operator bool() const { return node_ != nullptr; }
  std::string_view key() const { return key_; }
  Field absent() const { return {*source_, nullptr, key_}; }
  int line() const;
  bool is_text() const;
  bool is_table() const;
  bool is_empty_list() const;
  std::size_t size() const;  ///< A list's; else 0.

  /// The commas between the whole numbers of this list, from its item `first` on.
  base::ListCommas commas(std::size_t first = 0) const;

  /// Reports "KEY message".
  void fail(std::string_view message) const;
  /// Reports "KEY: message".
  void report(std::string_view message) const;

  /// A number, or an expression of the parameters.
  std::optional<double> number(Range range = Range::any) const;
  /// A list of so many numbers; or one number, or an expression that also sees `i`, for each i below the
  /// count.
  std::optional<std::vector<double>> numbers(std::size_t count) const;
  std::optional<std::int64_t> integer(std::int64_t least, std::int64_t most) const;
  std::optional<Vec3> vector() const;
  std::optional<bool> flag() const;
  std::optional<std::string> text() const;
  std::optional<Color> color() const;

  /// A text or a number, as the text of an expression. It has not been checked.
  std::optional<std::string> expression() const;

  /// Of a text that is an expression. Nothing is reported.
  std::optional<expr::Tree> tree() const;

  /// The place among `words` of the one given, as an enumerator.
  template <class Enum>
  std::optional<Enum> choice(std::span<const std::string_view> words) const {
    const auto index = choice_index(words);
    return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
  }

  /// A list's items. A lone text counts as a list of one.
  std::vector<Field> items(std::size_t most) const;
  /// The items of a list of two or three; else none.
  std::vector<Field> components() const;
  /// A table whose keys are the author's own, in the file's order.
  std::vector<Field> entries(std::size_t most) const;

  using ReadTable = std::function<void(Table&)>;
  /// Reads [KEY], then reports its keys that `read` did not ask for.
  void table(const ReadTable& read) const;
  /// Likewise each [[KEY]].
  void tables(std::size_t most, const ReadTable& read) const;

 private:
  friend class Table;

  std::optional<std::size_t> choice_index(std::span<const std::string_view> words) const;
  std::optional<double> work_out(const std::string& text) const;
  std::optional<expr::Expression> compile(const std::string& text, const double* index) const;
  std::nullopt_t expected(std::string_view what) const;
  bool within(std::size_t count, std::size_t most) const;

  Source* source_;
  const toml::node* node_;
  std::string_view key_;
};

class Table {
 public:
  Field operator[](std::string_view key);
  Field required(std::string_view key);
  int line() const { return self_.line(); }
  void report(std::string message) const { self_.source_->problems.add(line(), std::move(message)); }

 private:
  friend class Field;

  Table(const Field& self, bool repeated) : self_(self), repeated_(repeated) { known_.reserve(16); }
  void finish();

  Field self_;
  bool repeated_;
  std::vector<std::string_view> known_;
  std::vector<std::string_view> missing_;
};

}  // namespace phasebox::scene

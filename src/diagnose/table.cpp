// A file has a title, a header, rows and a summary, any of which but the rows may be missing. The rows are
// the lines of the commonest shape: so many numbers, and so many words.

#include "diagnose/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/number.hpp"
#include "base/text.hpp"
#include "diagnose/fields.hpp"
#include "scene/encoding.hpp"

namespace phasebox::diagnose {
namespace {

/// The commas and the shape are judged by this many lines.
constexpr std::size_t sampled_lines = 1000;

struct Shape {
  std::size_t numbers = 0;
  std::size_t words = 0;

  auto operator<=>(const Shape&) const = default;
};

Shape shape_of(const std::vector<Field>& fields) {
  const auto numbers =
      static_cast<std::size_t>(std::ranges::count_if(fields, [](const Field& f) { return !!f.number; }));
  return {numbers, fields.size() - numbers};
}

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

std::string decoded(std::string_view bytes) {
  if (bytes.size() > most_table_bytes)
    throw Unreadable(fmt::format("the file is too large; the limit is {} MB", most_table_bytes >> 20U));
  try {
    scene::Problems problems("");
    return scene::decode_text(bytes, problems);
  } catch (const scene::Error& error) {
    const scene::Problem& problem = error.problems().front();
    throw Unreadable(fmt::format("line {}: {}", problem.line, problem.message));
  }
}

/// The lines point into `text`, where a minus sign or a no-break space has become its plain form.
std::vector<std::string_view> lines_of(std::string& text) {
  if (!std::ranges::all_of(text, is_ascii))
    text =
        base::plain_text("." + text).substr(1);  // The dot keeps empty lines at the top from being trimmed.
  std::vector<std::string_view> lines;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    lines.push_back(base::trim(rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return lines;
}

bool is_comment(std::string_view line) { return line.find_first_of("#%!") == 0 || line.starts_with("//"); }

Shape commonest_shape(std::span<const std::string_view> lines, Comma comma) {
  std::map<Shape, std::size_t> counts;
  std::vector<Field> fields;
  for (const std::string_view line : lines) {
    cut_into_fields(line, comma, fields);
    if (const Shape shape = shape_of(fields); shape.numbers > 0) ++counts[shape];
  }
  if (counts.empty())
    throw Unreadable("it holds no numbers; print the time and the unknowns, one row a step");
  const auto rank = [](const auto& entry) { return std::pair(entry.second, entry.first.numbers); };
  return std::ranges::max_element(counts, {}, rank)->first;
}

/// A header's names. Blanks part them only if nothing else does, and a unit in brackets stays with its name.
std::vector<std::string> names_in(std::string_view line, std::string_view separators) {
  line.remove_prefix(std::min(line.find_first_not_of("#%!/ "), line.size()));
  std::vector<std::string> names(1);
  int depth = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    depth += (c == '(' || c == '[' ? 1 : 0) - (c == ')' || c == ']' ? 1 : 0);
    const bool before_unit = c == ' ' && line.substr(i + 1, 1).find_first_of("([") == 0;
    if (depth <= 0 && !before_unit && separators.find(c) != std::string_view::npos) {
      names.emplace_back();
    } else if (c != '"') {
      names.back() += c;
    }
  }
  for (std::string& name : names) name = std::string(base::trim(name));
  std::erase(names, "");
  return names;
}

/// False if the line is no header for rows like this one.
bool take_names(std::string_view line, const std::vector<Field>& row, std::vector<Column>& columns) {
  const std::vector<double>& first = columns.front().values();
  const bool numbered = first[1] == first[0] + 1 && (first[0] == 0 || first[0] == 1);
  for (const std::string_view separators : {"\t", ";", ",", "|", " \t"}) {
    std::vector<std::string> names = names_in(line, separators);
    if (std::ranges::any_of(names,
                            [](const std::string& name) { return base::parse_number(name).has_value(); }))
      continue;
    // pandas and R number the rows, in a column with no name.
    if (numbered && names.size() > 1 && names.size() + 1 == columns.size())
      names.insert(names.begin(), "row");
    if (names.size() != columns.size() && names.size() != row.size()) continue;
    const bool names_words_too = names.size() != columns.size();
    auto column = columns.begin();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!names_words_too || row[i].number) (column++)->name = names[i];
    }
    return true;
  }
  return false;
}

std::string misfit(std::size_t line, const std::vector<Field>& fields, Shape usual, Comma comma, bool whole) {
  const Shape shape = shape_of(fields);
  if (usual.words == 0 && shape.words > 0) {
    const auto word = std::ranges::find_if(fields, [](const Field& field) { return !field.number; });
    return fmt::format("line {}: {} is not a number", line + 1, base::in_quotes(word->text));
  }
  return fmt::format("line {} has {} number{}, where the other rows have {}{}", line + 1, shape.numbers,
                     shape.numbers == 1 ? "" : "s", usual.numbers,
                     whole && comma == Comma::separator ? "; are its commas decimal marks too?" : "");
}

/// From the labels in the first row, or else from the nearest line above it that has a name for each column.
void name_columns(Table& table, std::span<const std::string_view> lines, Comma comma) {
  const auto first = static_cast<std::size_t>(table.lines.front() - 1);
  std::vector<Field> row;
  cut_into_fields(lines[first], comma, row);
  auto column = table.columns.begin();
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!row[i].number) continue;
    if (i > 0 && row[i - 1].is_label) column->name = row[i - 1].text;
    ++column;
  }
  if (std::ranges::any_of(row, &Field::is_label)) return;
  constexpr std::size_t reach = 4;  // A rule, units or an empty line may stand between.
  for (std::size_t above = 1; above <= std::min(reach, first); ++above) {
    std::size_t line = first - above;
    const bool units = lines[line].find_first_of("([") == 0;
    const bool has_words =
        std::ranges::any_of(lines[line], [](char c) { return base::is_letter(c) || !is_ascii(c); });
    if (!has_words || units || !take_names(lines[line], row, table.columns)) continue;
    // What has numbers under the header is a row, however damaged.
    std::vector<Field> fields;
    while (++line < first) {
      cut_into_fields(lines[line], comma, fields);
      if (!is_comment(lines[line]) && 2 * shape_of(fields).numbers >= table.columns.size())
        throw Unreadable(misfit(line, fields, shape_of(row), comma, false));
    }
    return;
  }
}

bool is_whole(const Column& column) {
  return std::ranges::all_of(column.values(), [](double value) { return value == std::floor(value); });
}

Table read_rows(std::span<const std::string_view> lines, Comma comma, Shape usual) {
  Table table{std::vector<Column>(usual.numbers), {}};
  std::vector<Field> fields;
  std::optional<std::size_t> odd_line;  // It is a summary, unless more rows follow.
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (is_comment(lines[line])) continue;
    cut_into_fields(lines[line], comma, fields);
    const Shape shape = shape_of(fields);
    if (shape.numbers != usual.numbers ||
        (shape.words != usual.words && !(table.rows() > 0 && usual.words > 0))) {
      const bool remark = shape.numbers == 0 || (shape.words > shape.numbers && !fields.front().number);
      if (!remark && table.rows() > 0 && !odd_line) odd_line = line;
      continue;
    }
    if (odd_line) {
      cut_into_fields(lines[*odd_line], comma, fields);
      throw Unreadable(misfit(*odd_line, fields, usual, comma, std::ranges::all_of(table.columns, is_whole)));
    }
    if ((table.rows() + 1) * usual.numbers > most_table_cells)
      throw Unreadable("it has too many numbers; the limit is " + base::format_count(most_table_cells));
    auto column = table.columns.begin();
    for (const Field& field : fields) {
      if (field.number) (column++)->add(*field.number, field.spelling);
    }
    table.lines.push_back(static_cast<int>(line + 1));
  }
  return table;
}

}  // namespace

void Column::add(double value, const Spelling& spelling) {
  values_.push_back(value);
  has_exponent_.push_back(spelling.has_exponent);
  if (!std::isfinite(value)) return;
  Spelling& longest = spelling.has_exponent ? scientific_ : plain_;
  longest.digits = std::max(longest.digits, spelling.digits);
  longest.decimals = std::max(longest.decimals, spelling.decimals);
}

// A format fixes either the significant digits or the decimals. The other count then varies, and its largest
// gives a finer unit than the true one, so the coarser of the two is right for both.
double Column::rounding(std::size_t row, int least_digits) const {
  const Spelling& longest = has_exponent_[row] ? scientific_ : plain_;
  const double size = std::abs(values_[row]);
  const double by_digits =
      size > 0 ? std::floor(std::log10(size) + 1e-13) + 1 - std::max(longest.digits, least_digits) : -1000;
  return std::pow(10.0, std::max<double>(by_digits, -longest.decimals)) / 2;
}

// A run that blows up prints hundreds, but a double holds no more than 17.
int Column::digits() const { return std::min(std::max(plain_.digits, scientific_.digits), 17); }

Table read_table(std::string_view bytes) {
  std::string text = decoded(bytes);
  const std::vector<std::string_view> lines = lines_of(text);
  std::vector<std::string_view> sample;
  for (std::size_t i = 0; i < lines.size() && sample.size() < sampled_lines; ++i) {
    if (!is_comment(lines[i]) && std::ranges::any_of(lines[i], base::is_digit)) sample.push_back(lines[i]);
  }
  const Comma comma = meaning_of_commas(sample);
  const Shape usual = commonest_shape(sample, comma);
  if (usual.numbers > most_table_columns) {
    throw Unreadable(fmt::format("a row has {} numbers, and the limit is {}; print one row a step",
                                 usual.numbers, most_table_columns));
  }
  Table table = read_rows(lines, comma, usual);
  if (table.rows() < 2) throw Unreadable("it has only one row of numbers; print one row a step");
  name_columns(table, lines, comma);

  const std::string_view last = lines[static_cast<std::size_t>(table.lines.back() - 1)];
  if (comma == Comma::separator && table.columns.front().name.empty() && last.find(',') != last.npos &&
      last.find(", ") == last.npos && last.find('.') == last.npos &&
      std::ranges::all_of(table.columns, is_whole)) {
    throw Unreadable(fmt::format(
        "line {}: its commas may part the columns or be decimal marks; print decimal points, or semicolons "
        "between the columns",
        table.lines.back()));
  }
  return table;
}

}  // namespace phasebox::diagnose

#include "cli/text_table.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>

#include "base/number.hpp"
#include "base/text.hpp"

namespace phasebox::cli {
namespace {

std::size_t characters_in(const std::string& text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char c) { return (c & 0xC0) != 0x80; }));
}

bool is_numeric(const std::string& text) {
  return text.empty() || text == "-" || text == "inf" || base::parse_number(text);
}

}  // namespace

void TextTable::add(std::vector<std::string> row) {
  for (std::string& text : row) text = base::printable(text);
  rows_.push_back(std::move(row));
}

void TextTable::print(std::ostream& out) const {
  std::vector<std::size_t> widths(rows_.front().size());
  std::vector<bool> numeric(widths.size(), true);
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], characters_in(row[i]));
      if (&row != rows_.data() && !is_numeric(row[i])) numeric[i] = false;
    }
  }
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - characters_in(row[i]), ' ');
      line += (numeric[i] ? padding + row[i] : row[i] + padding) + "  ";
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

std::string cell(std::optional<double> value, int digits) {
  return value && !std::isnan(*value) ? base::format_digits(*value, digits) : "-";
}

}  // namespace phasebox::cli

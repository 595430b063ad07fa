#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace phasebox::cli {

/// Columns lined up for people to read. Those that hold only numbers are flush right.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> headings) { add(std::move(headings)); }

  void add(std::vector<std::string> row);
  void print(std::ostream& out) const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

/// A number as a cell; "-" if there is none.
std::string cell(std::optional<double> value, int digits = 6);

}  // namespace phasebox::cli

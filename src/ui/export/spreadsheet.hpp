#pragma once

#include <string>

#include "base/csv.hpp"
#include "base/file.hpp"

namespace phasebox::ui {

struct SpreadsheetPath {
  std::string path;
  bool decimal_commas = false;
};

/// A CSV file that Excel opens rightly on a double click. Without a byte order mark it would misread any
/// letter beyond ASCII, and where numbers have decimal commas it expects semicolons between them.
class SpreadsheetFile {
 public:
  explicit SpreadsheetFile(const SpreadsheetPath& to) : file_(to.path), decimal_commas_(to.decimal_commas) {
    file_.write("\xEF\xBB\xBF");
  }

  /// Whole rows.
  void write(std::string_view csv) {
    file_.write(decimal_commas_ ? base::with_decimal_commas(csv) : std::string(csv));
  }
  void commit() { file_.commit(); }

 private:
  base::AtomicFile file_;
  bool decimal_commas_;
};

inline void write_spreadsheet(const SpreadsheetPath& to, std::string_view csv) {
  SpreadsheetFile file(to);
  file.write(csv);
  file.commit();
}

}  // namespace phasebox::ui

#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace gambol::detail {

struct TableRow {
  long line = 0;
  std::vector<std::string> cells;  ///< Trimmed and unquoted. There is at least one, and the last is not empty.
};

/// Whether a spreadsheet wrote this in place of a value, as #N/A or #DIV/0!. Such a row is data, and no comment.
[[nodiscard]] bool is_failed_formula(std::string_view cell);

/// The rows of a CSV file as spreadsheets save it: in any encoding and with any line ends, divided by commas,
/// semicolons, tabs or spaces, with quotes and a "sep=" line. The row of titles, known by `is_title`, shows the
/// divider. Empty rows and comments are left out: lines that start with # and are neither titles nor data below them.
[[nodiscard]] std::vector<TableRow> parse_table(std::string bytes, const std::filesystem::path& file,
                                                const std::function<bool(std::string_view)>& is_title);

}  // namespace gambol::detail

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gambol::detail {

struct TableRow {
  long line = 0;
  std::vector<std::string> cells;  ///< Trimmed and unquoted. There is at least one, and the last is not empty.
};

/// The rows of a CSV file as spreadsheets save it: in any encoding and with any line ends, divided by commas,
/// semicolons, tabs or spaces, with quotes and a "sep=" line. Empty rows and those that start with # are left out.
[[nodiscard]] std::vector<TableRow> parse_table(std::string bytes, const std::filesystem::path& file);

}  // namespace gambol::detail

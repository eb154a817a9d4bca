#pragma once

// What the tables of a crowd's points and of constraints share.

#include <optional>
#include <span>

#include "gambol/core/error.h"
#include "gambol/io/detail/table.h"

namespace gambol::detail {

/// The rows of a CSV file without its totals, or the points of a Houdini .geo below a row of titles.
struct PointRows {
  /// `titles` has the plain titles of each column that may be of use.
  PointRows(std::filesystem::path source, std::span<const std::vector<std::string>> titles);

  /// Its line, or its point's number.
  [[nodiscard]] FilePosition where(const TableRow& row) const;

  std::filesystem::path file;
  bool is_geometry = false;
  std::vector<TableRow> rows;
  std::vector<std::string> elsewhere;  ///< Titles of attributes that the geometry has, but not on its points.
};

/// "Goal X (m)" becomes "goalx".
[[nodiscard]] std::string plain_title(std::string_view title);
/// Whether no cell starts as a number does, or stands for one.
[[nodiscard]] bool may_be_units(const TableRow& row);
/// A number whose thousands may be marked, where that leaves no doubt: 1 200,75 or 1,200.75 or 1.200,75.
[[nodiscard]] std::optional<double> grouped_number(std::string word);

}  // namespace gambol::detail

#include "gambol/shot/detail/point_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "gambol/core/detail/lfs.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/geo_table.h"

namespace gambol::detail {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_total(const TableRow& row) {
  constexpr std::array<std::string_view, 6> kWords = {"total", "totals", "grandtotal", "sum", "summe", "gesamt"};
  return std::ranges::count(kWords, plain_title(row.cells[0])) > 0;
}

}  // namespace

PointRows::PointRows(std::filesystem::path source, std::span<const std::vector<std::string>> titles)
    : file(std::move(source)) {
  std::string bytes = read_file(file);
  refuse_lfs_pointer(bytes, file);
  is_geometry = is_houdini_geometry(bytes, file);
  const auto is_title = [&](std::string_view title) {
    const std::string plain = plain_title(title);
    return std::ranges::any_of(titles, [&](const auto& known) { return std::ranges::count(known, plain) > 0; });
  };
  if (!is_geometry) {
    rows = parse_table(std::move(bytes), file, is_title);
    if (!rows.empty() && is_total(rows.back())) rows.pop_back();
    return;
  }
  GeoTable table = parse_geo_table(std::move(bytes), file, is_title);
  if (table.rows.size() < 2) throw Error({file}, "it has no points", "save the geometry of a node that has some");
  if (table.rows[0].cells.empty()) throw Error({file}, "its points have no attribute P", "save it from Houdini again");
  rows = std::move(table.rows);
  elsewhere = std::move(table.elsewhere);
}

FilePosition PointRows::where(const TableRow& row) const {
  return is_geometry ? FilePosition{file, 0, fmt::format("point {}", row.line)} : FilePosition{file, row.line};
}

std::string plain_title(std::string_view title) {
  std::string plain = lower_case(title.substr(0, std::min(title.find('('), title.find(" ["))));
  std::erase_if(plain, [](char letter) { return letter < 'a' || letter > 'z'; });
  return plain;
}

bool may_be_units(const TableRow& row) {
  return std::ranges::none_of(row.cells, [](const std::string& cell) {
    const std::size_t first = cell.find_first_not_of("+-., ");
    return (first != std::string::npos && is_digit(cell[first])) || is_failed_formula(cell);
  });
}

std::optional<double> grouped_number(std::string word) {
  // In "1,5 2,5" the space parts two numbers.
  for (std::size_t space = word.find(' '); space != std::string::npos; space = word.find(' ', space + 1))
    if (space > 0 && is_digit(word[space - 1]) &&
        std::min(word.find_first_not_of("0123456789", space + 1), word.size()) != space + 4)
      return std::nullopt;
  std::erase_if(word, [](char letter) { return letter == ' ' || letter == '\''; });
  if (const std::size_t point = word.rfind('.'), comma = word.rfind(',');
      point != std::string::npos && comma != std::string::npos)
    std::erase(word, point < comma ? '.' : ',');
  return parse_number(word);
}

}  // namespace gambol::detail

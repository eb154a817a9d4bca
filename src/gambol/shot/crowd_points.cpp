#include <fmt/core.h>

#include "gambol/core/text.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/shot/detail/point_rows.h"
#include "gambol/shot/detail/shot_values.h"

namespace gambol {
namespace {

using detail::grouped_number, detail::plain_title, detail::TableRow;

enum Column { kX, kY, kZ, kName, kHeading, kGoalX, kGoalY, kGoalZ, kSize, kDelay, kCharacter, kColumns };

/// Each column's titles, without case or punctuation. Houdini's P[x] and a transform's tx are among them.
const std::array<std::vector<std::string>, kColumns> kTitles = {{{"x", "px", "tx", "posx", "positionx"},
                                                                 {"y", "py", "ty", "posy", "positiony"},
                                                                 {"z", "pz", "tz", "posz", "positionz"},
                                                                 {"name"},
                                                                 {"heading", "facing", "ry"},
                                                                 {"goalx"},
                                                                 {"goaly"},
                                                                 {"goalz"},
                                                                 {"size", "scale", "pscale"},
                                                                 {"delay"},
                                                                 {"character"}}};

class PointReader {
 public:
  explicit PointReader(const std::filesystem::path& file) : table_(file, kTitles) { columns_.fill(-1); }

  std::vector<CrowdPoint> read() && {
    const std::vector<TableRow>& rows = table_.rows;
    auto first = std::find_if(rows.cbegin(), rows.cend(), [&](const TableRow& row) { return take_titles(row); });
    first = first != rows.cend() ? first + 1 : start_without_titles(rows);
    if (first != rows.cend() && detail::may_be_units(*first)) ++first;
    std::vector<CrowdPoint> points;
    points.reserve(rows.cend() - first);
    for (const TableRow& row : std::span(first, rows.cend())) points.push_back(point_of(row));
    if (points.empty()) throw Error({table_.file}, "it has no points", "add a row for each agent below the titles");
    return points;
  }

 private:
  bool take_titles(const TableRow& row) {
    columns_.fill(-1);
    for (int cell = static_cast<int>(row.cells.size()) - 1; cell >= 0; --cell)
      for (int column = 0; column < kColumns; ++column)
        if (std::ranges::count(kTitles[column], plain_title(row.cells[cell])) > 0) columns_[column] = cell;
    if (columns_[kX] >= 0 && columns_[kY] >= 0 && columns_[kZ] < 0)
      throw Error(table_.where(row), "it has columns x and y but no z",
                  "y is the height: title the two along the ground x and z");
    width_ = row.cells.size();
    return columns_[kX] >= 0 && columns_[kZ] >= 0;
  }

  /// With no titles, a row is x and z, or x, y and z.
  std::vector<TableRow>::const_iterator start_without_titles(const std::vector<TableRow>& rows) {
    const auto first = std::ranges::find_if(rows, [](const TableRow& row) {
      return parse_number(row.cells[0]) || detail::is_failed_formula(row.cells[0]);
    });
    width_ = first == rows.end() ? 0 : first->cells.size();
    if (width_ != 2 && width_ != 3)
      throw Error({table_.file}, "no row has the titles x and z", "add a first row such as x,y,z");
    columns_.fill(-1);
    columns_[kX] = 0;
    columns_[kY] = width_ == 3 ? 1 : -1;
    columns_[kZ] = static_cast<int>(width_) - 1;
    return first;
  }

  [[nodiscard]] std::string_view cell(const TableRow& row, Column column) const {
    const int index = columns_[column];
    return index >= 0 && index < std::ssize(row.cells) ? std::string_view(row.cells[index]) : "";
  }

  [[nodiscard]] std::optional<float> number(const TableRow& row, Column column, double least = -detail::kFurthest,
                                            double most = detail::kFurthest) const {
    const std::string_view word = cell(row, column);
    if (word.empty()) return std::nullopt;
    const std::optional<double> value = grouped_number(std::string(word));
    if (!value || *value < least || *value > most)
      throw Error(table_.where(row), fmt::format("{} is {}", kTitles[column][0], detail::quoted_word(word)),
                  fmt::format("write a number from {:g} to {:g}", least, most));
    return static_cast<float>(*value);
  }

  [[nodiscard]] std::optional<Vec3> place(const TableRow& row, Column x) const {
    const auto along_x = number(row, x), along_z = number(row, static_cast<Column>(x + 2));
    if (!along_x && !along_z && x != kX) return std::nullopt;
    if (!along_x || !along_z)
      throw Error(table_.where(row), kTitles[along_x ? x + 2 : x][0] + " is empty", "fill it in, or remove the row");
    return Vec3(*along_x, number(row, static_cast<Column>(x + 1)).value_or(0), *along_z);
  }

  [[nodiscard]] CrowdPoint point_of(const TableRow& row) const {
    if (row.cells.size() > width_)
      throw Error(table_.where(row), fmt::format("it has {} cells, and the table {} columns", row.cells.size(), width_),
                  "where numbers have decimal commas, put semicolons between them");
    CrowdPoint point{.at = *place(row, kX),
                     .name = std::string(cell(row, kName)),
                     .goal = place(row, kGoalX),
                     .size = number(row, kSize, 0.05, 20),
                     .delay = number(row, kDelay, 0, detail::kLatest)};
    std::ranges::replace_if(point.name, [](unsigned char letter) { return letter < ' '; }, ' ');
    point.name = std::string(trimmed(point.name));
    if (const auto heading = number(row, kHeading)) point.heading = radians(*heading);
    if (const auto character = number(row, kCharacter, 0, 1000)) point.character = static_cast<int>(*character);
    return point;
  }

  detail::PointRows table_;
  std::array<int, kColumns> columns_{};
  std::size_t width_ = 0;
};

}  // namespace

std::vector<CrowdPoint> read_crowd_points(const std::filesystem::path& file) { return PointReader(file).read(); }

}  // namespace gambol

#include "gambol/shot/point_table.h"

#include <fmt/core.h>

#include <map>

#include "gambol/core/text.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/shot/detail/point_rows.h"
#include "gambol/shot/detail/shot_values.h"

namespace gambol {
namespace detail {
namespace {

// A vector's components, and a time and its frame, follow each other.
enum class Attribute : std::uint8_t {
  Class,
  Agent,
  Name,
  Order,
  X,
  Y,
  Z,
  FacingX,
  FacingY,
  FacingZ,
  Heading,
  Time,
  Frame,
  From,
  FromFrame,
  To,
  ToFrame,
  Label,
  Anywhere,
  Speed
};

/// The plain titles of each attribute. The first is used in messages.
const std::array<std::vector<std::string>, 20> kAttributeTitles = {{{"constraintclass"},
                                                                    {"agent", "agentname"},
                                                                    {"name"},
                                                                    {"order"},
                                                                    {"x", "px", "tx", "posx", "positionx"},
                                                                    {"y", "py", "ty", "posy", "positiony"},
                                                                    {"z", "pz", "tz", "posz", "positionz"},
                                                                    {"facingx", "nx"},
                                                                    {"facingy", "ny"},
                                                                    {"facingz", "nz"},
                                                                    {"heading"},
                                                                    {"time"},
                                                                    {"frame"},
                                                                    {"from", "starttime"},
                                                                    {"fromframe", "startframe"},
                                                                    {"to", "endtime"},
                                                                    {"toframe", "endframe"},
                                                                    {"label"},
                                                                    {"anywhere"},
                                                                    {"speed"}}};

constexpr Attribute later_attribute(Attribute attribute, int steps) {
  return static_cast<Attribute>(static_cast<int>(attribute) + steps);
}
const std::string& attribute_title(Attribute attribute) { return kAttributeTitles[static_cast<int>(attribute)][0]; }

/// Which cell of a row has each attribute.
class ConstraintColumns {
 public:
  explicit ConstraintColumns(const TableRow& titles) : width_(titles.cells.size()) {
    std::vector<std::string> plain(width_);
    std::ranges::transform(titles.cells, plain.begin(), plain_title);
    for (std::size_t attribute = 0; attribute < cells_.size(); ++attribute) {
      const std::vector<std::string>& known = kAttributeTitles[attribute];
      const auto title = std::ranges::find_first_of(known, plain);
      cells_[attribute] = title == known.end() ? width_ : std::ranges::find(plain, *title) - plain.begin();
    }
  }

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] bool has(Attribute attribute) const { return (*this)[attribute] < width_; }
  [[nodiscard]] std::size_t operator[](Attribute attribute) const { return cells_[static_cast<int>(attribute)]; }

 private:
  std::size_t width_;
  std::array<std::size_t, std::tuple_size_v<decltype(kAttributeTitles)>> cells_{};
};

/// One row. Houdini gives an attribute to every point or to none, so 0 and less mostly stand for "not set".
struct ConstraintPoint {
  [[noreturn]] void fail(std::string cause, std::string remedy) const {
    throw Error(table->where(*row), std::move(cause), std::move(remedy));
  }

  [[nodiscard]] std::string text(Attribute attribute) const {
    const std::size_t cell = (*columns)[attribute];
    std::string words = cell < row->cells.size() ? row->cells[cell] : "";
    std::ranges::replace_if(words, [](unsigned char letter) { return letter < ' '; }, ' ');
    return std::string(trimmed(words));
  }

  [[nodiscard]] std::optional<double> number(Attribute attribute, double most = kFurthest) const {
    const std::string word = text(attribute);
    if (word.empty()) return std::nullopt;
    const std::optional<double> value = grouped_number(word);
    if (!value || std::abs(*value) > most)
      fail(fmt::format("{} is {}", attribute_title(attribute), quoted_word(word)),
           fmt::format("write a number up to {:g}", most));
    return value;
  }

  [[nodiscard]] std::optional<Vec3> vector(Attribute x) const {
    const auto along_x = number(x), along_z = number(later_attribute(x, 2));
    if (!along_x && !along_z) return std::nullopt;
    if (!along_x || !along_z)
      fail(attribute_title(later_attribute(x, along_x ? 2 : 0)) + " is empty", "fill it in; y is the height");
    return Eigen::Vector3d(*along_x, number(later_attribute(x, 1)).value_or(0), *along_z).cast<float>().eval();
  }

  [[nodiscard]] Vec3 place() const {
    if (const auto at = vector(Attribute::X)) return *at;
    fail("it has no place", "give it x and z");
  }

  /// The seconds under `attribute`, or those of its frame.
  [[nodiscard]] std::optional<double> seconds(Attribute attribute) const {
    const Attribute framed = later_attribute(attribute, 1);
    const auto time = number(attribute, kLatest);
    const auto frame = number(framed, std::abs(options.first_frame) + kLatest * options.fps);
    if (!frame || (*frame <= 0 && *frame < options.first_frame)) return time >= 0 ? time : std::nullopt;
    if (*frame < options.first_frame)
      fail(fmt::format("{} is {:g}, and the shot starts at frame {:g}", attribute_title(framed), *frame,
                       options.first_frame),
           R"(give a later frame, or change the table's "first_frame")");
    const double of_frame = (*frame - options.first_frame) / options.fps;
    if (time > 0 && std::abs(*time - of_frame) * options.fps > 0.5)
      fail(fmt::format("its {} and its {} disagree", attribute_title(attribute), attribute_title(framed)),
           "set one of them to 0");
    return of_frame;
  }

  /// Only an agent's first place can be at time 0.
  [[nodiscard]] std::optional<double> time(bool may_be_zero = false) const {
    const auto given = seconds(Attribute::Time);
    return may_be_zero || given > 0 ? given : std::nullopt;
  }

  const PointRows* table;
  const ConstraintColumns* columns;
  const TableRow* row;
  PointTableOptions options;
};

/// The factory: turns one agent's points into its constraints, by their `constraintclass`.
class ConstraintFactory {
 public:
  explicit ConstraintFactory(std::span<const ConstraintPoint> points) : points_(points) {}

  std::vector<Constraint> build() && {
    using Builder = void (ConstraintFactory::*)(const ConstraintPoint&);
    static const std::map<std::string, Builder> builders = {{"position", &ConstraintFactory::add_position},
                                                            {"direction", &ConstraintFactory::add_direction},
                                                            {"label", &ConstraintFactory::add_label},
                                                            {"curve", &ConstraintFactory::add_curve},
                                                            {"pace", &ConstraintFactory::add_pace}};
    while (next_ < points_.size()) {
      const ConstraintPoint& point = points_[next_++];
      if (const auto found = builders.find(class_of(point)); found != builders.end()) {
        (this->*found->second)(point);
        continue;
      }
      std::vector<std::string> known(builders.size());
      std::ranges::transform(builders, known.begin(), [](const auto& entry) { return entry.first; });
      const std::string word = point.text(Attribute::Class);
      if (word.empty()) point.fail("it has no constraintclass", "remove it, or give it one of " + listed(known));
      point.fail("there is no constraintclass " + quoted_word(word),
                 "the nearest is \"" + nearest_word(class_of(point), known) + "\", of " + listed(known));
    }
    return std::move(constraints_);
  }

 private:
  /// "PositionConstraint" is "position".
  static std::string class_of(const ConstraintPoint& point) {
    const std::string word = plain_title(point.text(Attribute::Class));
    return word.substr(0, word.rfind("constraint"));
  }

  void add(const ConstraintPoint& point, decltype(Constraint::rule) rule) {
    constraints_.push_back({std::move(rule), point.text(Attribute::Name)});
  }

  void add_position(const ConstraintPoint& point) {
    add(point, PositionRule{point.place(), point.time(!placed_)});
    placed_ = true;
  }

  void add_direction(const ConstraintPoint& point) {
    Vec3 facing = point.vector(Attribute::FacingX).value_or(Vec3::Zero());
    if (on_ground(facing).norm() < 1e-6f) {
      const auto heading = point.number(Attribute::Heading);
      if (!heading) point.fail("it faces nowhere along the ground", "give it N, facing, or a heading in degrees");
      facing = from_ground(direction_of(radians(static_cast<float>(*heading))));
    }
    add(point, DirectionRule{facing, point.time(!placed_)});
  }

  void add_label(const ConstraintPoint& point) {
    LabelRule rule{point.text(Attribute::Label)};
    if (rule.label.empty()) point.fail("its label is empty", "name one of the library's, such as walk or jump");
    const auto from = point.seconds(Attribute::From), to = point.seconds(Attribute::To);
    if (from > 0 || to > 0) {
      if (to <= from) point.fail("its span does not end after it starts", "give it a later to or to_frame");
      rule.from = from.value_or(0);
      rule.to = to;
    } else {
      if (point.number(Attribute::Anywhere).value_or(0) == 0) rule.at = point.vector(Attribute::X);
      rule.time = point.time();
      placed_ = placed_ || rule.at.has_value();
    }
    add(point, std::move(rule));
  }

  /// Takes all the curve points of one name that follow. A time ends a stretch, unless the next point shares it.
  void add_curve(const ConstraintPoint& first) {
    std::vector<Vec3> places;
    for (const ConstraintPoint* point = &first;; point = &points_[next_++]) {
      const bool goes_on = next_ < points_.size() && class_of(points_[next_]) == "curve" &&
                           points_[next_].text(Attribute::Name) == first.text(Attribute::Name);
      const std::optional<double> time = point->time();
      places.push_back(point->place());
      if (goes_on && (!time || time == points_[next_].time())) continue;
      if (places.size() == 1)
        add(first, PositionRule{places[0], time});
      else
        add(first, CurveRule{places, time});
      if (!goes_on) break;
      constraints_.back().name.clear();  // The name is for its end.
      places.erase(places.begin(), places.end() - 1);
    }
    placed_ = true;
  }

  void add_pace(const ConstraintPoint& point) {
    const double speed = point.number(Attribute::Speed).value_or(0);
    if (speed <= 0) point.fail("it has no speed", "give it one above 0, in metres per second");
    add(point, PaceRule{speed});
  }

  std::span<const ConstraintPoint> points_;
  std::size_t next_ = 0;
  bool placed_ = false;
  std::vector<Constraint> constraints_;
};

/// Names, normals and times are often on primitives or the detail for reasons of their own.
void require_attributes_on_points(const PointRows& table) {
  for (const std::string& title : table.elsewhere) {
    const ConstraintColumns column({0, {title}});
    for (const Attribute attribute : {Attribute::Class, Attribute::Agent, Attribute::Label, Attribute::Frame})
      if (column.has(attribute) && !ConstraintColumns(table.rows[0]).has(attribute))
        throw Error({table.file}, title + " is not an attribute of the points", "move it there with Attribute Promote");
  }
}

/// The rows below the titles, and below a row of units if there is one.
std::span<const TableRow> rows_below(const PointRows& table, std::size_t titles, const ConstraintColumns& columns) {
  const auto rows = std::span(table.rows).subspan(titles + 1);
  if (rows.empty()) throw Error({table.file}, "it has no points", "add a row for each constraint below the titles");
  // A label needs no number.
  const bool has_units = may_be_units(rows[0]) && std::ranges::none_of(rows[0].cells, [](const std::string& cell) {
                           return equal_ignoring_case(cell, "label");
                         });
  for (const TableRow& row : rows)
    if (row.cells.size() > columns.width())
      throw Error(table.where(row),
                  fmt::format("it has {} cells, and the table {} columns", row.cells.size(), columns.width()),
                  "where numbers have decimal commas, put semicolons between them");
  return has_units && rows.size() > 1 ? rows.subspan(1) : rows;
}

}  // namespace
}  // namespace detail

std::vector<Agent> read_point_table(const std::filesystem::path& file, const PointTableOptions& options) {
  using detail::Attribute, detail::ConstraintColumns, detail::ConstraintPoint;
  const detail::PointRows table(file, detail::kAttributeTitles);
  detail::require_attributes_on_points(table);
  const auto titles = std::ranges::find_if(
      table.rows, [](const detail::TableRow& row) { return ConstraintColumns(row).has(Attribute::Class); });
  if (titles == table.rows.end())
    throw Error({file},
                table.is_geometry ? "its points have no constraintclass" : "no row has the title constraintclass",
                table.is_geometry ? "add that string attribute, with position, direction, label, curve or pace"
                                  : "add a first row such as agent,constraintclass,x,y,z,frame");
  const ConstraintColumns columns(*titles);

  std::vector<Agent> agents;
  std::string name;
  std::map<std::string, std::vector<ConstraintPoint>> points_of;
  for (const detail::TableRow& row : detail::rows_below(table, titles - table.rows.begin(), columns)) {
    const ConstraintPoint point{&table, &columns, &row, options};
    // In a spreadsheet, a name that is left out is the one above.
    if (std::string own = point.text(Attribute::Agent); !own.empty() || table.is_geometry) name = std::move(own);
    if (name.find_first_not_of("0123456789") == std::string::npos) name = "agent" + (name.empty() ? "0" : name);
    const auto [entry, is_new] = points_of.try_emplace(name);
    if (is_new) agents.push_back({.name = name});
    entry->second.push_back(point);
  }
  for (Agent& agent : agents) {
    std::vector<ConstraintPoint>& points = points_of[agent.name];
    std::ranges::stable_sort(points, {},
                             [](const ConstraintPoint& point) { return point.number(Attribute::Order, 1e9); });
    agent.constraints = detail::ConstraintFactory(points).build();
  }
  return agents;
}

}  // namespace gambol

#include <fmt/core.h>

#include <set>

#include "gambol/core/text.h"
#include "gambol/io/detail/json_reader.h"
#include "gambol/shot/shot.h"

namespace gambol {
namespace {

using detail::JsonValue;
namespace fs = std::filesystem;

constexpr int kShotVersion = 1;
constexpr double kLatest = 2 * 3600;  // Seconds.
constexpr double kFurthest = 2e4;     // Metres. A float still tells millimetres apart there.

double number_within(const JsonValue& value, double least, double most) {
  const double number = value.number();
  if (number < least || number > most)
    value.fail(fmt::format("{:g} is out of range", number),
               fmt::format("give a number from {:g} to {:g}", least, most));
  return number;
}

Vec3 point_of(const JsonValue& value) {
  const std::vector<JsonValue> items = value.items();
  if (items.size() != 3)
    value.fail(fmt::format("it has {} numbers", items.size()), "write [x, y, z] in metres, with y up");
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = static_cast<float>(number_within(items[axis], -kFurthest, kFurthest));
  return point;
}

class ShotReader {
 public:
  explicit ShotReader(const fs::path& file) : shot_{.file = file} {}

  Shot read() && {
    const JsonValue root = JsonValue::read(shot_.file);
    root.require_version(kShotVersion);
    root.allow_keys(
        {"gambol", "$schema", "fps", "seed", "library", "character", "agents", "ground", "relations", "crowds"});
    for (const char* key : {"ground", "relations", "crowds"})
      if (const auto value = root.find(key); value && !(value->is_list() && value->items().empty()))
        value->fail("this version of Gambol solves separate agents on flat ground only", "remove this key");
    if (const auto fps = root.find("fps")) shot_.fps = number_within(*fps, 10, 240);
    if (const auto seed = root.find("seed")) shot_.seed = static_cast<std::uint64_t>(number_within(*seed, 0, 9e15));
    if (const auto character = root.find("character")) read_character(*character);
    if (const auto library = root.find("library")) read_library(*library);
    std::set<std::string> names;
    const auto agents = root.find("agents");
    for (const JsonValue& agent : agents ? agents->items() : std::vector<JsonValue>()) {
      shot_.agents.push_back(read_agent(agent));
      if (!names.insert(shot_.agents.back().name).second)
        agent.fail("another agent is called \"" + shot_.agents.back().name + "\" too", "give each its own name");
    }
    return std::move(shot_);
  }

 private:
  [[nodiscard]] fs::path path_of(const JsonValue& value) const {
    std::string text = value.text();
    if (text.empty()) value.fail("the path is empty", "name a file, relative to the shot file");
    std::ranges::replace(text, '\\', '/');
    return shot_.file.parent_path() / text;
  }

  void read_character(const JsonValue& value) {
    if (!value.is_text()) value.allow_keys({"file", "map"});
    shot_.character = path_of(value.is_text() ? value : value["file"]);
    if (const auto map = value.is_text() ? std::nullopt : value.find("map")) shot_.joint_map = path_of(*map);
  }

  static LoadOptions convention_of(const JsonValue& value, LoadOptions options) {
    const auto unit = value.find("unit"), up = value.find("up");
    const std::string unit_text = !unit ? "" : unit->is_text() ? unit->text() : fmt::format("{}", unit->number());
    const std::string up_text = up ? up->text() : "";
    try {
      if (unit) options.unit = parse_unit(unit_text);
      if (up) options.up = parse_up_axis(up_text);
    } catch (const Error& error) {
      throw error.within(value.where());
    }
    return options;
  }

  static Label clip_label_of(const JsonValue& value) {
    value.allow_keys({"name", "from", "to", "peak"});
    Label label{value["name"].text(), value["from"].number(), value["to"].number()};
    if (label.to <= label.from) value.fail("it ends before it starts", "give \"to\" a later time than \"from\"");
    if (const auto peak = value.find("peak")) label.peak = number_within(*peak, label.from, label.to);
    return label;
  }

  [[nodiscard]] ClipEntry clip_entry_of(const JsonValue& value, const LoadOptions& load) const {
    if (value.is_text()) return {.files = path_of(value), .load = load, .place = value.where().place};
    value.allow_keys({"file", "clip", "from", "to", "labels", "unit", "up"});
    ClipEntry entry{.files = path_of(value["file"]), .load = convention_of(value, load), .place = value.where().place};
    if (const auto clip = value.find("clip")) entry.clip = clip->text();
    if (const auto from = value.find("from")) entry.from = from->number();
    if (const auto to = value.find("to")) entry.to = to->number();
    if (entry.from && entry.to && *entry.to <= *entry.from)
      value.fail("it ends before it starts", "give \"to\" a later time than \"from\"");
    if (const auto labels = value.find("labels"))
      for (const JsonValue& label : labels->items()) entry.labels.push_back(clip_label_of(label));
    return entry;
  }

  void read_library(const JsonValue& value) {
    value.allow_keys({"clips", "starter", "mirror", "density", "unit", "up"});
    if (const auto starter = value.find("starter")) shot_.library.starter = starter->boolean();
    if (const auto mirror = value.find("mirror")) shot_.library.options.mirror = mirror->boolean();
    if (const auto density = value.find("density")) shot_.density = static_cast<float>(number_within(*density, 0.1, 8));
    const LoadOptions load = convention_of(value, {});
    if (const auto clips = value.find("clips"))
      for (const JsonValue& entry : clips->is_text() ? std::vector{*clips} : clips->items())
        shot_.library.clips.push_back(clip_entry_of(entry, load));
  }

  /// Seconds under `key`, or a frame under `frame_key`.
  [[nodiscard]] std::optional<double> time_of(const JsonValue& value, const std::string& key = "time",
                                              const std::string& frame_key = "frame") const {
    const auto time = value.find(key), frame = value.find(frame_key);
    if (time && frame) value.fail("it has both \"" + key + "\" and \"" + frame_key + "\"", "keep one of them");
    if (frame) return number_within(*frame, 0, kLatest * shot_.fps) / shot_.fps;
    return time ? std::optional(number_within(*time, 0, kLatest)) : std::nullopt;
  }

  [[nodiscard]] Constraint constraint_of(const JsonValue& value) const {
    value.allow_keys({"type", "name", "at", "time", "frame", "facing", "label", "from", "to", "from_frame", "to_frame",
                      "points", "speed"});
    const std::string type = value["type"].text();
    Constraint constraint;
    if (const auto name = value.find("name")) constraint.name = name->text();
    if (type == "position") {
      value.allow_keys({"type", "name", "at", "time", "frame"});
      constraint.rule = PositionRule{point_of(value["at"]), time_of(value)};
    } else if (type == "direction") {
      value.allow_keys({"type", "name", "facing", "time", "frame"});
      constraint.rule = DirectionRule{point_of(value["facing"]), time_of(value)};
    } else if (type == "label") {
      value.allow_keys({"type", "name", "label", "from", "to", "from_frame", "to_frame", "at", "time", "frame"});
      const auto at = value.find("at");
      constraint.rule =
          LabelRule{value["label"].text(), time_of(value, "from", "from_frame"), time_of(value, "to", "to_frame"),
                    at ? std::optional(point_of(*at)) : std::nullopt, time_of(value)};
    } else if (type == "curve") {
      value.allow_keys({"type", "name", "points", "time", "frame"});
      CurveRule curve{.time = time_of(value)};
      for (const JsonValue& point : value["points"].items()) curve.points.push_back(point_of(point));
      constraint.rule = std::move(curve);
    } else if (type == "pace") {
      value.allow_keys({"type", "name", "speed"});
      constraint.rule = PaceRule{value["speed"].number()};
    } else {
      const std::vector<std::string> types = {"position", "direction", "label", "curve", "pace"};
      value["type"].fail("there is no constraint of type \"" + type + "\"",
                         "the nearest is \"" + nearest_word(type, types) + "\", of " + listed(types));
    }
    return constraint;
  }

  [[nodiscard]] Agent read_agent(const JsonValue& value) const {
    value.allow_keys({"name", "constraints"});
    const auto name = value.find("name");
    Agent agent{name ? name->text() : fmt::format("agent{}", shot_.agents.size())};
    if (agent.name.empty()) value.fail("its name is empty", "give it one");
    for (const JsonValue& constraint : value["constraints"].items())
      agent.constraints.push_back(constraint_of(constraint));
    return agent;
  }

  Shot shot_;
};

}  // namespace

Shot read_shot(const fs::path& file) { return ShotReader(file).read(); }

}  // namespace gambol

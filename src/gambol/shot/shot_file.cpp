#include <fmt/core.h>

#include <set>

#include "gambol/shot/detail/shot_values.h"
#include "gambol/shot/point_table.h"
#include "gambol/shot/shot_text.h"

namespace gambol {
namespace detail {
namespace {

constexpr int kShotVersion = 1;

Label clip_label_of(const JsonValue& value) {
  value.allow_keys({"name", "from", "to", "peak"});
  Label label{value["name"].text(), value["from"].number(), value["to"].number()};
  if (label.to <= label.from) value.fail("it ends before it starts", "give \"to\" a later time than \"from\"");
  if (const auto peak = value.find("peak")) label.peak = number_within(*peak, label.from, label.to);
  return label;
}

ClipEntry clip_entry_of(const JsonValue& value, const LoadOptions& load) {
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

ShotLibrary library_of(const JsonValue& value) {
  value.allow_keys({"clips", "starter", "mirror", "density", "unit", "up"});
  ShotLibrary library{.place = value.where().place};
  if (const auto starter = value.find("starter")) library.spec.starter = starter->boolean();
  if (const auto mirror = value.find("mirror")) library.spec.options.mirror = mirror->boolean();
  if (const auto density = value.find("density")) library.density = static_cast<float>(number_within(*density, 0.1, 8));
  const LoadOptions load = convention_of(value, {});
  if (const auto clips = value.find("clips"))
    for (const JsonValue& entry : clips->is_text() ? std::vector{*clips} : clips->items())
      library.spec.clips.push_back(clip_entry_of(entry, load));
  return library;
}

ShotCharacter character_of(const JsonValue& value) {
  if (value.is_text()) return value.text() == "mannequin" ? ShotCharacter() : ShotCharacter{path_of(value)};
  value.allow_keys({"file", "map"});
  const auto map = value.find("map");
  return {path_of(value["file"]), map ? path_of(*map) : ""};
}

Obstacle obstacle_of(const JsonValue& value) {
  if (value.is_text()) return {.mesh = mesh_parts_of(value)};
  value.allow_keys({"at", "wall", "area", "radius", "thickness", "height", "file", "parts", "unit", "up"});
  if (value.find("file")) return {.mesh = mesh_parts_of(value)};
  Obstacle obstacle;
  if (const auto at = value.find("at")) {
    value.allow_keys({"at", "radius", "height"});
    obstacle = {.points = {point_of(*at)}, .radius = static_cast<float>(number_within(value["radius"], 0, 1000))};
  } else if (const auto wall = value.find("wall")) {
    value.allow_keys({"wall", "thickness", "height"});
    const auto thickness = value.find("thickness");
    obstacle = {.points = points_of(*wall, 2),
                .radius = thickness ? static_cast<float>(number_within(*thickness, 0, 1000) / 2) : 0.1f};
  } else if (const auto area = value.find("area")) {
    value.allow_keys({"area", "height"});
    obstacle = {.points = polygon_of(*area), .closed = true};
  } else {
    value.fail("it has no shape", R"(give "at" and "radius", a "wall", an "area" or a "file")");
  }
  if (const auto height = value.find("height")) obstacle.height = static_cast<float>(number_within(*height, 0, 1000));
  return obstacle;
}

Constraint constraint_of(const JsonValue& value, double fps) {
  value.allow_keys({"type", "name", "at", "time", "frame", "facing", "label", "from", "to", "from_frame", "to_frame",
                    "points", "speed"});
  const std::vector<std::string> types = {"position", "direction", "label", "curve", "pace"};
  const std::string& type = types[choice_of(value["type"], types, "constraint of type")];
  Constraint constraint;
  if (const auto name = value.find("name")) constraint.name = name->text();
  if (type == "position") {
    value.allow_keys({"type", "name", "at", "time", "frame"});
    constraint.rule = PositionRule{point_of(value["at"]), time_of(value, fps)};
  } else if (type == "direction") {
    value.allow_keys({"type", "name", "facing", "time", "frame"});
    constraint.rule = DirectionRule{point_of(value["facing"]), time_of(value, fps)};
  } else if (type == "label") {
    value.allow_keys({"type", "name", "label", "from", "to", "from_frame", "to_frame", "at", "time", "frame"});
    constraint.rule = label_rule_of(value, fps);
  } else if (type == "curve") {
    value.allow_keys({"type", "name", "points", "time", "frame"});
    constraint.rule = CurveRule{points_of(value["points"], 0), time_of(value, fps)};
  } else {
    value.allow_keys({"type", "name", "speed"});
    constraint.rule = PaceRule{value["speed"].number()};
  }
  return constraint;
}

class ShotReader {
 public:
  explicit ShotReader(const std::filesystem::path& file) : shot_{.file = file} {}

  Shot read(const JsonValue& root) && {
    root.require_version(kShotVersion);
    root.allow_keys({"gambol", "$schema", "fps", "seed", "library", "libraries", "character", "agents", "ground",
                     "obstacles", "scenery", "clearance", "avoid", "relations", "crowds", "point_table"});
    if (const auto fps = root.find("fps")) shot_.fps = number_within(*fps, 10, 240);
    if (const auto seed = root.find("seed")) shot_.seed = seed_of(*seed);
    if (const auto character = root.find("character")) shot_.characters[0] = character_of(*character);
    if (const auto library = root.find("library")) shot_.libraries[0] = library_of(*library);
    if (const auto libraries = root.find("libraries"))
      for (const auto& [name, library] : libraries->members()) {
        library_names_.push_back(name);
        shot_.libraries.push_back(library_of(library));
      }
    read_set(root);
    std::set<std::string> names, crowd_names;
    for (const JsonValue& agent : root.items("agents"))
      if (const std::string& name = shot_.agents.emplace_back(agent_of(agent)).name; !names.insert(name).second)
        agent.fail("another agent is called \"" + name + "\" too", "give each its own name");
    if (const auto table = root.find("point_table")) read_table(*table);
    for (const JsonValue& crowd : root.items("crowds"))
      if (const std::string& name = shot_.crowds.emplace_back(crowd_of(crowd)).name; !crowd_names.insert(name).second)
        crowd.fail("another crowd is called \"" + name + "\" too", "give each its own name");
    for (const JsonValue& relation : root.items("relations"))
      shot_.relations.push_back(read_relation(relation, shot_.fps));
    return std::move(shot_);
  }

 private:
  void read_set(const JsonValue& root) {
    if (const auto ground = root.find("ground")) shot_.ground = mesh_parts_of(*ground);
    for (const JsonValue& obstacle : root.items("obstacles")) shot_.obstacles.push_back(obstacle_of(obstacle));
    for (const JsonValue& mesh : root.items("scenery")) shot_.scenery.push_back(mesh_parts_of(mesh));
    if (const auto clearance = root.find("clearance"))
      shot_.clearance = static_cast<float>(number_within(*clearance, 0.1, 10));
    if (const auto avoid = root.find("avoid")) shot_.avoid = static_cast<float>(number_within(*avoid, 0, 10));
  }

  /// An agent that is also in "agents" has its settings there.
  void read_table(const JsonValue& value) {
    PointTableOptions options{.fps = shot_.fps};
    if (!value.is_text()) {
      value.allow_keys({"file", "first_frame"});
      if (const auto first = value.find("first_frame")) options.first_frame = number_within(*first, 0, 1e6);
    }
    const auto& file = shot_.tables.emplace_back(path_of(value.is_text() ? value : value["file"]));
    const auto written = std::ssize(shot_.agents);
    for (Agent& agent : read_point_table(file, options)) {
      const auto end = shot_.agents.begin() + written;
      const auto own = std::ranges::find(shot_.agents.begin(), end, agent.name, &Agent::name);
      if (own == end)
        shot_.agents.push_back(std::move(agent));
      else if (own->constraints.empty())
        own->constraints = std::move(agent.constraints);
      else
        value.fail("\"" + agent.name + R"(" has constraints both here and under "agents")", "keep one of the two");
    }
  }

  /// A library is one of "libraries" by name, or is written out where it is used.
  int library_for(const JsonValue& owner) {
    const auto value = owner.find("library");
    if (!value) return 0;
    if (value->is_text() && library_names_.empty())
      value->fail("the shot names no libraries", R"(write the library out here, or add it under "libraries")");
    if (value->is_text()) return 1 + static_cast<int>(choice_of(*value, library_names_, "library called"));
    shot_.libraries.push_back(library_of(*value));
    return static_cast<int>(shot_.libraries.size()) - 1;
  }

  int character_for(const JsonValue& value) {
    const ShotCharacter character = character_of(value);
    const auto known = std::ranges::find(shot_.characters, character) - shot_.characters.begin();
    if (known == std::ssize(shot_.characters)) shot_.characters.push_back(character);
    return static_cast<int>(known);
  }

  Agent agent_of(const JsonValue& value) {
    value.allow_keys({"name", "constraints", "library", "character", "size", "tempo", "seed", "gives_way", "locked"});
    const auto name = value.find("name");
    Agent agent{.name = name ? name->text() : fmt::format("agent{}", shot_.agents.size())};
    if (agent.name.empty()) value.fail("its name is empty", "give it one");
    if (value.find("library")) agent.library = library_for(value);
    if (const auto character = value.find("character")) agent.character = character_for(*character);
    if (const auto size = value.find("size")) agent.size = static_cast<float>(number_within(*size, 0.05, 20));
    if (const auto tempo = value.find("tempo")) agent.tempo = static_cast<float>(number_within(*tempo, 0.5, 2));
    if (const auto seed = value.find("seed")) agent.seed = seed_of(*seed);
    if (const auto gives_way = value.find("gives_way")) agent.gives_way = gives_way->boolean();
    if (const auto locked = value.find("locked")) agent.locked = path_of(*locked);
    for (const JsonValue& constraint : value.items("constraints"))
      agent.constraints.push_back(constraint_of(constraint, shot_.fps));
    return agent;
  }

  Crowd crowd_of(const JsonValue& value) {
    Crowd crowd = read_crowd(value, shot_.fps);
    if (const auto points = value.find("points"); points && points->is_text()) shot_.tables.push_back(path_of(*points));
    crowd.library = library_for(value);
    if (const auto character = value.find("character")) crowd.characters = {character_for(*character)};
    if (const auto characters = value.find("characters")) {
      crowd.characters.clear();
      for (const JsonValue& character : characters->items()) crowd.characters.push_back(character_for(character));
      if (crowd.characters.empty()) characters->fail("the list is empty", "name a character, or remove the key");
    }
    return crowd;
  }

  Shot shot_;
  std::vector<std::string> library_names_;
};

}  // namespace
}  // namespace detail

Shot read_shot(const std::filesystem::path& file) {
  return detail::ShotReader(file).read(detail::JsonValue::read(file));
}

Shot parse_shot(std::string text, const std::filesystem::path& file) {
  return detail::ShotReader(file).read(detail::JsonValue::parse(std::move(text), file));
}

}  // namespace gambol

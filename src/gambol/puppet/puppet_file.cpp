#include "gambol/puppet/puppet_file.h"

#include <fmt/format.h>

#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/draw/picture_file.h"
#include "gambol/io/detail/json_reader.h"
#include "gambol/io/formats/gltf/uri.h"
#include "gambol/puppet/detail/file_parts.h"
#include "gambol/puppet/detail/stored_limits.h"
#include "gambol/puppet/handles_file.h"

namespace gambol::puppet {
namespace {

using gambol::detail::json_quoted;
using gambol::detail::JsonValue;

constexpr int kVersion = 1;
constexpr const char* kMakeAgain = "use an undamaged copy, or make the puppet again";
// In the order of their enumerations.
const std::vector<std::string> kInterpolations = {"step", "linear", "cubic"};
const std::vector<std::string> kBackdrops = {"page", "colour", "picture"};

template <class Items, class Text>
std::string list_of(const Items& items, const Text& text, const char* separator = ",") {
  std::string list;
  for (const auto& item : items) list.append(list.empty() ? "" : separator).append(text(item));
  return "[" + list + "]";
}

std::string points_text(std::span<const Vec2> points) {
  return list_of(points, [](const Vec2& point) { return fmt::format("{},{}", point.x(), point.y()); });
}

std::string picture_text(std::string_view bytes) {
  if (bytes.empty()) return "null";
  return fmt::format("\"data:image/{};base64,{}\"", bytes.starts_with("\x89PNG") ? "png" : "jpeg",
                     gambol::detail::gltf::encode_base64(bytes));
}

std::string cut_text(const CutHints& hints) {
  const auto& box = hints.box;
  const auto stroke_text = [](const CutStroke& stroke) {
    return fmt::format(R"({{"inside": {}, "radius": {}, "points": {}}})", stroke.inside, stroke.radius,
                       points_text(stroke.points));
  };
  return fmt::format(R"({{"box": {}, "strokes": {}}})",
                     box ? fmt::format("[{}, {}, {}, {}]", box->x, box->y, box->width, box->height) : "null",
                     list_of(hints.strokes, stroke_text, ",\n  "));
}

std::string rig_text(const Rig& rig) {
  return fmt::format(
      "{{\n  \"handles\": {},\n  \"vertices\": {},\n  \"triangles\": {},\n  \"pivots\": {},\n  \"slots\": {},\n  "
      "\"weights\": {}}}",
      trimmed(handles_json(rig.handles)), points_text(rig.mesh.vertices),
      list_of(rig.mesh.triangles, [](const auto& corners) { return fmt::format("{}", fmt::join(corners, ",")); }),
      points_text(rig.pivots), list_of(rig.influences, [](const Influence& each) { return fmt::to_string(each.slot); }),
      list_of(rig.influences, [](const Influence& each) { return fmt::to_string(each.weight); }));
}

std::string gesture_text(const Gesture& gesture) {
  Curve<Vec2> path = gesture.path;
  if (path.function()) {
    std::vector<Vec2> values(static_cast<std::size_t>(std::ceil((path.end() - path.start()) * 60)) + 1);
    for (std::size_t key = 0; key < values.size(); ++key) values[key] = path.at(path.start() + key / 60.0);
    path = Curve<Vec2>::sampled(path.start(), 60, std::move(values));
  }
  std::vector<double> times(path.size());
  for (std::size_t key = 0; key < times.size(); ++key) times[key] = path.times()[key];
  std::string text = fmt::format(R"({{"handle": {}, "interpolation": "{}", "times": [{}], "points": {})",
                                 gesture.handle == kPlace ? "\"place\"" : fmt::to_string(gesture.handle),
                                 kInterpolations[static_cast<int>(path.interpolation())], fmt::join(times, ","),
                                 points_text(path.values()));
  if (path.interpolation() == Interpolation::Cubic)
    text += fmt::format(R"(, "in_slopes": {}, "out_slopes": {})", points_text(path.in_slopes()),
                        points_text(path.out_slopes()));
  return text + "}";
}

std::string take_text(const Take& take) {
  const auto layer_text = [](const Layer& layer) {
    return fmt::format("{{\"name\": {}, \"muted\": {}, \"gestures\":\n   {}}}", json_quoted(layer.name), layer.muted,
                       list_of(layer.gestures, gesture_text, ",\n    "));
  };
  return fmt::format("{{\"name\": {}, \"layers\":\n  {}}}", json_quoted(take.name),
                     list_of(take.layers, layer_text, ",\n   "));
}

/// Gives the errors of `read` the place of `value`.
template <class Read>
auto at_place_of(const JsonValue& value, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw error.within(value.where());
  }
}

float read_float(const JsonValue& value) {
  if (std::abs(value.number()) > kLargestStored) value.fail("the number is too large", kMakeAgain);
  return static_cast<float>(value.number());
}

int read_whole(const JsonValue& value) {
  if (read_float(value) != std::floor(value.number())) value.fail("it is not a whole number", kMakeAgain);
  return static_cast<int>(value.number());
}

/// Nothing for a missing list.
template <class Read>
auto read_list(const std::optional<JsonValue>& list, const Read& read) {
  std::vector<decltype(read(*list))> values;
  if (list) std::ranges::transform(list->items(), std::back_inserter(values), read);
  return values;
}

std::vector<int> read_wholes(const JsonValue& list, std::size_t count) {
  std::vector<int> values = read_list(list, read_whole);
  if (values.size() != count) list.fail(fmt::format("it has {} numbers", values.size()), fmt::format("give {}", count));
  return values;
}

std::vector<Vec2> read_points(const JsonValue& list) {
  const std::vector<float> numbers = read_list(list, read_float);
  if (numbers.size() % 2 != 0) list.fail("it has an odd count of numbers", "give x and y for each point");
  std::vector<Vec2> points(numbers.size() / 2);
  for (std::size_t point = 0; point < points.size(); ++point)
    points[point] = {numbers[2 * point], numbers[2 * point + 1]};
  return points;
}

int read_choice(const JsonValue& value, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, value.text());
  if (found == choices.end()) value.fail(json_quoted(value.text()) + " is unknown", "choose from " + listed(choices));
  return static_cast<int>(found - choices.begin());
}

std::string read_picture(const std::optional<JsonValue>& value) {
  if (!value) return {};
  const auto bytes = at_place_of(*value, [&] { return gambol::detail::gltf::decode_data_uri(value->text()); });
  if (!bytes) value->fail("the picture is not a data: URI", "a puppet holds its pictures, and names no other files");
  return *bytes;
}

CutHints read_cut(const JsonValue& cut) {
  cut.allow_keys({"box", "strokes"});
  CutHints hints;
  if (const auto box = cut.find("box")) {
    const std::vector<int> numbers = read_wholes(*box, 4);
    hints.box = {numbers[0], numbers[1], numbers[2], numbers[3]};
  }
  hints.strokes = read_list(cut.find("strokes"), [](const JsonValue& stroke) {
    stroke.allow_keys({"inside", "radius", "points"});
    return CutStroke{stroke["inside"].boolean(), read_float(stroke["radius"]), read_points(stroke["points"])};
  });
  return hints;
}

Cutout read_figure(const JsonValue& figure) {
  figure.allow_keys({"at", "picture"});
  const std::vector<int> at = read_wholes(figure["at"], 2);
  return {at_place_of(figure["picture"], [&] { return decode_picture(read_picture(figure["picture"])); }), at[0],
          at[1]};
}

Backdrop read_backdrop(const JsonValue& object) {
  object.allow_keys({"kind", "colour", "picture"});
  Backdrop backdrop{.kind = static_cast<Backdrop::Kind>(read_choice(object["kind"], kBackdrops)),
                    .picture = read_picture(object.find("picture"))};
  if (const auto colour = object.find("colour")) {
    const std::vector<int> channels = read_wholes(*colour, 4);
    if (std::ranges::min(channels) < 0 || std::ranges::max(channels) > 255)
      colour->fail("it is not a colour", "give each channel 0 to 255");
    const auto channel = [&](int index) { return static_cast<std::uint8_t>(channels[index]); };
    backdrop.colour = {channel(0), channel(1), channel(2), channel(3)};
  }
  return backdrop;
}

Rig read_rig(const JsonValue& object) {
  object.allow_keys({"handles", "vertices", "triangles", "pivots", "slots", "weights"});
  // Not in one brace list: GCC 12 frees a nested member twice if a later one throws.
  Rig rig;
  rig.handles = read_handles(object["handles"]);
  rig.mesh.vertices = read_points(object["vertices"]);
  rig.pivots = read_points(object["pivots"]);
  const std::vector<int> corners = read_list(object["triangles"], read_whole);
  if (corners.size() % 3 != 0) object["triangles"].fail("its count of numbers is no multiple of 3", kMakeAgain);
  for (std::size_t at = 0; at < corners.size(); at += 3)
    rig.mesh.triangles.push_back({corners[at], corners[at + 1], corners[at + 2]});
  const std::vector<float> weights = read_list(object["weights"], read_float);
  const std::vector<int> slots = read_wholes(object["slots"], weights.size());
  for (std::size_t at = 0; at < slots.size(); ++at) rig.influences.push_back({slots[at], weights[at]});
  at_place_of(object, [&] { validate(rig); });
  return rig;
}

Gesture read_gesture(const JsonValue& object, const Handles& handles) {
  object.allow_keys({"handle", "interpolation", "times", "points", "in_slopes", "out_slopes"});
  const JsonValue handle = object["handle"];
  Gesture gesture;
  if (!handle.is_text() || handle.text() != "place") {
    const bool named = handle.is_text() && (handles.find(handle.text()) >= 0 || !parse_number(handle.text()));
    gesture.handle = named ? handles.find(handle.text()) : read_whole(handle);
    if (gesture.handle < 0 || gesture.handle >= std::ssize(handles.points))
      handle.fail("the rig has no such handle", "give a handle's name or index, or \"place\"");
  }
  const auto given = object.find("interpolation");
  const auto interpolation =
      given ? static_cast<Interpolation>(read_choice(*given, kInterpolations)) : Interpolation::Linear;
  gesture.path = at_place_of(object, [&] {
    const KeyTimes times(read_list(object["times"], [](const JsonValue& time) { return time.number(); }));
    if (interpolation != Interpolation::Cubic || !object.find("in_slopes"))
      return Curve<Vec2>(times, read_points(object["points"]), interpolation);
    return Curve<Vec2>(times, read_points(object["points"]), read_points(object["in_slopes"]),
                       read_points(object["out_slopes"]));
  });
  return gesture;
}

Take read_take(const JsonValue& object, const Handles& handles) {
  object.allow_keys({"name", "layers"});
  Take take{object["name"].text(), read_list(object["layers"], [&](const JsonValue& layer) {
              layer.allow_keys({"name", "muted", "gestures"});
              const auto name = layer.find("name"), muted = layer.find("muted");
              return Layer{name ? name->text() : "", muted && muted->boolean(),
                           read_list(layer["gestures"],
                                     [&](const JsonValue& gesture) { return read_gesture(gesture, handles); })};
            })};
  at_place_of(object, [&] { validate(take, static_cast<int>(handles.points.size())); });
  return take;
}

}  // namespace

std::string puppet_json(const Puppet& puppet) { return puppet_json(puppet, encode_png(puppet.cutout.figure)); }

std::string puppet_json(const Puppet& puppet, std::string_view figure_png) {
  validate(puppet);
  const auto& [kind, colour, picture] = puppet.backdrop;
  std::string text = fmt::format("{{\"gambol\": {}, \"kind\": \"puppet\"", kVersion);
  const auto add = [&](const char* key, const std::string& value) {
    text.append(",\n \"").append(key).append("\": ").append(value);
  };
  add("size", fmt::format("[{}, {}]", puppet.width, puppet.height));
  add("cut", cut_text(puppet.hints));
  add("rig", puppet.rig ? rig_text(*puppet.rig) : "null");
  add("takes", list_of(puppet.takes, take_text, ",\n  "));
  add("backdrop",
      fmt::format(R"({{"kind": "{}", "colour": [{}, {}, {}, {}], "picture": {}}})", kBackdrops[static_cast<int>(kind)],
                  colour.r, colour.g, colour.b, colour.a, picture_text(picture)));
  add("figure", fmt::format(R"({{"at": [{}, {}], "picture": {}}})", puppet.cutout.left, puppet.cutout.top,
                            picture_text(figure_png)));
  add("page", picture_text(puppet.page));
  add("photo", picture_text(puppet.photo));
  return text + "}\n";
}

Puppet parse_puppet(std::string bytes, const std::filesystem::path& file) {
  const JsonValue root = JsonValue::parse(std::move(bytes), file);
  if (const auto kind = root.find("kind"); !kind || !kind->is_text() || kind->text() != "puppet")
    root.fail("this is not a puppet", "make one with `gambol puppet new`");
  root.require_version(kVersion);
  root.allow_keys({"gambol", "kind", "size", "cut", "rig", "takes", "backdrop", "figure", "page", "photo"});
  const std::vector<int> size = read_wholes(root["size"], 2);
  Puppet puppet{.photo = read_picture(root.find("photo")),
                .width = size[0],
                .height = size[1],
                .cutout = read_figure(root["figure"]),
                .page = read_picture(root.find("page"))};
  if (const auto cut = root.find("cut")) puppet.hints = read_cut(*cut);
  if (const auto backdrop = root.find("backdrop")) puppet.backdrop = read_backdrop(*backdrop);
  if (const auto rig = root.find("rig")) puppet.rig = read_rig(*rig);
  const Handles handles = puppet.rig ? puppet.rig->handles : Handles();
  puppet.takes = read_list(root.find("takes"), [&](const JsonValue& take) { return read_take(take, handles); });
  at_place_of(root, [&] { validate(puppet); });
  return puppet;
}

void save_puppet(const Puppet& puppet, const std::filesystem::path& file) { write_file(file, puppet_json(puppet)); }

Puppet load_puppet(const std::filesystem::path& file) { return parse_puppet(read_file(file), file); }

}  // namespace gambol::puppet

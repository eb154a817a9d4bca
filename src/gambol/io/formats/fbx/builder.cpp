#include "gambol/io/formats/fbx/builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gambol::detail::fbx {
namespace {

using namespace std::string_view_literals;

constexpr int kVersion = 7400;  // The newest that Blender, Unity, Unreal and Autodesk's programs since 2014 all read.
constexpr std::int64_t kDocumentId = 1000000;

// Autodesk's reader checks these three against each other by an unpublished rule. Open writers all use this one
// known set, which also makes the output the same from run to run.
constexpr std::string_view kCreationTime = "1970-01-01 10:00:00:000";
constexpr std::string_view kFileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
constexpr std::string_view kChecksum = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
constexpr std::string_view kEndMark = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";

void add_header(Node& root) {
  Node& header = root.add("FBXHeaderExtension");
  header.add("FBXHeaderVersion", 1003);
  header.add("FBXVersion", kVersion);
  header.add("EncryptionType", 0);
  Node& stamp = header.add("CreationTimeStamp");
  for (const auto& [field, value] : {std::pair("Version", 1000),
                                     {"Year", 1970},
                                     {"Month", 1},
                                     {"Day", 1},
                                     {"Hour", 10},
                                     {"Minute", 0},
                                     {"Second", 0},
                                     {"Millisecond", 0}})
    stamp.add(field, value);
  header.add("Creator", "Gambol");
  root.add("FileId", Value::of_type('R', 0, std::string(kFileId)));
  root.add("CreationTime", kCreationTime);
  root.add("Creator", "Gambol");
}

std::string footer() {
  std::string bytes(kChecksum);
  bytes += {static_cast<char>(kVersion & 0xff), static_cast<char>(kVersion >> 8)};
  return bytes.append(122, '\0').append(kEndMark);
}

int time_mode(double fps) {
  // 0 means "unset", and 7 and 8 drop frames from the time code. Old readers lack the modes after Custom, 14.
  for (const int mode : {1, 2, 3, 4, 5, 6, 9, 10, 11, 12, 13})
    if (std::abs(fps / kFrameRates[mode] - 1) < 1e-4) return mode;
  return 14;
}

}  // namespace

Node& add_property(Node& owner, std::string_view name, PropertyType type) {
  const auto found = std::ranges::find(owner.children, "Properties70", &Node::name);
  Node& list = found == owner.children.end() ? owner.add("Properties70") : *found;
  return list.add("P", name, type.type, type.label, type.flags);
}

void set_property(Node& owner, std::string_view name, PropertyType type, Value value) {
  add_property(owner, name, type).values.push_back(std::move(value));
}

void set_triple(Node& owner, std::string_view name, PropertyType type, const Triple& value) {
  Node& entry = add_property(owner, name, type);
  entry.values.insert(entry.values.end(), value.begin(), value.end());
}

std::int64_t to_ticks(double seconds) {
  if (!(std::abs(seconds) < 1e8))
    throw Error(fmt::format("a key at {:g} s is beyond the times that FBX can hold", seconds), "trim the clip");
  return std::llround(seconds * kTicksPerSecond);
}

NewObject Builder::add(std::string_view kind, std::string_view name, std::string_view subkind,
                       std::string_view family) {
  const std::int64_t id = kDocumentId + 1 + first_id_ + std::ssize(objects_);
  const std::string full_name = clean_text(name).append("\0\1"sv).append(family.empty() ? kind : family);
  objects_.push_back({.name = std::string(kind), .values = {id, full_name, subkind}, .braced = true});
  return {id, objects_.back()};
}

void Builder::connect(std::int64_t source, std::int64_t destination, std::string_view property) {
  if (property.empty())
    connections_.add("C", "OO", source, destination);
  else
    connections_.add("C", "OP", source, destination, property);
}

std::int64_t Builder::add_take(const std::string& name, double start, double end) {
  const TakeEntry& take = takes_.emplace_back(TakeEntry{name, to_ticks(start), to_ticks(end)});
  const NewObject stack = add("AnimationStack", name, "", "AnimStack");
  for (const std::string span : {"Local", "Reference"}) {
    set_property(stack.node, span + "Start", kTime, take.start);
    set_property(stack.node, span + "Stop", kTime, take.end);
  }
  // Blender leaves the layer out of an action's name if it has the stack's.
  const NewObject layer = add("AnimationLayer", name, "", "AnimLayer");
  connect(layer.id, stack.id);
  return layer.id;
}

void Builder::add_settings(Node& root, const Settings& settings) const {
  Node& node = root.add("GlobalSettings");
  node.add("Version", 1000);
  const auto set_axis = [&](const std::string& name, int axis, int sign) {
    set_property(node, name, kInteger, axis);
    set_property(node, name + "Sign", kInteger, sign);
  };
  const bool z_up = settings.up == UpAxis::Z;
  set_axis("UpAxis", z_up ? 2 : 1, 1);
  set_axis("FrontAxis", z_up ? 1 : 2, z_up ? -1 : 1);
  set_axis("CoordAxis", 0, 1);
  set_axis("OriginalUpAxis", z_up ? 2 : 1, 1);
  set_property(node, "UnitScaleFactor", kDouble, settings.unit * 100);
  set_property(node, "OriginalUnitScaleFactor", kDouble, settings.unit * 100);
  set_property(node, "TimeMode", kEnum, time_mode(settings.fps));
  set_property(node, "TimeSpanStart", kTime, takes_.empty() ? 0 : takes_[0].start);
  set_property(node, "TimeSpanStop", kTime, takes_.empty() ? to_ticks(1) : takes_[0].end);
  set_property(node, "CustomFrameRate", kDouble, settings.fps);
}

Node definitions_of(std::map<std::string, int> counts) {
  counts["GlobalSettings"] = 1;
  int total = 0;
  for (const auto& [kind, count] : counts) total += count;
  Node definitions{.name = "Definitions"};
  definitions.add("Version", 100);
  definitions.add("Count", total);
  for (const auto& [kind, count] : counts) definitions.add("ObjectType", kind).add("Count", count);
  return definitions;
}

std::array<std::vector<Node>, 2> Builder::finish_part() && {
  return {std::vector(std::make_move_iterator(objects_.begin()), std::make_move_iterator(objects_.end())),
          std::move(connections_.children)};
}

Tree Builder::finish(const Settings& settings) && {
  Tree tree{.version = kVersion, .footer = footer()};
  Node& root = tree.root;
  add_header(root);
  add_settings(root, settings);
  const std::string current = takes_.empty() ? "" : takes_[0].name;
  Node& documents = root.add("Documents");
  documents.add("Count", 1);
  Node& document = documents.add("Document", kDocumentId, "Scene", "Scene");
  set_property(document, "ActiveAnimStackName", kText, current);
  document.add("RootNode", std::int64_t{0});
  root.add("References").braced = true;
  std::map<std::string, int> counts;
  for (const Node& object : objects_) ++counts[object.name];
  root.children.push_back(definitions_of(std::move(counts)));
  Node& objects = root.add("Objects");
  objects.braced = true;
  objects.children.assign(std::make_move_iterator(objects_.begin()), std::make_move_iterator(objects_.end()));
  root.children.push_back(std::move(connections_));
  Node& takes = root.add("Takes");
  takes.add("Current", current);
  for (const TakeEntry& take : takes_) {
    Node& entry = takes.add("Take", take.name);
    entry.add("FileName", take.name + ".tak");
    entry.add("LocalTime", take.start, take.end);
    entry.add("ReferenceTime", take.start, take.end);
  }
  return tree;
}

}  // namespace gambol::detail::fbx

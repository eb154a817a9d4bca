// Writes an outline over its own file's tree. Objects and connections that it already had keep their IDs and places.

#include <set>

#include "gambol/io/formats/fbx/outline.h"

namespace gambol::detail::fbx {
namespace {

const Node& node_of(const Field& field) { return *static_cast<const Node*>(field.source.get()); }

/// The first child of this name, which is added if there is none.
Node& child_of(Node& parent, const std::string& name) {
  const auto found = std::ranges::find(parent.children, name, &Node::name);
  return found != parent.children.end() ? *found : parent.add(name);
}

void set_count(Node& owner, const char* name, std::size_t count) {
  child_of(owner, name).values = {static_cast<int>(count)};
}

std::string connection_key(const Node& connection) {
  std::string key;
  for (const Value& value : connection.values)
    key += (value.is_text() ? value.bytes : std::to_string(value.to_integer())) + '\n';
  return key;
}

/// Nodes with the places that they had, or else the end.
using Placed = std::vector<std::pair<std::size_t, Node>>;

std::vector<Node> in_order(Placed placed) {
  std::ranges::stable_sort(placed, {}, &Placed::value_type::first);
  std::vector<Node> nodes;
  nodes.reserve(placed.size());
  for (auto& [place, node] : placed) nodes.push_back(std::move(node));
  return nodes;
}

class Writer {
 public:
  explicit Writer(const Outline& outline)
      : outline_(outline), home_(*static_cast<const Scene*>(outline.source.get())), ids_(outline.items.size()) {
    const Node& root = home_.tree().root;
    for (const Node& connection : root["Connections"].children)
      connection_places_.emplace(connection_key(connection), connection_places_.size());
    for (const Node& document : root["Documents"].children) used_.insert(document.integer());
    for (const Object& object : home_.objects()) used_.insert(object.id);
    for (std::size_t index = 1; index < outline.items.size(); ++index) {
      const Item& item = outline.items[index];
      if (item.exists()) ids_[index] = is_own(item) ? item.id : claim(item.id);
    }
  }

  std::string run() && {
    for (std::size_t index = 0; index < outline_.items.size(); ++index) {
      if (!outline_.items[index].exists()) continue;
      if (index > 0) add_object(object_node(outline_.items[index]), ids_[index]);
      connect_item(index);
    }
    for (const Lane& lane : outline_.lanes) add_lane(lane);
    keep_strays();
    return serialise(assemble());
  }

 private:
  [[nodiscard]] bool is_own(const Item& item) const {
    const Object* object = home_.find(item.id);
    return object != nullptr && object->node == item.content.source.get();
  }

  std::int64_t claim(std::int64_t wanted) {
    if (wanted > 0 && used_.insert(wanted).second) return wanted;
    while (!used_.insert(next_id_).second) ++next_id_;
    return next_id_;
  }

  [[nodiscard]] Node build(const Field& field) const {
    const Node& source = node_of(field);
    if (!field.branch) {
      Node node = source;
      if (field.tag == kPoseNode) child_of(node, "Node").values = {ids_[field.links[0]]};
      return node;
    }
    Node node{.name = source.name, .values = source.values, .braced = source.braced};
    add_children(node, field);
    return node;
  }

  void add_children(Node& node, const Field& field) const {
    for (const Field& part : field.parts) {
      if (part.tag == kGroup) add_children(node, part);
      if (part.tag == kChild || part.tag == kPoseNode) node.children.push_back(build(part));
    }
  }

  Node object_node(const Item& item) {
    Node node = build(item.content);
    for (const std::size_t value : {1, 2}) {
      const Node& source = node_of(*item.content.find(value == 1 ? "name" : "type"));
      if (value < std::min(node.values.size(), source.values.size())) node.values[value] = source.values[value];
    }
    if (node["NbPoseNodes"].exists())
      set_count(node, "NbPoseNodes", std::ranges::count(node.children, "PoseNode", &Node::name));
    if (const Field* entry = item.content.find("take"); entry != nullptr && entry->tag == kTake) {
      Node& take = takes_.emplace_back(node_of(*entry));
      const std::string& name = item.content.find("name")->text;
      if (const Object* old = home_.find(item.id); is_own(item) && old->name != name) new_names_[old->name] = name;
      if (clean_text(take.text()) != name) {
        take.values[0] = name;
        if (take["FileName"].exists()) child_of(take, "FileName").values = {name + ".tak"};
      }
    }
    return node;
  }

  void add_object(Node node, std::int64_t id) {
    if (node.integer() != id) node.values[0] = id;
    const Object* old = home_.find(id);
    objects_.emplace_back(old != nullptr ? old->node - home_.tree().root["Objects"].children.data() : SIZE_MAX,
                          std::move(node));
  }

  /// Connections whose order matters share out the places that they had among them.
  void connect(std::vector<Node> group) {
    std::vector<std::size_t> places;
    places.reserve(group.size());
    for (const Node& connection : group) {
      const auto old = connection_places_.find(connection_key(connection));
      places.push_back(old == connection_places_.end() ? SIZE_MAX : old->second);
    }
    std::ranges::sort(places);
    for (std::size_t index = 0; index < group.size(); ++index)
      connections_.emplace_back(places[index], std::move(group[index]));
  }

  static Node connection(std::int64_t source, std::int64_t destination, std::string_view property = {}) {
    Node node{.name = "C", .values = {property.empty() ? "OO" : "OP", source, destination}};
    if (!property.empty()) node.values.emplace_back(property);
    return node;
  }

  void connect_item(std::size_t item) {
    for (const Field& part : outline_.items[item].content.parts) {
      std::vector<Node> group;
      if (part.tag == kParent && part.source)
        group.push_back(connection(ids_[item], part.links.empty() ? 0 : ids_[part.links[0]]));
      if (part.tag == kMaterials)
        for (const int material : part.links) group.push_back(connection(ids_[material], ids_[item]));
      if (part.tag == kConnections)
        for (const Field& entry : part.parts) {
          Node& node = group.emplace_back(node_of(entry));
          node.values[1] = ids_[entry.links[0]];
          node.values[node.text()[0] == 'P' ? 3 : 2] = ids_[item];
        }
      connect(std::move(group));
    }
  }

  void add_lane(const Lane& lane) {
    const auto& source = *static_cast<const CurveNode*>(lane.source.get());
    const auto* old = source.scene.get() == &home_ ? &source : static_cast<const CurveNode*>(lane.replaces.get());
    if (old != nullptr && old->scene.get() != &home_) old = nullptr;
    const std::int64_t id = old != nullptr ? old->object->id : claim(source.object->id);
    Node node{.name = source.object->node->name, .values = source.object->node->values, .braced = true};
    add_children(node, lane.details);
    connect({connection(id, ids_[lane.via])});
    connect({connection(id, ids_[lane.target], lane.property)});
    for (std::size_t strand = 0; strand < source.curves.size(); ++strand) {
      const std::string& channel = source.curves[strand].channel;
      std::optional<Node> curve = curve_node(lane, strand, home_);
      if (!curve) {
        if (lane.patch)
          set_constant(node, channel, lane.patch->rest[static_cast<int>(strand)]);
        else if (const Node& constant = source.object->own_property(channel); constant.exists())
          set_constant(node, channel, constant.real(Object::kFirstValue));
        continue;
      }
      const Object* own = old != nullptr && strand < old->curves.size() ? old->curves[strand].object : nullptr;
      const std::int64_t curve_id = own != nullptr ? own->id : claim(curve->integer());
      add_object(std::move(*curve), curve_id);
      connect({connection(curve_id, id, channel)});
    }
    add_object(std::move(node), id);
  }

  static void set_constant(Node& node, const std::string& channel, double value) {
    Node& properties = child_of(node, "Properties70");
    for (Node& entry : properties.children)
      if (entry.text() == channel && entry.values.size() > Object::kFirstValue) {
        Value& stored = entry.values[Object::kFirstValue];
        const bool is_whole = !stored.is_real() && value == std::round(value);
        if (stored.to_real() != value) stored = is_whole ? Value(static_cast<int>(value)) : Value(value);
        return;
      }
    properties.add("P", channel, "Number", "", "A", value);
  }

  /// What the outline has no place for: entries that are no objects, and connections with a loose end.
  void keep_strays() {
    const Node& root = home_.tree().root;
    const std::vector<Node>& objects = root["Objects"].children;
    for (std::size_t place = 0; place < objects.size(); ++place)
      if (objects[place].values.empty() || !objects[place].values[0].is_number())
        objects_.emplace_back(place, objects[place]);
    for (const Node& stray : root["Connections"].children) {
      const std::string_view ends = stray.text();
      if (ends.size() != 2 || home_.find(stray.integer(1, -1)) == nullptr ||
          home_.find(stray.integer(ends[0] == 'P' ? 3 : 2, -1)) == nullptr)
        connect({stray});
    }
  }

  void count_objects(Node& definitions, const Node& objects) const {
    std::map<std::string, std::int64_t> gained;
    for (const Node& object : objects.children) ++gained[object.name];
    for (const Node& object : home_.tree().root["Objects"].children) --gained[object.name];
    for (const auto& [kind, more] : gained) {
      if (more == 0) continue;
      set_count(definitions, "Count", definitions["Count"].integer() + more);
      const auto is_kind = [&](const Node& type) { return type.name == "ObjectType" && type.text() == kind; };
      const auto found = std::ranges::find_if(definitions.children, is_kind);
      Node& type =
          found != definitions.children.end() ? *found : definitions.children.emplace_back(definition_of(kind));
      set_count(type, "Count", std::ranges::count(objects.children, kind, &Node::name));
    }
  }

  /// A kind of object that is new to the file brings the defaults that its own file had for it.
  [[nodiscard]] Node definition_of(const std::string& kind) const {
    for (const Item& item : outline_.items)
      if (item.exists() && item.content.document != nullptr)
        for (const Node& type :
             static_cast<const FbxDocument*>(item.content.document)->tree.root["Definitions"].children)
          if (type.name == "ObjectType" && type.text() == kind) return type;
    return {.name = "ObjectType", .values = {kind}};
  }

  void list_takes(Node& section) {
    const std::vector<Node> old = std::exchange(section.children, {});
    std::ranges::copy_if(old, std::back_inserter(section.children),
                         [](const Node& node) { return node.name != "Take"; });
    section.children.insert(section.children.end(), takes_.begin(), takes_.end());
    if (const auto renamed = new_names_.find(clean_text(section["Current"].text())); renamed != new_names_.end())
      child_of(section, "Current").values = {renamed->second};
  }

  Tree assemble() {
    const Tree& old = home_.tree();
    Tree tree{.version = old.version, .binary = old.binary, .footer = old.footer};
    std::vector<const Field*> sections;
    for (const Field& part : outline_.items[0].content.parts)
      if (part.tag == kChild) sections.push_back(&part);
    const auto take_section = [&](const std::string& name, Node& parent) {
      const auto found = std::ranges::find(sections, name, &Field::name);
      if (found == sections.end()) return;
      parent.children.push_back(build(**found));
      sections.erase(found);
    };
    for (const Node& section : old.root.children) {
      if (section.name == "Objects" || section.name == "Connections") {
        tree.root.children.push_back({.name = section.name, .values = section.values, .braced = true});
      } else if (!is_derived_section(section.name)) {
        take_section(section.name, tree.root);
      } else {
        Node& kept = tree.root.children.emplace_back(section);
        if (section.name != "FBXHeaderExtension") continue;
        kept.children.clear();
        for (const Node& child : section.children)
          child.name == "SceneInfo" ? take_section(child.name, kept) : kept.children.push_back(child);
        take_section("SceneInfo", kept);
      }
    }
    for (const Field* section : sections) tree.root.children.push_back(build(*section));
    child_of(tree.root, "Objects").children = in_order(std::move(objects_));
    child_of(tree.root, "Connections").children = in_order(std::move(connections_));
    if (tree.root["Takes"].exists() || !takes_.empty()) list_takes(child_of(tree.root, "Takes"));
    if (tree.root["Definitions"].exists()) count_objects(child_of(tree.root, "Definitions"), tree.root["Objects"]);
    return tree;
  }

  const Outline& outline_;
  const Scene& home_;
  std::vector<std::int64_t> ids_;  ///< By item.
  std::set<std::int64_t> used_;
  std::int64_t next_id_ = 2000000;
  std::unordered_map<std::string, std::size_t> connection_places_;
  Placed objects_;
  Placed connections_;
  std::vector<Node> takes_;
  std::map<std::string, std::string> new_names_;  ///< Of takes.
};

}  // namespace

Packed pack(const Outline& outline, const Destination&) { return {Writer(outline).run()}; }

}  // namespace gambol::detail::fbx

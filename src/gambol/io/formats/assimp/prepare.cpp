#include <fmt/core.h>

#include <set>

#include "gambol/core/text.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/io/formats/assimp/collada.h"

namespace gambol::detail::assimp {
namespace {

constexpr std::size_t kMostVertices = 1 << 24;  // A float holds every whole number up to this.

[[noreturn]] void fail(const Element& element, const std::string& cause) {
  const std::string id = element.attribute("id");
  throw Error({.place = fmt::format("<{}>{}", element.tag(), id.empty() ? "" : " " + quoted_word(id))}, cause,
              "export the file again");
}

std::size_t count_attribute(const Element& element, const std::string& name, int otherwise) {
  const std::string text = element.attribute(name);
  const auto count = text.empty() ? otherwise : parse_integer(trimmed(text));
  if (!count || *count < 0) fail(element, fmt::format("its {} is {}", name, quoted_word(text)));
  return *count;
}

/// assimp allocates by a count before it reads what is counted, and reads decimal commas only in some places.
void check_numbers(const Element& top) {
  const std::set<std::string_view> numeric = {"float_array",       "matrix", "translate", "rotate", "scale",
                                              "bind_shape_matrix", "color",  "float"};
  const std::vector<Element> elements = top.descendants();
  std::size_t letters = 0;
  for (const Element& element : elements) letters += element.text().size() + 1;
  for (const Element& element : elements) {
    if (const auto count = parse_number(element.attribute("count"));
        count && (*count < 0 || *count > static_cast<double>(letters)))
      fail(element, fmt::format("its count of {} cannot fit in the file", *count));
    const bool holds_indices = element.tag() == "p" || element.tag() == "v" || element.tag() == "vcount";
    if (holds_indices && element.text().find_first_not_of("0123456789+- \t\r\n") != std::string_view::npos)
      fail(element, "a list of indices holds something other than whole numbers");
    if (!numeric.contains(element.tag()) || element.text().find(',') == std::string_view::npos) continue;
    std::string text(element.text());
    std::ranges::replace(text, ',', '.');
    element.set_text(std::move(text));
  }
}

class Preparer {
 public:
  explicit Preparer(const XmlFile& file) : file_(file), top_(file.top()) {}

  Prepared prepare() {
    check_numbers(top_);
    for (const Element& geometry : top_.descendants("geometry")) number_vertices(geometry);
    for (const Element& controller : top_.descendants("controller"))
      if (controller.child("morph")) read_morph(controller.child("morph"));
    for (const Element& node : top_.descendants("node")) name_node(node);
    for (const Element& skin : top_.descendants("skin"))
      skin.set_attribute("source", beneath_morphs(skin.attribute("source")));
    for (const Element& instance : top_.descendants("instance_controller")) {
      instance.set_attribute("url", beneath_morphs(instance.attribute("url")));
      resolve_joints(instance);
    }
    for (const Element& instance : top_.descendants("instance_geometry")) part_from_other_bindings(instance);
    return std::move(prepared_);
  }

 private:
  void number_vertices(const Element& geometry) {
    const Element mesh = geometry.child("mesh"), input = input_of(mesh.child("vertices"), "POSITION");
    if (!input) return;
    const Table table = read_table(file_.find(input.attribute("source")));
    if (table.size() > kMostVertices || table.width < 3)
      fail(geometry, "it has too many vertices, or they are not in 3D");
    const std::size_t number = prepared_.geometries.size();
    numbers_.emplace(geometry.attribute("id"), number);
    Mesh& kept = prepared_.geometries.emplace_back().mesh;
    kept.name = name_of(geometry);
    std::string text;
    for (std::size_t vertex = 0; vertex < table.size(); ++vertex) {
      kept.positions.emplace_back(table.at(vertex, 0), table.at(vertex, 1), table.at(vertex, 2));
      text += fmt::format("{} {} 0 ", vertex, number);
    }
    const std::string id = fmt::format("gambol-numbers-{}", number);
    const Element source = mesh.prepend("source"), accessor = source.prepend("technique_common").prepend("accessor");
    const Element array = source.prepend("float_array");
    source.set_attribute("id", id);
    input.set_attribute("source", "#" + id);
    array.set_attribute("id", id + "-array");
    array.set_attribute("count", std::to_string(3 * table.size()));
    array.set_text(std::move(text));
    accessor.set_attribute("source", "#" + id + "-array");
    accessor.set_attribute("count", std::to_string(table.size()));
    accessor.set_attribute("stride", "3");
    for (const char* axis : {"Z", "Y", "X"}) {
      const Element parameter = accessor.prepend("param");
      parameter.set_attribute("name", axis);
      parameter.set_attribute("type", "float");
    }
  }

  Geometry& geometry_at(const Element& user, std::string_view url) {
    const auto found = numbers_.find(file_.find(url).attribute("id"));
    if (found == numbers_.end()) fail(user, fmt::format("the mesh {} is not there", quoted_word(url)));
    return prepared_.geometries[found->second];
  }

  void read_morph(const Element& morph) {
    Geometry& base = geometry_at(morph, morph.attribute("source"));
    if (!base.weight_ids.empty()) return;
    const Element source = source_of(file_, morph.child("targets"), "MORPH_WEIGHT");
    base.weight_ids = {source.attribute("id"), source.child("float_array").attribute("id")};
    const Table weights = read_table(source);
    for (const std::string_view id : words_in(names_in(source_of(file_, morph.child("targets"), "MORPH_TARGET")))) {
      const Mesh& shape = geometry_at(morph, id).mesh;
      if (shape.positions.size() != base.mesh.positions.size())
        fail(file_.find(id), fmt::format("this morph target has {} vertices and its mesh {}", shape.positions.size(),
                                         base.mesh.positions.size()));
      const std::size_t index = base.mesh.morph_targets.size();
      MorphTarget target{
          .name = shape.name, .offsets = shape.positions, .weight = index < weights.size() ? weights.at(index) : 0};
      if (morph.attribute("method") != "RELATIVE")
        target.offsets = Arithmetic<std::vector<Vec3>>::subtract(shape.positions, base.mesh.positions);
      base.mesh.morph_targets.push_back(std::move(target));
    }
  }

  [[nodiscard]] std::string beneath_morphs(const std::string& url) const {
    const Element morph = file_.find(url).child("morph");
    return morph ? morph.attribute("source") : url;
  }

  /// assimp finds nodes by name or id, whichever comes first, so both are made one word that no other node has.
  void name_node(const Element& element) {
    const Node node{name_of(element), element.attribute("id"), element};
    std::string id = node.id;
    while (id.empty() || id.size() > 500 || prepared_.nodes.contains(id))
      id = fmt::format("gambol-node-{}", ++renamed_);
    prepared_.nodes.emplace(id, node);
    element.set_attribute("id", id);
    element.set_attribute("name", id);
  }

  /// A skin names its joints within its own skeleton, but assimp looks through the whole scene.
  void resolve_joints(const Element& instance) {
    const Element skin = file_.find(instance.attribute("url")).child("skin");
    if (!skin || !resolved_.insert(instance.attribute("url")).second) return;
    std::map<std::string, std::string, std::less<>> ids;
    for (const Element& skeleton : instance.children("skeleton")) {
      const Element root = file_.find(skeleton.text());
      ids.emplace(root.attribute("sid"), root.attribute("id"));
      for (const Element& node : root.descendants("node")) ids.emplace(node.attribute("sid"), node.attribute("id"));
    }
    for (const auto& [id, node] : prepared_.nodes) ids.emplace(id, id);
    for (const auto& [id, node] : prepared_.nodes) ids.emplace(node.element.attribute("sid"), id);
    for (const auto& [id, node] : prepared_.nodes) ids.emplace(node.name, id);
    const Element names = names_in(source_of(file_, skin.child("joints"), "JOINT"));
    if (names.tag() != "Name_array") return;
    std::string text;
    for (const std::string_view name : words_in(names)) {
      const auto found = ids.find(name);
      text.append(found == ids.end() ? name : found->second).append(" ");
    }
    names.set_text(std::move(text));
  }

  /// assimp takes the wrong faces for a mesh that is used again with only some of its materials changed.
  void part_from_other_bindings(const Element& instance) {
    const std::string url = instance.attribute("url");
    std::string binding;
    for (const Element& material : instance.descendants("instance_material")) binding += material.attribute("target");
    auto& copies = copies_[url];
    const auto [copy, is_new] = copies.emplace(binding, url.substr(url.starts_with('#') ? 1 : 0));
    if (const Element original = file_.find(url); is_new && copies.size() > 1 && original.tag() == "geometry") {
      copy->second = fmt::format("gambol-copy-{}", ++renamed_);
      top_.child("COLLADA")
          .child("library_geometries")
          .prepend("geometry", &original)
          .set_attribute("id", copy->second);
    }
    if (url.starts_with('#')) instance.set_attribute("url", "#" + copy->second);
  }

  const XmlFile& file_;
  Element top_;
  Prepared prepared_;
  std::map<std::string, std::size_t> numbers_;  ///< Of geometries, by id.
  std::set<std::string> resolved_;
  std::map<std::string, std::map<std::string, std::string>> copies_;  ///< Ids, by geometry and then materials.
  int renamed_ = 0;
};

}  // namespace

std::vector<std::string_view> words_in(const Element& element) {
  const std::filesystem::path no_file;
  std::vector<std::string_view> words;
  for (Words text(element.text(), no_file, 0); !text.at_line_end();) words.push_back(text.word());
  return words;
}

std::vector<float> numbers_in(const Element& element) {
  std::vector<float> numbers;
  for (const std::string_view word : words_in(element)) {
    const auto number = parse_number(word);
    if (!number || std::abs(*number) > std::numeric_limits<float>::max())
      fail(element, quoted_word(word) + " is not a finite number");
    numbers.push_back(static_cast<float>(*number));
  }
  return numbers;
}

Table read_table(const Element& source) {
  const Element accessor = source.child("technique_common").child("accessor");
  Table table{numbers_in(source.child("float_array")),
              std::max<std::size_t>(count_attribute(accessor, "stride", 1), 1)};
  const std::size_t offset = std::min(count_attribute(accessor, "offset", 0), table.values.size());
  table.values.erase(table.values.begin(), table.values.begin() + static_cast<std::ptrdiff_t>(offset));
  const std::size_t count = count_attribute(accessor, "count", static_cast<int>(table.size()));
  if (count > table.size()) fail(source, fmt::format("it should have {} entries and has {}", count, table.size()));
  table.values.resize(count * table.width);
  return table;
}

Element input_of(const Element& holder, std::string_view semantic) {
  for (const Element& input : holder.children("input"))
    if (input.attribute("semantic") == semantic) return input;
  return {};
}

Element source_of(const XmlFile& file, const Element& holder, std::string_view semantic) {
  return file.find(input_of(holder, semantic).attribute("source"));
}

Element names_in(const Element& source) {
  return source.child("Name_array") ? source.child("Name_array") : source.child("IDREF_array");
}

std::string name_of(const Element& element) {
  const std::string name = element.attribute("name");
  return name.empty() ? element.attribute("id") : name;
}

Prepared prepare(const XmlFile& file) { return Preparer(file).prepare(); }

}  // namespace gambol::detail::assimp

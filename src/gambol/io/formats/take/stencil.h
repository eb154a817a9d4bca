#pragma once

#include <fmt/core.h>

#include <map>

#include "gambol/io/formats/gltf/document.h"

namespace gambol::detail::take {

using gltf::Json;

inline std::string dumped(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }
/// Without its braces, brackets or quotes.
inline std::string inside(const Json& json) {
  const std::string text = dumped(json);
  return text.substr(1, text.size() - 2);
}

/// Nodes and skins that can be printed again under any name, from any index.
class Stencil {
 public:
  /// All that hangs from `tops`. Each name is put after the copy's own.
  Stencil(const Json& root, const std::vector<int>& tops) {
    const Json& nodes = gltf::list(root, "nodes");
    for (std::vector<int> waiting = tops; !waiting.empty();) {
      const int node = waiting.back();
      waiting.pop_back();
      places_[node] = 0;
      for (const Json& child : gltf::list(nodes[node], "children")) waiting.push_back(child.get<int>());
    }
    for (int next = 0; auto& [node, place] : places_) place = next++;
    std::map<int, int> skins;
    for (int index = 0; const Json& skin : gltf::list(root, "skins")) {
      if (places_.contains(skin["joints"][0].get<int>())) {
        skins[index] = static_cast<int>(skins_.size());
        skins_.push_back(entry(skin, "joints"));
      }
      ++index;
    }
    for (const auto& [node, place] : places_) {
      nodes_.push_back(entry(nodes[node], "children"));
      if (nodes[node].contains("skin")) nodes_.back().skin = skins.at(nodes[node]["skin"].get<int>());
    }
  }

  [[nodiscard]] std::size_t nodes() const { return nodes_.size(); }
  [[nodiscard]] std::size_t skins() const { return skins_.size(); }
  [[nodiscard]] std::size_t place_of(int node) const { return places_.at(node); }

  /// Each entry is printed after a comma. `more` are further members of the first node.
  void print_nodes(std::string& out, const std::string& name, std::string_view more, std::size_t first_node,
                   std::size_t first_skin) const {
    for (const Entry& node : nodes_) {
      print(out, node, name, "children", first_node);
      if (node.skin >= 0) fmt::format_to(std::back_inserter(out), R"(,"skin":{})", first_skin + node.skin);
      out.append(&node == nodes_.data() ? more : "").append("}");
    }
  }

  void print_skins(std::string& out, const std::string& name, std::size_t first_node) const {
    for (const Entry& skin : skins_) {
      print(out, skin, name, "joints", first_node);
      out += '}';
    }
  }

 private:
  struct Entry {
    std::string name;  ///< Escaped, like the other members.
    std::string others;
    std::vector<int> nodes;
    int skin = -1;
  };

  [[nodiscard]] Entry entry(Json json, const char* list) const {
    Entry made{inside(gltf::text(json, "name"))};
    for (const Json& node : gltf::list(json, list)) made.nodes.push_back(places_.at(node.get<int>()));
    for (const char* key : {"name", "skin", list}) json.erase(key);
    if (!json.empty()) made.others = "," + inside(json);
    return made;
  }

  static void print(std::string& out, const Entry& entry, const std::string& name, const char* list,
                    std::size_t first_node) {
    out.append(R"(,{"name":")").append(name).append(entry.name).append("\"").append(entry.others);
    for (std::size_t index = 0; index < entry.nodes.size(); ++index)
      fmt::format_to(std::back_inserter(out), "{}{}", index == 0 ? fmt::format(R"(,"{}":[)", list) : ",",
                     first_node + entry.nodes[index]);
    if (!entry.nodes.empty()) out += ']';
  }

  std::map<int, int> places_;
  std::vector<Entry> nodes_, skins_;
};

}  // namespace gambol::detail::take

#pragma once

// assimp reads a Collada file's polygons, skins, materials and hierarchy. What it loses or misreads is taken from the
// document first: the order of vertices, morph targets, and animation.

#include <map>

#include "gambol/io/detail/format.h"
#include "gambol/io/formats/assimp/xml.h"

namespace gambol::detail::assimp {

/// The numbers of a `<source>`, entry by entry.
struct Table {
  std::vector<float> values;
  std::size_t width = 1;

  [[nodiscard]] std::size_t size() const { return values.size() / width; }
  [[nodiscard]] float at(std::size_t entry, std::size_t column = 0) const { return values[entry * width + column]; }
};

[[nodiscard]] std::vector<std::string_view> words_in(const Element& element);
[[nodiscard]] std::vector<float> numbers_in(const Element& element);
[[nodiscard]] Table read_table(const Element& source);
/// The `<input>` of `holder` with this semantic.
[[nodiscard]] Element input_of(const Element& holder, std::string_view semantic);
/// What that input points to.
[[nodiscard]] Element source_of(const XmlFile& file, const Element& holder, std::string_view semantic);
/// The names that a `<source>` lists.
[[nodiscard]] Element names_in(const Element& source);
/// What a user would call an element: its name, or else its id.
[[nodiscard]] std::string name_of(const Element& element);

struct Geometry {
  Mesh mesh;                            ///< Its name, vertices and morph targets.
  std::vector<std::string> weight_ids;  ///< By which a channel may address its morph weights.
};

struct Node {
  std::string name;
  std::string id;  ///< The file's own, which channels use.
  Element element;
};

struct Prepared {
  /// In the document that assimp reads, a position is (its vertex's number, its geometry's number, 0).
  std::vector<Geometry> geometries;
  /// By their ids in that document, which are unique.
  std::map<std::string, Node> nodes;
};

/// Takes from `file` what assimp would lose, and changes it so that assimp reads the rest right.
[[nodiscard]] Prepared prepare(const XmlFile& file);

struct Targets {
  std::vector<const Node*> nodes;           ///< By joint; null where there is none.
  std::vector<const Geometry*> geometries;  ///< By mesh.
};

[[nodiscard]] std::vector<Clip> read_clips(const XmlFile& file, const Character& character, const Targets& targets,
                                           const ReadJob& job);

}  // namespace gambol::detail::assimp

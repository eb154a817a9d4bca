#pragma once

// What the fields and lanes of an FBX file's outline point back at.

#include "gambol/io/detail/outline.h"
#include "gambol/io/formats/fbx/document.h"
#include "gambol/io/formats/fbx/scene.h"

namespace gambol::detail::fbx {

/// A field's tag. Every field's source is the Node that it came from; a branch's children come from its parts.
enum Tag : int {
  kChild,
  kApart,        ///< The object's name or type, or what only a merge reads.
  kGroup,        ///< Children that make sense only together; they are its parts.
  kPoseNode,     ///< A child whose own child "Node" is the ID of the linked item.
  kConnection,   ///< From the linked item to this one. The source is the connection's node.
  kConnections,  ///< A branch of those.
  kMaterials,    ///< A model's materials. Its faces name them by their order, so they merge as one.
  kParent,       ///< With no source if the model is connected to nothing.
  kTake,         ///< A stack's entry in the section "Takes".
};

/// The source of a lane: an AnimationCurveNode with its curves.
struct CurveNode {
  struct Curve {
    std::string channel;             ///< "d|X".
    const Object* object = nullptr;  ///< Null if the number is constant.
    const Tree* tree = nullptr;
  };

  std::shared_ptr<Scene> scene;
  const Object* object = nullptr;
  std::vector<Curve> curves;
};

/// Whether a section of the file follows from its objects, or must match the checksum at its end.
[[nodiscard]] bool is_derived_section(std::string_view name);

/// A child of an object, as a field. The list of properties is a branch.
[[nodiscard]] Field child_field(const Node& node);

/// The lane for an object, if it is a curve node that drives one property from one layer with curves of its own.
/// `items` has the place of each object in `outline`.
[[nodiscard]] std::optional<Lane> lane_of(const Object& object, const std::shared_ptr<Scene>& scene,
                                          const std::unordered_map<const Object*, int>& items, const Outline& outline);

/// An AnimationCurve's node for one strand of a lane, in the encoding of `home`. Nothing if the strand has no keys.
[[nodiscard]] std::optional<Node> curve_node(const Lane& lane, std::size_t strand, const Scene& home);

[[nodiscard]] Packed pack(const Outline& outline, const Destination& destination);

}  // namespace gambol::detail::fbx

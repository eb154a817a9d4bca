#pragma once

// What the fields and lanes of a glTF file's outline point back at.

#include "gambol/io/detail/outline.h"
#include "gambol/io/formats/gltf/output.h"

namespace gambol::detail::gltf {

/// One of the file's lists whose entries are items.
struct Table {
  std::string_view kind;
  const char* pointer;
};

inline constexpr std::array<Table, 12> kTables = {{{"joint", "/nodes"},
                                                   {"clip", "/animations"},
                                                   {"mesh", "/meshes"},
                                                   {"skin", "/skins"},
                                                   {"material", "/materials"},
                                                   {"texture", "/textures"},
                                                   {"image", "/images"},
                                                   {"sampler", "/samplers"},
                                                   {"camera", "/cameras"},
                                                   {"scene", "/scenes"},
                                                   {"light", "/extensions/KHR_lights_punctual/lights"},
                                                   {"variant", "/extensions/KHR_materials_variants/variants"}}};

/// A field's tag. An ordinary field's source is its JSON, with a Mark wherever the file has an index.
enum Tag : int {
  kOrdinary,
  kApart,       ///< Whoever writes its item deals with it.
  kList,        ///< A branch that is an array.
  kInfluences,  ///< A primitive's JOINTS and WEIGHTS: {"attributes", "skin slots", "last slot"}; links by slot.
};

/// Stands for an index. JSON that was parsed never holds binary values, so these cannot be mistaken.
struct Mark {
  enum class Kind : std::uint8_t { Link, Accessor, View };

  Kind kind = Kind::Link;
  int index = 0;  ///< Among the field's links, or in its document.
  Use use = Use::Other;

  [[nodiscard]] Json json() const;
  [[nodiscard]] static Mark of(const Json& json);
};

/// The source of a lane.
struct Sampled {
  const GltfDocument* document = nullptr;
  const Json* sampler = nullptr;
  std::size_t width = 1;  ///< Numbers to a key.
  int morph_target = -1;  ///< Which of those numbers is the lane's, if only one is.
  std::string pointer;    ///< What follows the item in a KHR_animation_pointer, or all of it if it names none.
};

/// Turns JSON into fields.
class FieldMaker {
 public:
  explicit FieldMaker(const GltfDocument& document);

  [[nodiscard]] const GltfDocument& document() const { return document_; }
  [[nodiscard]] const Json& entries(std::string_view kind) const;
  /// The item for an index into a table, or -1.
  [[nodiscard]] int item(std::string_view kind, const Json& index) const;
  [[nodiscard]] int item_count() const { return firsts_.back(); }

  /// Where a value stands, which decides whether its numbers are indices.
  struct Place {
    std::string_view kind;   ///< Of the item.
    std::string_view outer;  ///< The key of the object that holds it.
    bool in_extras = false;
    bool in_unknown_extension = false;

    [[nodiscard]] Place inside(std::string_view key) const;
  };
  [[nodiscard]] Field field(const std::string& key, const Json& value, const Place& place);
  /// A branch with a field for each member but the `skipped`.
  [[nodiscard]] Field object(const std::string& key, const Json& value, const Place& place,
                             std::initializer_list<std::string_view> skipped = {});

  struct Data {
    std::shared_ptr<const std::vector<float>> numbers;
    std::uint64_t digest = 0;
  };
  const Data& data(const Json& accessor);

 private:
  void mark(std::string_view key, Json& value, const Place& place, Field& field);
  void describe(Json& value, Field& field, bool alone);

  const GltfDocument& document_;
  Accessors accessors_;
  std::array<const Json*, kTables.size()> tables_{};
  std::array<int, kTables.size() + 1> firsts_{};
  std::map<int, Data> data_;
  std::map<Json, Mark> unclaimed_;  ///< By index.
};

[[nodiscard]] inline const Json& source_of(const Field& field) { return *static_cast<const Json*>(field.source.get()); }

/// Adds a lane for each channel, or for each morph target that it drives. The items are there already.
void add_lanes(Outline& outline, FieldMaker& maker);

/// Turns fields back into JSON, with the indices and data of a new file.
class Packer {
 public:
  explicit Packer(const Outline& outline);

  [[nodiscard]] const Outline& outline() const { return outline_; }
  [[nodiscard]] Output& output() { return *output_; }
  /// Of an item in its table, or -1 if it is gone.
  [[nodiscard]] int index(int item) const { return indices_[item]; }
  [[nodiscard]] const std::vector<int>& items(std::string_view kind) { return by_kind_[kind]; }
  [[nodiscard]] Json json(const Field& field);
  /// Copies an accessor of any revision. Its bounds are stated if they were, or if `bounded`.
  int carry(const Document* document, int accessor, Use use, bool bounded = false);

 private:
  struct Offsets {
    int accessors = 0;
    int views = 0;
  };

  const Offsets& adopt(const Document* document);
  void fill(Json& value, const Field& field, bool bounded);

  const Outline& outline_;
  GltfDocument pool_;  ///< The accessors and views of all revisions, the outline's own first.
  std::optional<Output> output_;
  std::map<const Document*, Offsets> offsets_;
  std::vector<int> indices_;
  std::map<std::string_view, std::vector<int>> by_kind_;
};

/// The morph targets of a mesh, as items.
[[nodiscard]] std::vector<int> morph_targets_of(const Item& mesh);
/// Gives an animation its channels and samplers.
void pack_lanes(Packer& packer, std::span<const Lane* const> lanes, Json& animation);
[[nodiscard]] Packed pack(const Outline& outline, const Destination& destination);

}  // namespace gambol::detail::gltf

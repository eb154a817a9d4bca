#pragma once

#include "gambol/io/detail/format.h"
#include "gambol/io/formats/ase/entry.h"

namespace gambol::detail::ase {

/// How a file counts time, in ticks.
struct Timing {
  double ticks_per_second = 4800;
  long ticks_per_frame = 160;
  long last_tick = 0;
  /// 3ds Max's exporter samples at this interval and leaves out each sample that equals the last. 0 for others.
  long sample_interval = 0;
};

/// The interval at which a file's `*CONTROL_..._TRACK` blocks were sampled, or 0.
[[nodiscard]] long sample_interval(const std::vector<const Entry*>& animations);

struct TrackSettings {
  Timing timing;
  bool incremental = true;  ///< Each rotation key is the turn since the key before.
  bool mirrored = false;    ///< The node has a reflection, which the exporter drops from scale samples.
};

/// A `*TM_ANIMATION` block.
[[nodiscard]] Track read_track(const Entry& animation, const TrackSettings& settings, const Monitor& monitor);

/// Takes a mesh from the world, where the file has it, into its node's frame.
struct Placement {
  explicit Placement(const Affine& world);
  Affine to_local;
  bool mirrored = false;
};

/// A `*MESH` block. Its faces' materials are the file's `*MESH_MTLID`s. With no faces of its own it takes `like`'s.
[[nodiscard]] Mesh read_mesh(const Entry& block, const Placement& placement, const Entry* like = nullptr);

/// Turns the file's materials into the character's, as objects ask for them.
class Materials {
 public:
  Materials(const Entry& file, const ReadJob& job, Character& character);
  /// Replaces the `*MESH_MTLID`s in `mesh` with indices into the character's materials.
  void assign(const Entry& object, Mesh& mesh);

 private:
  int add(const Entry& entry);
  int add_map(const Entry& material, std::string_view key);

  const ReadJob& job_;
  Character& character_;
  std::vector<std::vector<int>> submaterials_;  ///< By `*MATERIAL`; one with none lists itself.
};

}  // namespace gambol::detail::ase

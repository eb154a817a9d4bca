#include "gambol/diff/revisions.h"

#include "gambol/diff/detail/counterpart.h"
#include "gambol/diff/detail/pair_named.h"
#include "gambol/rig/skinning.h"

namespace gambol {
namespace {

Pairing from_the_other_side(Pairing pairing) {
  std::swap(pairing.to_after, pairing.to_before);
  return pairing;
}

Pairing pair_morph_targets(const Mesh& before, const Mesh& after) {
  return detail::pair_names_or_places(detail::names_of_items(before.morph_targets),
                                      detail::names_of_items(after.morph_targets));
}

}  // namespace

struct RevisionOverlay::State {
  explicit State(const RevisionPair& pair)
      : revisions(pair),
        backwards(from_the_other_side(pair.comparison.joints)),
        counterpart(pair.after, pair.before, backwards),
        parts(part_changes(pair).parts),
        targets(pair.after.parts.size()) {
    for (std::size_t part = 0; part < targets.size(); ++part)
      if (const int partner = parts.to_before[part]; partner >= 0)
        targets[part] = pair_morph_targets(pair.before.meshes[pair.before.parts[partner].mesh],
                                           pair.after.meshes[pair.after.parts[part].mesh]);
  }

  const RevisionPair& revisions;
  Pairing backwards;
  detail::Counterpart counterpart;  ///< States the earlier revision in the later one's terms.
  Pairing parts;
  std::vector<Pairing> targets;  ///< By later part.
};

RevisionOverlay::RevisionOverlay(const RevisionPair& revisions) : state_(std::make_shared<State>(revisions)) {}

const Transform& RevisionOverlay::world() const { return state_->counterpart.world(); }

Pose RevisionOverlay::pose(const Clip& earlier, double time) const {
  const auto& [before, after, comparison] = state_->revisions;
  const detail::Counterpart& counterpart = state_->counterpart;
  const Pose source = sample_pose(before.skeleton, earlier, time);
  Pose pose = after.skeleton.rest_pose();
  for (int joint = 0; joint < after.skeleton.size(); ++joint) {
    const int partner = comparison.joints.to_before[joint];
    if (partner < 0) continue;
    pose[joint] = counterpart.convert(partner, source[partner]);
    if (!std::ranges::binary_search(comparison.reparented, joint)) continue;
    // Under another parent, only its place in the world means the same.
    const Transform wanted =
        world() * world_transform(before.skeleton, source, partner) * counterpart.axes(partner).inverse();
    const Transform local = world_transform(after.skeleton, pose, after.skeleton.parent(joint)).inverse() * wanted;
    if (local.translation.allFinite() && local.scale.allFinite()) pose[joint] = local;
  }
  return pose;
}

Weights RevisionOverlay::weights(int part, const Clip& earlier, double time) const {
  const auto& [before, after, comparison] = state_->revisions;
  Weights weights = morph_weights(after, after.parts.at(part), nullptr, 0);
  const int partner = state_->parts.to_before[part];
  if (partner < 0) return weights;
  const Weights source = morph_weights(before, before.parts[partner], &earlier, time);
  for (std::size_t target = 0; target < weights.size(); ++target)
    if (const int former = state_->targets[part].to_before[target]; former >= 0) weights[target] = source[former];
  return weights;
}

}  // namespace gambol

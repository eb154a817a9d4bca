#include "gambol/edit/mirror_clip.h"

#include "gambol/core/text.h"
#include "gambol/edit/detail/whole_clip.h"
#include "gambol/edit/mirror.h"
#include "gambol/rig/detail/mapped_curve.h"

namespace gambol {
namespace {

bool are_twins(std::string_view a, std::string_view b) {
  const JointName first = parse_joint_name(a), second = parse_joint_name(b);
  return first.side >= 0 && second.side == 1 - first.side && first.part == second.part && first.number == second.number;
}

/// Something with no legs, as a Figure: its first twins show which way is left, and its rest pose is symmetric.
Figure legless_figure(const Skeleton& skeleton) {
  Figure figure;
  figure.skeleton = skeleton;
  figure.size = INFINITY;
  std::array<int, 2> pair = {0, 0};
  for (int parent = skeleton.size() - 1; parent >= 0; --parent)
    for (const int left : skeleton.children(parent))
      if (parse_joint_name(skeleton[left].name).side == kLeft)
        for (const int right : skeleton.children(parent))
          if (are_twins(skeleton[left].name, skeleton[right].name)) pair = {left, right};
  figure.body.hips = std::max(skeleton.parent(pair[kLeft]), 0);
  for (const int side : {kLeft, kRight}) figure.body.legs[side] = {{pair[side], pair[side], pair[side]}};
  return figure;
}

std::string with_sides_swapped(const std::string& name) {
  const std::string lower = lower_case(name);
  const auto is_lower = [&](std::size_t at) { return at < name.size() && name[at] >= 'a' && name[at] <= 'z'; };
  std::string swapped;
  for (std::size_t at = 0; at < name.size();) {
    const bool left = lower.compare(at, 4, "left") == 0;
    const std::size_t length = left ? 4 : 5;
    const bool inside_word =
        (at > 0 && is_lower(at) && lower[at - 1] >= 'a' && lower[at - 1] <= 'z') || is_lower(at + length);
    if ((!left && lower.compare(at, 5, "right") != 0) || inside_word) {
      swapped += name[at++];
      continue;
    }
    swapped += is_lower(at)       ? (left ? "right" : "left")
               : is_lower(at + 1) ? (left ? "Right" : "Left")
               : left             ? "RIGHT"
                                  : "LEFT";
    at += length;
  }
  return swapped;
}

void swap_twin_weights(const Mesh& mesh, Curve<Weights>& curve) {
  if (curve.empty()) return;
  const std::vector<MorphTarget>& targets = mesh.morph_targets;
  std::vector<std::pair<std::size_t, std::size_t>> twins;
  for (std::size_t a = 0; a < targets.size(); ++a)
    for (std::size_t b = a + 1; b < targets.size(); ++b)
      if (are_twins(targets[a].name, targets[b].name)) twins.emplace_back(a, b);
  if (twins.empty()) return;
  const auto swapped = [twins](Weights weights) {
    for (const auto& [a, b] : twins)
      if (b < weights.size()) std::swap(weights[a], weights[b]);
    return weights;
  };
  curve = detail::mapped_curve(curve, swapped, swapped);
}

}  // namespace

Clip mirror_clip(const Character& character, const Clip& clip) {
  const Skeleton& skeleton = character.skeleton;
  if (skeleton.size() == 0) return clip;
  std::vector<Figure> figures;
  for (const Body& body : find_bodies(skeleton)) figures.emplace_back(skeleton, body);
  const bool legless = figures.empty();
  if (legless) figures.push_back(legless_figure(skeleton));

  const Frames frames = detail::every_frame(skeleton, clip);
  const auto is_still = [&](int joint) { return joint >= std::ssize(clip.tracks) || clip.tracks[joint].empty(); };
  Frames result = frames;
  std::vector<int> twins(skeleton.size());
  for (const Figure& figure : figures) {
    const Mirror mirror(figure, legless ? frames : detail::typical_motion(figure, character.clips));
    const Frames mirrored = mirror(frames);
    const int hips = figure.body.hips;
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      const bool carries = skeleton.is_below(hips, joint);
      if (&figure != figures.data() && !carries && !skeleton.is_below(joint, hips)) continue;
      twins[joint] = mirror.twin(joint);
      // What one hand alone holds stays in that hand, and what neither side moves needs no keys.
      bool held = false;
      for (int above = skeleton.parent(joint); above >= 0 && twins[joint] == joint; above = skeleton.parent(above))
        held = held || twins[above] != above;
      const bool idle = skeleton.children(joint).empty() && skeleton.parent(joint) >= 0 && is_still(joint) &&
                        is_still(twins[joint]) && skeleton.is_below(joint, hips);
      for (int frame = 0; frame < frames.size(); ++frame)
        result[frame][joint] = held || idle ? frames[frame][joint] : mirrored[frame][joint];
    }
  }

  Clip mirrored = detail::with_frames(skeleton, clip, result);
  std::vector<bool> swapped(skeleton.size());
  for (const Part& part : character.parts) {
    if (!swapped[part.joint]) swap_twin_weights(character.meshes[part.mesh], mirrored.tracks[part.joint].weights);
    swapped[part.joint] = true;
  }
  for (Label& label : mirrored.labels) label.name = with_sides_swapped(label.name);
  for (Contact& contact : mirrored.contacts) contact.joint = twins.at(contact.joint);
  return mirrored;
}

}  // namespace gambol

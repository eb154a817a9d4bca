#pragma once

// What the page needs to draw characters. Its types are in studio/src/api/scene.ts.

#include "gambol/rig/character.h"
#include "server/packet.h"

namespace gambol::server {

/// Appends the 12 numbers in which the page takes a matrix: its three axes, then its place.
void append_matrix(const Affine& matrix, std::vector<float>& numbers);

/// RigData: joints, triangles, skins, materials and pictures.
[[nodiscard]] Json rig_json(PacketWriter& packet, const Character& character);

/// MotionData: every joint's world matrix and every part's morph weights, on each frame of a clip.
/// A very long clip is sent at a lower rate, which `most_frames` can lower further.
[[nodiscard]] Json motion_json(PacketWriter& packet, const Character& character, const Clip& clip,
                               int most_frames = 1 << 30);

/// MotionData of `count` frames from `start`, whose local poses `pose_at` fills, on any thread.
[[nodiscard]] Json motion_json(PacketWriter& packet, const Skeleton& skeleton, double start, double fps, int count,
                               const std::function<void(double time, std::span<Transform> pose)>& pose_at);

/// ClipFacts: name, span, rate and labels.
[[nodiscard]] Json clip_json(const Clip& clip);

}  // namespace gambol::server

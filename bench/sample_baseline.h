#pragma once

// The player that anyone would write: arrays of Eigen values per frame, nlerp, and Affine3f products.
// The functions are flattened, so that none of their work falls to a copy of Eigen built without -march=native.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::bench {

struct PlainPose {
  explicit PlainPose(std::size_t joints) : rotations(joints), translations(joints) {}

  std::vector<Quat> rotations;
  std::vector<Vec3> translations;
};

struct PlainClip {
  int joints = 0;
  int frames = 0;
  float fps = 30;
  std::vector<Quat> rotations;  ///< Frame by frame.
  std::vector<Vec3> translations;
};

inline Quat nlerp(const Quat& from, const Quat& to, float fraction) {
  const float towards = from.dot(to) < 0 ? -fraction : fraction;
  return Quat(Vec4((from.coeffs() * (1 - fraction) + to.coeffs() * towards).normalized()));
}

void plain_sample(const PlainClip& clip, float time, PlainPose& pose);

struct PlainAgent {
  std::array<const PlainClip*, 2> clips;
  std::array<float, 2> times;
  float blend;
};

/// Two samples, a blend and model-space matrices for every agent.
void plain_crowd(std::span<const PlainAgent> agents, std::span<const int> parents, std::array<PlainPose, 2>& scratch,
                 std::span<Affine> matrices);

struct PlainVertex {
  Vec3 position;
  Vec3 normal;
  std::array<std::uint16_t, 4> slots;
  std::array<float, 4> weights;
};

struct PlainMesh {
  std::vector<PlainVertex> vertices;
  std::vector<int> joints;
  std::vector<Affine> inverse_binds;
  std::vector<Affine> palette;  ///< Scratch.
};

/// Writes a position and a normal for each vertex.
void plain_skin(PlainMesh& mesh, std::span<const Affine> world, std::span<std::array<Vec3, 2>> skinned);

}  // namespace gambol::bench

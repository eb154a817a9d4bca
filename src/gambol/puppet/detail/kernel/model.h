#pragma once

// What posing needs of a rig. Positions are about the figure's centre, in units of its size. A point is a complex
// number and a rotation a unit one, so that each step of the method is one complex matrix times a vector.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gambol::puppet::kernel {

template <class Real>
struct Planar {
  Real x = 0;
  Real y = 0;

  friend Planar operator+(Planar a, Planar b) { return {a.x + b.x, a.y + b.y}; }
  friend Planar operator-(Planar a, Planar b) { return {a.x - b.x, a.y - b.y}; }
  friend Planar operator*(Planar a, Real factor) { return {a.x * factor, a.y * factor}; }
  /// As complex numbers.
  friend Planar operator*(Planar a, Planar b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
  Planar& operator+=(Planar other) { return *this = *this + other; }
  Planar& operator-=(Planar other) { return *this = *this - other; }
  friend Real dot(Planar a, Planar b) { return a.x * b.x + a.y * b.y; }
};
using Point = Planar<float>;

inline float length(Point a) { return __builtin_sqrtf(dot(a, a)); }
inline Point limited(Point a, float most) { return dot(a, a) > most * most ? a * (most / length(a)) : a; }
inline Point unit(Point a) { return dot(a, a) > 1e-30f ? a * (1 / length(a)) : Point{1, 0}; }

/// Complex, stored for SIMD: for each block of rows, column by column, the real parts and then the imaginary ones.
struct Matrix {
  static constexpr int kBlock = 8;

  int rows = 0;  ///< A multiple of `kBlock`.
  int columns = 0;
  std::vector<float> values;

  Matrix() = default;
  /// Zeros, with the rows rounded up.
  Matrix(int least_rows, int column_count);
  void set(int row, int column, Point value);
  /// Reads `columns` points and writes `rows`.
  void multiply(const Point* input, Point* output) const;
};

struct HandleFacts {
  Point rest;
  float pinned = 0;  ///< 0 or 1.
  float floppy = 0;
  float leash = 0;  ///< How far it may trail.
};

struct BoneFacts {
  std::int32_t from = 0;
  std::int32_t to = 0;
  float length = 0;
  float stiffness = 0;  ///< Of the spring that stands for it in an iteration.
};

/// A pose is each cluster's rotation and then each handle's position.
struct Model {
  static constexpr int kMostOfAnything = 256;

  /// With every array at its size.
  Model(int handle_count, int bone_count, int pivot_count, int cluster_count);
  [[nodiscard]] static std::optional<Model> read(std::string_view bytes);
  [[nodiscard]] std::string bytes() const;

  int clusters = 0;
  Point centre;    ///< In pixels.
  float size = 1;  ///< In pixels.
  std::vector<HandleFacts> handles;
  std::vector<BoneFacts> bones;
  std::vector<Point> pivots;  ///< In pixels.
  /// S, where the handles' positions x minimise x'Sx / 2 - x'f.
  std::vector<float> stiffness;
  Matrix forces;      ///< From the rotations to f.
  Matrix turns;       ///< From a pose to a multiple of each cluster's best rotation.
  Matrix transforms;  ///< From a pose to each transform's images of the two axes and of its pivot.
};

}  // namespace gambol::puppet::kernel

#include "gambol/io/animator_values.h"

namespace gambol {
namespace {

using Numbers = ValueType::Numbers;
using Vertices = std::vector<Vec3>;

template <class Vector>
ValueType vector_type(const char* name) {
  return ValueType::of<Vector>(
      name, Vector::SizeAtCompileTime, [](const Vector& value) { return Numbers(value.begin(), value.end()); },
      [](const Numbers& numbers) { return Vector(numbers.data()); });
}

Numbers from_vertices(const Vertices& vertices) {
  Numbers numbers;
  for (const Vec3& vertex : vertices) numbers.insert(numbers.end(), vertex.begin(), vertex.end());
  return numbers;
}

Vertices to_vertices(const Numbers& numbers) {
  Vertices vertices;
  for (std::size_t first = 0; first + 3 <= numbers.size(); first += 3) vertices.emplace_back(&numbers[first]);
  return vertices;
}

ValueType as_list(ValueType type) {
  type.is_list = true;
  return type;
}

}  // namespace

KeyTimes ValueType::sample_times(double start, double end) {
  constexpr double kRate = 60, kMostKeys = 3600 * kRate;
  const double steps = std::ceil((end - start) * kRate);
  if (steps > kMostKeys)
    throw Error("a procedural curve of over an hour cannot be saved as samples", "shorten it, and let it repeat");
  return KeyTimes::even(start, steps / (end - start), static_cast<std::size_t>(steps) + 1);
}

const std::vector<ValueType>& standard_value_types() {
  const auto same = +[](const Numbers& numbers) { return numbers; };
  static const std::vector<ValueType> types{
      ValueType::of<float>(
          "number", 1, [](const float& value) { return Numbers{value}; },
          [](const Numbers& numbers) { return numbers[0]; }),
      vector_type<Vec2>("vector2"),
      vector_type<Vec3>("vector3"),
      vector_type<Vec4>("colour"),
      ValueType::of<Quat>(
          "rotation", 4, [](const Quat& value) { return Numbers(value.coeffs().begin(), value.coeffs().end()); },
          [](const Numbers& numbers) { return Quat(numbers.data()); }),
      as_list(ValueType::of<Weights>("numbers", 1, same, same)),
      as_list(ValueType::of<Vertices>("vertices", 3, from_vertices, to_vertices))};
  return types;
}

}  // namespace gambol

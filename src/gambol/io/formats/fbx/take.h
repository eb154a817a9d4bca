#pragma once

// An AnimationStack: layers of curves that drive the properties of objects.

#include <optional>

#include "gambol/io/formats/fbx/euler.h"
#include "gambol/io/formats/fbx/key_curve.h"

namespace gambol::detail::fbx {

/// One layer's part in a property.
struct LayerCurves {
  enum class Blend { Add, Replace, Mix };

  std::array<const KeyCurve*, 3> curves{};
  std::array<std::optional<double>, 3> constants;  ///< For the numbers that have no curve.
  Blend blend = Blend::Replace;
  bool composes_rotation = false;  ///< As rotations, and not angle by angle.
  bool multiplies_scale = false;
  double weight = 100;
  const KeyCurve* weight_curve = nullptr;
};

/// Up to three numbers of an object, as one take moves them.
struct Property {
  enum class Role { Plain, Rotation, Scale };

  Triple rest{};
  Role role = Role::Plain;
  EulerOrder order = kXyz;
  std::vector<LayerCurves> layers;

  [[nodiscard]] Triple at(double time) const;
  /// Appends every curve that bears on it.
  void add_curves(std::vector<const KeyCurve*>& curves) const;
};

class Take {
 public:
  Take(const Object& stack, Scene& scene);
  Take(const Take&) = delete;
  Take& operator=(const Take&) = delete;

  [[nodiscard]] const Object& stack() const { return stack_; }
  /// What its layers do to a property, from the lowest up.
  [[nodiscard]] std::vector<LayerCurves> layers_of(const Object& object, std::string_view property);
  /// The times of the curves' keys and of their repeats, in order. Never empty.
  [[nodiscard]] std::vector<double> key_times(std::vector<const KeyCurve*> curves) const;
  /// Notes the moving properties that `layers_of` was never asked for.
  void note_unused() const;

  struct Span {
    double from = HUGE_VAL;
    double to = -HUGE_VAL;
    bool operator==(const Span&) const = default;
  };
  [[nodiscard]] Span keyed_span() const { return keyed_; }
  /// The range that the take says it plays.
  [[nodiscard]] Span stated_span() const { return stated_; }
  /// Whether most curves have keys from exactly the start of the stated span to exactly its end.
  [[nodiscard]] bool is_baked() const;
  /// Makes `key_times` keep to the stated span.
  void crop() { cropped_ = true; }

 private:
  struct Target {
    std::vector<LayerCurves> layers;
    bool used = false;
  };

  void add_layer(const Object& layer, bool is_base);
  [[nodiscard]] LayerCurves read_curves(const Object& curve_node, LayerCurves layer);

  const Object& stack_;
  Scene& scene_;
  std::map<const Object*, KeyCurve> curves_;
  std::map<std::pair<const Object*, std::string_view>, Target> targets_;
  Span keyed_;
  Span stated_;
  bool cropped_ = false;
};

}  // namespace gambol::detail::fbx

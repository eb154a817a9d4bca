#pragma once

#include <unordered_map>

#include "gambol/io/formats/gltf/accessor.h"

namespace gambol::detail::gltf {

/// What data is for, which decides the buffer view that it goes in.
enum class Use { Vertices, Indices, Keys, Binds, Other };

template <class T>
[[nodiscard]] std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// The accessors and binary data of a file being written. Bytes are only pointed to until `save` streams them out,
/// so they must outlive it or be given to `keep`.
class Output {
 public:
  /// Accessors and views of `source` that only its extensions can be using keep their indices. It may be null.
  explicit Output(const GltfDocument* source);

  template <class T>
  std::string_view keep(std::vector<T> values) {
    const auto owned = std::make_shared<const std::vector<T>>(std::move(values));
    kept_.push_back(owned);
    return bytes_of(std::span<const T>(*owned));
  }

  int add_view(std::string_view bytes, Json view = Json::object());
  int add_accessor(std::string_view bytes, int component, int width, Use use);
  /// As `add_accessor` for floats, but equal content is stored once.
  int add_shared(std::vector<float> values, int width, Use use);
  /// Copies one of the source's accessors in its own number format.
  int carry_accessor(const Json& index, Use use);
  /// States an accessor's least and greatest values, as positions and times must.
  void add_bounds(int accessor);

  /// Writes GLB, or for any other extension JSON with the data inside it.
  void save(Json root, const std::filesystem::path& file);
  /// As `save`, piece by piece. If `root` lists a buffer, that entry's name and extras are kept.
  void write(Json root, bool binary, const std::function<void(std::string_view)>& sink);
  /// Completes `root` for data that is stored beside it as `uri`, and returns that data.
  [[nodiscard]] std::string detach(Json& root, const std::string& uri);
  /// The index of one of the source's views, which is the same as before if it was kept.
  int carry_view(int index);

 private:
  struct View {
    Json json;
    std::vector<std::string_view> pieces;
    std::size_t size = 0;
  };

  void pin_unclaimed();
  int new_accessor(Json accessor);
  Json copied_accessor(int index, Use use);
  std::string_view packed(const Elements& elements, std::size_t stride);
  void place(Json& accessor, std::string_view bytes, Use use, std::size_t stride = 0);
  std::size_t lay_out(Json& root);
  void for_each_piece(const std::function<void(std::string_view)>& visit) const;

  const GltfDocument* source_;
  Json::array_t accessors_;  ///< Null where a slot before a pinned one is still free.
  std::vector<View> views_;  ///< Likewise.
  std::size_t next_accessor_ = 0;
  std::size_t next_view_ = 0;
  std::map<Use, int> shared_views_;
  std::map<int, int> carried_views_;
  std::map<std::pair<Use, int>, int> carried_;
  std::unordered_map<int, int> origins_;                  ///< Of carried accessors.
  std::unordered_map<int, std::string_view> float_data_;  ///< Of new ones.
  std::map<Use, std::unordered_map<std::string_view, int>> by_content_;
  std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace gambol::detail::gltf

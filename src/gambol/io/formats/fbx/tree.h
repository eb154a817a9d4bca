#pragma once

// An FBX file as the tree of nodes that it stores. Nothing is interpreted or dropped, so it can be written back.

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/core/error.h"

namespace gambol::detail::fbx {

inline constexpr std::string_view kBinaryMagic{"Kaydara FBX Binary  \0\x1a", 22};
inline constexpr int kMaxDepth = 64;

struct Value {
  /// As in binary files: B, C, Y, I and L are integers, F and D reals, S text, R bytes, and b, c, i, l, f and d arrays.
  /// W is a word without quotes in an ASCII file.
  char type = 'I';
  bool deflated = false;
  std::int64_t integer = 0;  ///< For an array, its length.
  double real = 0;
  std::string bytes;  ///< Text, or an array's little-endian entries, which stay deflated until they are asked for.

  Value() = default;
  Value(int number) : integer(number) {}
  Value(std::int64_t number) : type('L'), integer(number) {}
  Value(double number) : type('D'), real(number) {}
  Value(std::string text) : type('S'), bytes(std::move(text)) {}
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  [[nodiscard]] static Value of_type(char type, std::int64_t integer, std::string bytes = {});
  /// T is std::int32_t, std::int64_t, float or double. Long arrays are deflated.
  template <class T>
  [[nodiscard]] static Value array(const std::vector<T>& entries);

  [[nodiscard]] bool is_array() const { return type >= 'a'; }
  [[nodiscard]] bool is_real() const { return type == 'F' || type == 'D'; }
  [[nodiscard]] bool is_text() const { return type == 'S' || type == 'R' || type == 'W'; }
  [[nodiscard]] bool is_number() const { return !is_array() && !is_text(); }
  /// A number of either kind. A bare letter is its code, as in binary files.
  [[nodiscard]] std::int64_t to_integer() const;
  [[nodiscard]] double to_real() const { return is_real() ? real : static_cast<double>(to_integer()); }
  /// An array's entries, inflated. Throws if they are damaged or fewer than stated.
  [[nodiscard]] std::string array_bytes() const;
};

/// The bytes in one entry of an array of this type, or 0 if it is no array type.
[[nodiscard]] std::size_t entry_size(char type);

struct Node {
  std::string name;
  std::vector<Value> values;
  std::vector<Node> children;
  bool braced = false;  ///< Has a list of children, even if it is empty. Autodesk's reader minds.

  /// The first child of this name, or an empty node, so that look-ups chain.
  [[nodiscard]] const Node& operator[](std::string_view child) const;
  [[nodiscard]] bool exists() const { return !name.empty(); }

  [[nodiscard]] std::string_view text(std::size_t index = 0) const;
  [[nodiscard]] std::int64_t integer(std::size_t index = 0, std::int64_t otherwise = 0) const;
  [[nodiscard]] double real(std::size_t index = 0, double otherwise = 0) const;
  /// Its array, or its plain values, as std::int64_t, float or double.
  template <class T>
  [[nodiscard]] std::vector<T> numbers() const;

  /// Appends a child. The reference lasts until the next is added.
  template <class... Values>
  Node& add(std::string child, Values&&... given) {
    children.push_back({.name = std::move(child)});
    Node& added = children.back();
    (added.values.emplace_back(std::forward<Values>(given)), ...);
    return added;
  }
};

struct Tree {
  int version = 7400;
  bool binary = true;
  Node root;
  std::string footer;  ///< What follows a binary file's nodes. It holds a checksum of the creation time.
};

[[nodiscard]] bool is_fbx(std::string_view bytes);
/// Throws unless the bytes are a whole FBX 7.x file.
[[nodiscard]] Tree parse(std::string_view bytes);
/// In the encoding that it was read from. A little-endian binary file comes back byte for byte.
[[nodiscard]] std::string serialise(const Tree& tree);

[[nodiscard]] Tree parse_binary(std::string_view bytes);
[[nodiscard]] Tree parse_ascii(std::string_view bytes);
[[nodiscard]] std::string serialise_binary(const Tree& tree);
/// For a binary file that is written bit by bit: nodes that will lie `offset` bytes into it, and all that follows
/// the last.
[[nodiscard]] std::string serialise_nodes(std::span<const Node> nodes, int version, std::uint64_t offset);
[[nodiscard]] std::string serialise_end(const Tree& tree, std::uint64_t offset);
[[nodiscard]] std::string serialise_ascii(const Tree& tree);

/// Throws unless `version` is one of 7.x, saying how to get such a file.
void require_version(std::int64_t version);
[[noreturn]] void damaged(FilePosition where, std::string cause);

}  // namespace gambol::detail::fbx

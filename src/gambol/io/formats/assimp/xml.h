#pragma once

#include <boost/property_tree/ptree_fwd.hpp>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gambol::detail::assimp {

/// An element of an XmlFile, or none. Asking none for anything gives nothing.
class Element {
 public:
  Element() = default;
  Element(std::string_view tag, boost::property_tree::ptree& tree) : tag_(tag), tree_(&tree) {}

  explicit operator bool() const { return tree_ != nullptr; }
  [[nodiscard]] std::string_view tag() const { return tag_; }
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string attribute(const std::string& name) const;

  /// The children with this tag, or all for an empty one.
  [[nodiscard]] std::vector<Element> children(std::string_view tag = {}) const;
  [[nodiscard]] Element child(std::string_view tag) const;
  /// As `children`, at any depth, in the document's order.
  [[nodiscard]] std::vector<Element> descendants(std::string_view tag = {}) const;

  void set_text(std::string text) const;
  void set_attribute(const std::string& name, const std::string& value) const;
  /// Adds a first child, which is empty or a copy of `like`.
  [[nodiscard]] Element prepend(const std::string& tag, const Element* like = nullptr) const;

 private:
  std::string_view tag_;
  boost::property_tree::ptree* tree_ = nullptr;
};

class XmlFile {
 public:
  explicit XmlFile(std::string bytes);
  XmlFile(const XmlFile&) = delete;
  XmlFile& operator=(const XmlFile&) = delete;
  ~XmlFile();

  [[nodiscard]] Element top() const { return {"", *tree_}; }
  /// The element that had this id when the file was read. A leading # is ignored.
  [[nodiscard]] Element find(std::string_view id) const;
  [[nodiscard]] std::string print(bool (*leave_out)(const Element&)) const;

 private:
  std::unique_ptr<boost::property_tree::ptree> tree_;
  std::map<std::string, Element, std::less<>> by_id_;
};

}  // namespace gambol::detail::assimp

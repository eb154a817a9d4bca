#include "gambol/io/formats/assimp/xml.h"

#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

namespace gambol::detail::assimp {
namespace {

namespace tree = boost::property_tree;

constexpr const char* kAttributes = "<xmlattr>";

/// Where the tag, comment or other markup that starts at `at` ends.
std::size_t markup_end(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("<!--")) return text.find("-->", at + 4);
  if (rest.starts_with("<![CDATA[")) return text.find("]]>", at);
  if (rest.starts_with("<?")) return text.find("?>", at + 2);
  while ((at = text.find_first_of("\"'>", at + 1)) != std::string_view::npos && text[at] != '>') {
    at = text.find(text[at], at + 1);
    if (at == std::string_view::npos) break;
  }
  return at;
}

/// The parser calls itself for each level.
void check_depth(std::string_view text) {
  constexpr int kDeepest = 1000;
  int depth = 0;
  for (std::size_t at = text.find('<'); at != std::string_view::npos && at + 1 < text.size(); at = text.find('<', at)) {
    const char kind = text[at + 1];
    at = markup_end(text, at);
    if (at == std::string_view::npos) return;
    if (kind == '/') depth = std::max(depth - 1, 0);
    if (kind != '/' && kind != '!' && kind != '?' && text[at - 1] != '/' && ++depth > kDeepest)
      throw Error("its elements lie over " + std::to_string(kDeepest) + " deep", "flatten the hierarchy");
  }
}

void collect(const Element& element, std::string_view tag, std::vector<Element>& found) {
  for (const Element& child : element.children()) {
    if (tag.empty() || child.tag() == tag) found.push_back(child);
    collect(child, tag, found);
  }
}

void prune(tree::ptree& parent, bool (*leave_out)(const Element&)) {
  parent.data() = std::string(trimmed(parent.data()));  // assimp refuses some numbers that follow a space.
  for (auto child = parent.begin(); child != parent.end();)
    if (leave_out({child->first, child->second}))
      child = parent.erase(child);
    else
      prune(child++->second, leave_out);
}

}  // namespace

std::string_view Element::text() const { return tree_ == nullptr ? std::string_view() : trimmed(tree_->data()); }

std::string Element::attribute(const std::string& name) const {
  if (tree_ == nullptr) return {};
  const auto attributes = tree_->find(kAttributes);
  if (attributes == tree_->not_found()) return {};
  const auto found = attributes->second.find(name);
  return found == attributes->second.not_found() ? std::string() : found->second.data();
}

std::vector<Element> Element::children(std::string_view tag) const {
  std::vector<Element> found;
  if (tree_ != nullptr)
    for (auto& [name, child] : *tree_)
      if (tag.empty() ? name != kAttributes : name == tag) found.emplace_back(name, child);
  return found;
}

Element Element::child(std::string_view tag) const {
  const std::vector<Element> all = children(tag);
  return all.empty() ? Element() : all.front();
}

std::vector<Element> Element::descendants(std::string_view tag) const {
  std::vector<Element> found;
  collect(*this, tag, found);
  return found;
}

void Element::set_text(std::string text) const {
  if (tree_ != nullptr) tree_->data() = std::move(text);
}

void Element::set_attribute(const std::string& name, const std::string& value) const {
  if (tree_ != nullptr) tree_->put_child(std::string(kAttributes) + "." + name, tree::ptree(value));
}

Element Element::prepend(const std::string& tag, const Element* like) const {
  if (tree_ == nullptr) return {};
  auto& [name, child] = *tree_->push_front({tag, like != nullptr ? *like->tree_ : tree::ptree()});
  return {name, child};
}

XmlFile::XmlFile(std::string bytes) : tree_(std::make_unique<tree::ptree>()) {
  std::string text = decode_text(std::move(bytes));
  check_depth(text);
  std::istringstream stream(std::move(text));
  try {
    tree::read_xml(stream, *tree_, tree::xml_parser::no_comments);
  } catch (const tree::xml_parser_error& error) {
    throw Error({.line = static_cast<long>(error.line())}, "the XML is broken or cut off: " + error.message(),
                "export or copy the file again");
  }
  for (const Element& element : top().descendants())
    if (std::string id = element.attribute("id"); !id.empty()) by_id_.emplace(std::move(id), element);
}

XmlFile::~XmlFile() = default;

Element XmlFile::find(std::string_view id) const {
  const auto found = by_id_.find(id.substr(id.starts_with('#') ? 1 : 0));
  return found == by_id_.end() ? Element() : found->second;
}

std::string XmlFile::print(bool (*leave_out)(const Element&)) const {
  tree::ptree kept = *tree_;
  prune(kept, leave_out);
  std::ostringstream stream;
  tree::write_xml(stream, kept);
  return std::move(stream).str();
}

}  // namespace gambol::detail::assimp

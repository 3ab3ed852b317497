#pragma once

// What GraphML, GEXF and workbooks share.

#include <pugixml.hpp>

#include <algorithm>
#include <string_view>

#include "io/builder.hpp"

namespace netfray::io {

using Element = pugi::xml_node;

inline std::string_view without_prefix(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

/// The element's name without its namespace prefix.
inline std::string_view tag(Element element) { return without_prefix(element.name()); }

inline Element child_called(Element parent, std::string_view name) {
  return parent.find_child([&](Element child) { return tag(child) == name; });
}

inline std::string_view attribute(Element element, const char* name) {
  return element.attribute(name).value();
}

inline Place place(Element element) { return std::max<std::ptrdiff_t>(element.offset_debug(), 0); }

/// The tag of the text's first element, found without parsing the rest.
std::string_view root_tag(std::string_view text);

/// Parses the builder's input, and gives its one root, which must have this tag.
Element parse_xml(const Builder& builder, pugi::xml_document& document, std::string_view kind);

}  // namespace netfray::io

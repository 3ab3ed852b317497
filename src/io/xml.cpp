#include "io/xml.hpp"

#include "io/words.hpp"

namespace netfray::io {

std::string_view root_tag(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('<', at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(++at);
    if (rest.starts_with("!--")) at = text.find("-->", at);
    if (!rest.starts_with('!') && !rest.starts_with('?'))
      return without_prefix(rest.substr(0, rest.find_first_of(" \t\n/>")));
  }
  return {};
}

Element parse_xml(const Builder& builder, pugi::xml_document& document, std::string_view kind) {
  const Input& input = builder.input();
  const pugi::xml_parse_result result = document.load_buffer(
      input.text().data(), input.text().size(), pugi::parse_default,
      builder.options().contains("encoding") ? pugi::encoding_utf8 : pugi::encoding_auto);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) {
    input.fail(result.offset, "the XML is broken or cut short: {}",
               lowercase(result.description()));
  }
  const Element root = document.document_element();
  if (tag(root) != kind) {
    input.fail(place(root), "this is XML of the kind {}, not {}; {}", in_quotes(tag(root)), kind,
               is_one_of(tag(root), {"graphml", "gexf"}) ? "leave out --format"
                                                         : "export it as GraphML or GEXF");
  }
  if (const Element more = root.next_sibling(); more.type() == pugi::node_element)
    input.fail(place(more), "a second document; keep one graph to a file");
  return root;
}

}  // namespace netfray::io

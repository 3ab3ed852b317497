#pragma once

// DejaVu Sans, which the library holds so that a PDF needs no font from the system.

#include <string>

namespace netfray::report {

/// In thousandths of the font's size.
struct Glyph {
  double width;
  std::string procedure;  ///< that draws it, in a PDF's font of type 3
};

/// A box, for a letter that the font lacks.
Glyph glyph_of(char32_t letter);

}  // namespace netfray::report

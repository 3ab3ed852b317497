#pragma once

// The parts of an xlsx workbook that its sheets refer to.

#include <string>
#include <vector>

#include "io/archive.hpp"
#include "io/xml.hpp"

namespace netfray::io {

/// XML takes far more memory than its text, and never packs as well as a sparse matrix does.
inline constexpr Count kWorkbookAllowance = Count{32} << 20;

class Workbook {
 public:
  struct Sheet {
    std::string name;
    std::string part;
    bool hidden;
  };

  explicit Workbook(const Input& input);

  const std::vector<Sheet>& sheets() const { return sheets_; }
  ZipArchive& archive() { return archive_; }
  /// Parses a part of the archive, and gives its root.
  Element load(const std::string& part, pugi::xml_document& document);
  /// What a <c> holds, as a CSV file would have it.
  std::string text_of(Element cell) const;

 private:
  void read_styles(Element styles);
  std::string number_text(Element cell, std::string_view value) const;

  const Input& input_;
  ZipArchive archive_{input_, kWorkbookAllowance};
  std::vector<Sheet> sheets_;
  List strings_;
  std::vector<bool> shows_date_;  ///< by style
  bool from_1904_ = false;
};

}  // namespace netfray::io

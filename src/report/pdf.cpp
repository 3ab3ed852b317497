// One page of PDF 1.4. Its text can be searched and copied.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <set>

#include "report/drawing.hpp"
#include "report/font.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

constexpr double kPointsInPixel = 72.0 / 125;  // two panels are a journal's page wide
constexpr std::size_t kLettersInFont = 100;    // as many as one list of meanings may have

class PdfObjects {
 public:
  /// Gives the reference to it.
  std::string add(const std::string& body) {
    offsets_.push_back(bytes_.size());
    bytes_ += fmt::format("{} 0 obj\n{}\nendobj\n", offsets_.size(), body);
    return reference(0);
  }

  std::string add_stream(const std::string& content) {
    uLongf size = compressBound(content.size());
    std::string packed(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                  reinterpret_cast<const Bytef*>(content.data()), content.size(),
                  Z_BEST_SPEED) != Z_OK)
      throw std::bad_alloc();
    packed.resize(size);
    return add(
        fmt::format("<< /Length {} /Filter /FlateDecode >>\nstream\n{}\nendstream", size, packed));
  }

  /// To the object that is added so many after the last.
  std::string reference(std::size_t later) const {
    return fmt::format("{} 0 R", offsets_.size() + later);
  }

  std::string file(const std::string& root) const {
    std::string index = fmt::format("xref\n0 {}\n0000000000 65535 f \n", offsets_.size() + 1);
    for (const std::size_t offset : offsets_) index += fmt::format("{:010} 00000 n \n", offset);
    return fmt::format("{}{}trailer\n<< /Size {} /Root {} >>\nstartxref\n{}\n%%EOF\n", bytes_,
                       index, offsets_.size() + 1, root, bytes_.size());
  }

 private:
  std::string bytes_ = "%PDF-1.4\n%\xE2\xE3\xCF\xD3\n";
  std::vector<std::size_t> offsets_;
};

std::string in_utf16(char32_t letter) {
  const auto code = static_cast<unsigned>(letter);
  if (code < 0x10000) return fmt::format("{:04X}", code);
  return fmt::format("{:04X}{:04X}", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
}

std::string pdf_colour(Colour colour) {
  return fmt::format("{:.3f} {:.3f} {:.3f}", (colour >> 16 & 255) / 255.0,
                     (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0);
}

// Its operators are in the sheet's pixels.
class PdfPage {
 public:
  explicit PdfPage(const Drawing& drawing)
      : size_{drawing.width * kPointsInPixel, drawing.height * kPointsInPixel},
        content_(fmt::format("{0} 0 0 -{0} 0 {1:.2f} cm 1 J 1 j\n", kPointsInPixel, size_.y)) {
    for (const Part& part : drawing.parts) {
      for (const Strokes& shape : part.shapes) add(shape);
      for (const Label& label : part.labels) add(label);
    }
  }

  std::string file() const {
    PdfObjects objects;
    std::string fonts;
    for (std::size_t first = 0; first < letters_.size(); first += kLettersInFont)
      fonts += fmt::format("/F{} {} ", first / kLettersInFont, add_font(objects, first));
    std::string states;
    for (const Colour clear : transparencies_)
      states += fmt::format("/T{0} << /CA {1:.2f} /ca {1:.2f} >> ", clear, 1 - clear / 255.0);
    const std::string content = objects.add_stream(content_);
    const std::string page = objects.add(
        fmt::format("<< /Type /Page /Parent {} /MediaBox [0 0 {:.2f} {:.2f}] /Contents {}\n"
                    "/Resources << /Font << {}>> /ExtGState << {}>> >> >>",
                    objects.reference(2), size_.x, size_.y, content, fonts, states));
    const std::string pages = objects.add("<< /Type /Pages /Count 1 /Kids [" + page + "] >>");
    return objects.file(objects.add("<< /Type /Catalog /Pages " + pages + " >>"));
  }

 private:
  void set_colour(Colour colour) {
    transparencies_.insert(colour >> 24);
    content_ += fmt::format("/T{0} gs {1} rg {1} RG\n", colour >> 24, pdf_colour(colour));
  }

  void add(const Strokes& shape) {
    set_colour(shape.colour);
    if (shape.width > 0)
      content_ += fmt::format("{:.2f} w [{}] 0 d\n", shape.width, fmt::join(shape.dashes, " "));
    for (const std::vector<Pixel>& line : shape.lines) {
      for (const Pixel& point : line)
        fmt::format_to(std::back_inserter(content_), "{:.2f} {:.2f} {}\n", point.x, point.y,
                       &point == line.data() ? 'm' : 'l');
      // Some viewers leave out a line of no length.
      if (line.size() == 1)
        content_ += fmt::format("{:.2f} {:.2f} l\n", line[0].x + 0.02, line[0].y);
    }
    content_ += shape.width > 0 ? "S\n" : "f\n";
  }

  void add(const Label& label) {
    std::string shown;
    double width = 0;
    for (const char32_t letter : letters_of(label.text)) {
      const std::size_t place = std::min(letters_.find(letter), letters_.size());
      if (place == letters_.size()) letters_ += letter, glyphs_.push_back(glyph_of(letter));
      width += glyphs_[place].width * kFontSize / 1000;
      shown += fmt::format("/F{} {} Tf <{:02X}> Tj ", place / kLettersInFont, kFontSize,
                           place % kLettersInFont);
    }
    set_colour(kInk);
    content_ += fmt::format("BT {} {:.2f} {:.2f} Tm {:.2f} {:.2f} Td {}ET\n",
                            label.turned ? "0 -1 -1 0" : "1 0 0 -1", label.at.x, label.at.y,
                            -label.anchor * width, -kBaselineDrop, shown);
  }

  std::string add_font(PdfObjects& objects, std::size_t first) const {
    const std::size_t count = std::min(kLettersInFont, letters_.size() - first);
    std::string names;
    std::string procedures;
    std::string widths;
    std::string meanings;
    for (std::size_t code = 0; code < count; ++code) {
      const std::string letter = in_utf16(letters_[first + code]);
      names += "/uni" + letter;
      procedures +=
          fmt::format("/uni{} {} ", letter, objects.add_stream(glyphs_[first + code].procedure));
      widths += fmt::format("{:.0f} ", glyphs_[first + code].width);
      meanings += fmt::format("<{:02X}> <{}>\n", code, letter);
    }
    const std::string to_unicode = objects.add_stream(fmt::format(
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "/CMapName /Letters def /CMapType 2 def 1 begincodespacerange <00> <FF> endcodespacerange\n"
        "{} beginbfchar\n{}endbfchar endcmap CMapName currentdict /CMap defineresource pop end "
        "end\n",
        count, meanings));
    return objects.add(
        fmt::format("<< /Type /Font /Subtype /Type3 /FontMatrix [0.001 0 0 0.001 0 0] /FontBBox "
                    "[-1100 -500 1800 1300]\n"
                    "/FirstChar 0 /LastChar {} /Widths [{}] /Encoding << /Differences [0 {}] >>\n"
                    "/CharProcs << {}>> /ToUnicode {} >>",
                    count - 1, widths, names, procedures, to_unicode));
  }

  Pixel size_;
  std::string content_;
  std::u32string letters_;
  std::vector<Glyph> glyphs_;  // by letter
  std::set<Colour> transparencies_;
};

}  // namespace

std::string pdf_file(const Drawing& drawing) { return PdfPage(drawing).file(); }

}  // namespace netfray::report

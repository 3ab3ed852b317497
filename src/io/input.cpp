#include "io/input.hpp"

#include <iconv.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;
constexpr std::string_view kGzipMark = "\x1F\x8B";

// How files begin that are not text, or not yet, and what they are.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kMarks{{
    {"\xFF\xFE", "UTF-16 text; give --encoding UTF-16, or save it as UTF-8"},
    {"\xFE\xFF", "UTF-16 text; give --encoding UTF-16, or save it as UTF-8"},
    {kZipMark, "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    {"\xD0\xCF\x11\xE0",
     "an old or encrypted workbook; save it as plain xlsx, or the sheet as CSV"},
    {kNpyMark, "a NumPy array; save it as text with numpy.savetxt"},
    {"MATLAB 5.0 MAT", "a MAT-file; save the matrix as text with writematrix"},
    {"MATLAB 7.3 MAT", "a MAT-file; save the matrix as text with writematrix"},
    {"BZh91AY&SY", "packed with bzip2; unpack it"},
}};

}  // namespace

Input Input::open(const std::filesystem::path& file, const std::string& encoding, Binary binary) {
  Input input;
  input.binary_ = binary;
  input.name_ = file == "-" ? "standard input" : file.string();
  const auto close = [](std::FILE* stream) { return stream == stdin ? 0 : std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> stream(
      file == "-" ? stdin : std::fopen(file.c_str(), "rb"));
  if (stream) {
    std::error_code unknown;
    const std::size_t size = std::filesystem::file_size(file, unknown);
    if (!unknown) input.text_.reserve(std::min(size, 4 * kMaxLineBytes));
    std::string chunk(kChunkBytes, 0);
    while (const std::size_t got = std::fread(chunk.data(), 1, chunk.size(), stream.get()))
      input.append({chunk.data(), got});
  }
  if (!stream || std::ferror(stream.get()) != 0)
    refuse("cannot read {}: {}", input.name_, std::strerror(errno));
  input.prepare(encoding);
  return input;
}

Input::Input(std::string name, std::string bytes, Binary binary)
    : name_(std::move(name)), text_(std::move(bytes)), binary_(binary) {
  prepare({});
}

std::string Input::locate(Place place) const {
  if (name_.empty()) return fmt::format("edge {}", place);
  if (is_binary()) return fmt::format("row {}", place);
  return fmt::format("line {}", 1 + std::ranges::count(text().substr(0, place), '\n'));
}

Count Input::count(std::string_view word, std::string_view what, Count min, Count max) const {
  std::optional<Count> value = parse_count(word);
  if (!value) value = parse_whole_real(word);
  if (value && *value >= min && *value <= max) return *value;
  fail(place(word), "{} is {}, but must be a whole number from {} to {}", what, or_missing(word),
       min, max);
}

Node Input::node_count(std::string_view word) const {
  const Count nodes = count(word, "the number of nodes", 0, kMaxNodes);
  if (nodes > kMaxUnlistedNodes + text_.size()) {
    fail(place(word), "{} nodes are declared, but the limit for a file of {} bytes is {}", nodes,
         text_.size(), kMaxUnlistedNodes + text_.size());
  }
  return nodes;
}

void Input::raise(const std::string& where, const std::string& cause) const {
  const std::string whole = name_ + (name_.empty() || where.empty() ? "" : ", ") + where;
  throw InputError(whole.empty() ? cause : whole + ": " + cause);
}

// Checks as the text grows, so that an endless line is refused before it fills the memory.
void Input::append(std::string_view bytes) {
  if (is_binary()) return void(text_ += bytes);
  const auto is_end = [](char letter) { return letter == '\n' || letter == '\r'; };
  if (text_.size() - last_line_ + (std::ranges::find_if(bytes, is_end) - bytes.begin()) >
      kMaxLineBytes) {
    fail(last_line_, "the line is longer than the limit of {} MiB", kMaxLineBytes >> 20);
  }
  const auto after_end = std::find_if(bytes.rbegin(), bytes.rend(), is_end).base();
  if (after_end != bytes.begin()) last_line_ = text_.size() + (after_end - bytes.begin());
  text_ += bytes;
}

void Input::prepare(const std::string& encoding) {
  sha256_ = netfray::sha256(text_);
  if (text_.starts_with(kGzipMark)) unpack();
  if (is_binary()) return;
  if (!encoding.empty()) convert(encoding);
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  for (const auto& [mark, meaning] : kMarks) {
    if (text_.starts_with(mark)) fail("this is {}", meaning);
  }
  unify_line_ends();
  if (const Place zero = text_.find('\0'); zero != std::string::npos) {
    fail(zero,
         "a zero byte, so this is not plain text. If it is UTF-16, give --encoding UTF-16LE or "
         "UTF-16BE; if it is an archive other than .gz, unpack it");
  }
}

void Input::unpack() {
  const std::string packed = std::exchange(text_, {});
  last_line_ = 0;
  z_stream stream{};
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> guard(&stream, inflateEnd);
  std::string chunk(kChunkBytes, 0);
  const std::size_t limit = kPackingAllowance + kMaxPackingRatio * packed.size();
  for (std::string_view rest = packed;;) {
    const std::size_t offered = std::min(rest.size(), kChunkBytes);
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    rest.remove_prefix(offered - stream.avail_in);
    append({chunk.data(), chunk.size() - stream.avail_out});
    if (text_.size() > limit) {
      fail(
          "it unpacks to more than the limit of {} MiB for its size; if that is right, unpack it "
          "first",
          limit >> 20);
    }
    if (status == Z_STREAM_END) {
      // Another member may follow, or padding.
      if (rest.find_first_not_of('\0') == std::string_view::npos) return;
      inflateReset(&stream);
    } else if (status != Z_OK) {
      fail(text_.size(), "the gzip data is {}; fetch or pack the file again",
           status == Z_BUF_ERROR ? "cut short" : "corrupt");
    }
  }
}

void Input::convert(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    fail("unknown --encoding {}; `iconv --list` shows the known ones", in_quotes(encoding));
  std::string bytes = std::exchange(text_, std::string(4 * text_.size(), 0));
  char* in = bytes.data();
  char* out = text_.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text_.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text_.resize(text_.size() - out_left);
  if (in_left > 0) fail(text_.size(), "these bytes are not {}; check --encoding", encoding);
}

void Input::unify_line_ends() {
  std::size_t out = text_.find('\r');
  if (out == std::string::npos) return;
  for (std::size_t in = out; in < text_.size(); ++in) {
    const bool is_return = text_[in] == '\r';
    // Python's csv module on Windows ends lines with \r\r\n.
    if (is_return && (text_[in + 1] == '\n' || text().substr(in + 1, 2) == "\r\n")) continue;
    text_[out++] = is_return ? '\n' : text_[in];
  }
  text_.resize(out);
}

}  // namespace netfray::io

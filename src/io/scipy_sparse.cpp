// A sparse matrix as scipy.sparse.save_npz stores it: an array for each part of its layout.

#include <cmath>
#include <deque>

#include "io/npy_array.hpp"
#include "io/numpy.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

class SparseReader : Reader {
 public:
  SparseReader(Builder& builder, ZipArchive& archive, std::string_view prefix)
      : Reader(builder), archive_(archive), prefix_(prefix) {}

  void read() {
    const NpyArray shape = part("shape");
    if (shape.size() != 2)
      input_.fail("the sparse array has {} axes, but a network has two", shape.size());
    if (options_.is("format", "edge_list"))
      input_.fail("this is a sparse matrix; leave out --format");
    const Count limit = std::min<Count>(kMaxUnlistedNodes + input_.text().size(), kMaxNodes / 2);
    if (!(std::max(shape.number(0), shape.number(1)) <= limit))
      input_.fail("the shape is {} by {}, but the limit for a file of this size is {}",
                  shape.text(0), shape.text(1), limit);
    rows_ = index(shape, 0, limit + 1);
    columns_ = index(shape, 1, limit + 1);

    const std::string layout = layout_name();
    const NpyArray data = part("data");
    check(!data.is_text());
    if (layout == "coo") {
      read_coordinates(data);
    } else if (layout == "dia") {
      read_diagonals(data);
    } else if (is_one_of(layout, {"csr", "csc", "bsr"})) {
      read_compressed(data, layout == "csc");
    } else {
      input_.fail("the sparse format {} is unknown; save the matrix as csr", in_quotes(layout));
    }
    add_entries();
  }

 private:
  struct Entry {
    Edge at;
    double value;
  };

  void check(bool sound) const {
    if (!sound) input_.fail("the arrays of the sparse matrix do not fit each other; save it again");
  }

  NpyArray part(std::string_view name) {
    return {input_, parts_.emplace_back(archive_.read(fmt::format("{}{}.npy", prefix_, name)))};
  }

  // Data sets that pack a matrix by hand have it by rows, and do not say so.
  std::string layout_name() {
    if (!archive_.contains(std::string(prefix_) + "format.npy"))
      return archive_.contains(std::string(prefix_) + "row.npy") ? "coo" : "csr";
    const NpyArray name = part("format");
    check(name.size() == 1);
    return name.text(0);
  }

  Count index(const NpyArray& array, Count position, Count end) const {
    check(position < array.size());
    const double value = array.number(position);
    check(value >= 0 && value < end && value == std::floor(value));
    return static_cast<Count>(value);
  }

  // Blocks and diagonals are padded with zeros, which are not even stored entries.
  void put(Count i, Count j, double value, bool padded) {
    if (value == 0 && padded) return;
    archive_.spend(sizeof(Entry));
    entries_.push_back({{static_cast<Node>(i), static_cast<Node>(j)}, value});
  }

  void read_coordinates(const NpyArray& data) {
    const bool stacked = archive_.contains(std::string(prefix_) + "coords.npy");
    const NpyArray rows = part(stacked ? "coords" : "row");
    const NpyArray columns = stacked ? rows : part("col");
    const Count skip = stacked ? data.size() : 0;
    check(columns.size() == skip + data.size() && rows.size() == columns.size());
    for (Count k = 0; k < data.size(); ++k)
      put(index(rows, k, rows_), index(columns, skip + k, columns_), data.number(k), false);
  }

  void read_diagonals(const NpyArray& data) {
    const NpyArray offsets = part("offsets");
    check(data.shape().size() == 2 && data.shape()[0] == offsets.size());
    for (Count k = 0; k < data.size(); ++k) {
      const Count j = k % data.shape()[1];
      const double i = j - offsets.number(k / data.shape()[1]);
      if (j < columns_ && i >= 0 && i < rows_) put(static_cast<Count>(i), j, data.number(k), true);
    }
  }

  // Rows of blocks, which are single entries in csr. In csc, rows and columns change places.
  void read_compressed(const NpyArray& data, bool transposed) {
    const NpyArray starts = part("indptr");
    const NpyArray indices = part("indices");
    const bool blocks = data.shape().size() == 3 && data.size() > 0;
    const Count height = blocks ? data.shape()[1] : 1;
    const Count width = blocks ? data.shape()[2] : 1;
    const Count lines = (transposed ? columns_ : rows_) / height;
    const Count across = (transposed ? rows_ : columns_) / width;
    check(data.size() == indices.size() * height * width);
    if (data.size() == 0) return;
    check(starts.size() == lines + 1 && starts.number(0) == 0);
    for (Count line = 0, k = 0; line < lines; ++line) {
      const Count end = index(starts, line + 1, indices.size() + 1);
      for (check(k <= end); k < end; ++k) {
        for (Count cell = 0; cell < height * width; ++cell) {
          const Count i = line * height + cell / width;
          const Count j = index(indices, k, across) * width + cell % width;
          put(transposed ? j : i, transposed ? i : j, data.number(k * height * width + cell),
              blocks);
        }
      }
    }
  }

  // To SciPy, entries at one position add up.
  void add_entries() {
    std::ranges::stable_sort(entries_, {}, &Entry::at);
    ArrayMatrix matrix(builder_, rows_, columns_);
    Count zeros = 0;
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      const Edge at = entry->at;
      double sum = 0;
      for (; entry != entries_.end() && entry->at == at; ++entry) sum += entry->value;
      // A length that is stored as zero is refused, as in an edge list.
      if (sum != 0 || options_.is("weights", "length")) {
        matrix.add(at.u, at.v, sum);
      } else {
        ++zeros;
      }
    }
    matrix.finish();
    if (zeros > 0) builder_.note(counted(zeros, "stored zero") + " read as no edge");
  }

  ZipArchive& archive_;
  std::string_view prefix_;
  std::deque<std::string> parts_;
  Count rows_ = 0;
  Count columns_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace

bool read_sparse(Builder& builder, ZipArchive& archive) {
  // The prefixes are those of data sets for graph learning, such as Cora.
  for (const std::string prefix : {"", "adj_", "adj_matrix."}) {
    if (!archive.contains(prefix + "shape.npy") || !archive.contains(prefix + "data.npy")) continue;
    SparseReader(builder, archive, prefix).read();
    return true;
  }
  return false;
}

}  // namespace netfray::io

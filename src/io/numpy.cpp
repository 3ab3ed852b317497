// NumPy's .npy and .npz: a dense matrix, or an array with an edge in each row or column.

#include "io/numpy.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "io/formats.hpp"
#include "io/npy_array.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

class DenseArrayReader : Reader {
 public:
  DenseArrayReader(Builder& builder, std::string_view bytes)
      : Reader(builder), array_(input_, bytes) {}

  void read() {
    const std::vector<Count>& shape = array_.shape();
    if (array_.size() == 0) input_.fail("there are no nodes: the array is empty");
    if (shape.size() == 3) return read_layer(shape);
    if (shape.size() != 2)
      input_.fail("the array has the shape ({}), but a network has two axes",
                  fmt::join(shape, ", "));
    rows_ = shape[0], columns_ = shape[1];
    const bool as_matrix =
        options_.is("format", "matrix") || (!options_.is("format", "edge_list") && is_matrix());
    as_matrix ? read_matrix() : read_edges();
  }

 private:
  double at(Count i, Count j) const { return array_.number(first_ + (i * columns_ + j) * stride_); }

  // NumPy's habit is to put the subjects first, and MATLAB's last.
  void read_layer(const std::vector<Count>& shape) {
    const bool leading = shape[1] == shape[2];
    if (!leading && shape[0] != shape[1]) {
      input_.fail("the array has the shape ({}), but with three axes it must hold square matrices",
                  fmt::join(shape, ", "));
    }
    const Count layers = leading ? shape[0] : shape[2];
    if (!options_.contains(kLayerKey))
      input_.fail("the array of shape ({}) holds {} matrices, but this takes one network",
                  fmt::join(shape, ", "), layers);
    const Count layer = options_.count(kLayerKey);
    builder_.fact("layer", static_cast<double>(layer));
    builder_.fact("layers", static_cast<double>(layers));
    rows_ = columns_ = shape[1];
    first_ = leading ? layer * rows_ * columns_ : layer;
    stride_ = leading ? 1 : layers;
    read_matrix();
  }

  template <class Test>
  bool all(Count columns, const Test& test) const {
    for (Count i = 0; i < rows_; ++i) {
      for (Count j = 0; j < columns; ++j) {
        if (!test(i, j)) return false;
      }
    }
    return true;
  }

  // As PyTorch Geometric's edge_index has them.
  bool edges_by_column() const { return rows_ == 2 && columns_ > 3; }

  bool may_be_edges() const {
    if (array_.is_boolean() || (columns_ != 2 && columns_ != 3 && !edges_by_column())) return false;
    return array_.is_text() || all(edges_by_column() ? columns_ : 2, [&](Count i, Count j) {
             const double end = at(i, j);
             return end >= 0 && end < 0x1p64 && end == std::floor(end);
           });
  }

  bool is_matrix() const {
    if (array_.is_text()) return false;
    const bool edges = may_be_edges();
    const bool binary =
        all(columns_, [&](Count i, Count j) { return at(i, j) == 0 || at(i, j) == 1; });
    if (rows_ == columns_) {
      const auto mirrored = [&](Count i, Count j) { return at(i, j) == (i == j ? 0 : at(j, i)); };
      if (!edges || all(columns_, mirrored) || (binary && rows_ == 3)) return true;
    } else if (!edges) {
      if (binary || options_.flag("bipartite")) return true;
      input_.fail(
          "an array of {} by {} is neither a square matrix nor edges; if its rows and columns are "
          "different nodes, give --format matrix",
          rows_, columns_);
    } else if (rows_ == 2 && columns_ == 3) {
      input_.fail(
          "an array of 2 by 3 may have an edge in each row, or in each column; give --format "
          "edge_list for rows, or save it transposed");
    } else if (!binary || rows_ == 1) {
      return false;
    }
    input_.fail(
        "an array of {} by {} may be a matrix or edges; give --format matrix or --format edge_list",
        rows_, columns_);
  }

  void read_matrix() {
    if (array_.is_text()) input_.fail("a matrix must hold numbers, but this array holds text");
    ArrayMatrix matrix(builder_, rows_, columns_);
    builder_.set_full();
    for (Count i = 0; i < rows_; ++i) {
      for (Count j = 0; j < columns_; ++j) {
        if (const double value = at(i, j); value != 0) matrix.add(i, j, value);
      }
    }
    matrix.finish();
  }

  void read_edges() {
    if (!may_be_edges()) {
      input_.fail(
          "an array of edges has rows of two nodes, by name or whole number, and perhaps a weight; "
          "this one of {} by {} has not",
          rows_, columns_);
    }
    const bool by_column = edges_by_column();
    const bool bipartite = options_.flag("bipartite");
    builder_.note(by_column ? "an edge in each column" : "an edge in each row");
    if (bipartite) builder_.fact("bipartite", true);
    if (columns_ == 3) builder_.set_weights("column 3");
    for (Count e = 0; e < (by_column ? columns_ : rows_); ++e) {
      const auto cell = [&](Count k) {
        return array_.text(by_column ? k * columns_ + e : e * columns_ + k);
      };
      const Handle u = builder_.node(std::string(bipartite ? kRowPrefix : "") + cell(0), e);
      const Handle v = builder_.node(std::string(bipartite ? kColumnPrefix : "") + cell(1), e);
      if (columns_ == 3 && builder_.needs_values()) {
        builder_.edge(u, v, cell(2), e);
      } else {
        builder_.edge(u, v, 1.0, e);
      }
    }
  }

  NpyArray array_;
  Count rows_ = 0;
  Count columns_ = 0;
  Count first_ = 0;
  Count stride_ = 1;
};

// The one that --sheet names, or else the only one with several axes.
std::string chosen_array(const Builder& builder, ZipArchive& archive) {
  List names;
  List tables;
  for (const std::string& member : archive.members()) {
    if (!member.ends_with(".npy")) continue;
    names.push_back(member.substr(0, member.size() - 4));
    if (npy_shape(builder.input(), archive.read(member, kMaxNameBytes)).size() > 1)
      tables.push_back(names.back());
  }
  if (!builder.options().contains("sheet")) {
    if (tables.empty() && names.size() != 1) builder.input().fail("no array in it has two axes");
    if (tables.size() <= 1) return tables.empty() ? names[0] : tables[0];
  }
  return names[choose_part(builder.input(), builder.options(), names, "array")];
}

}  // namespace

ArrayMatrix::ArrayMatrix(Builder& builder, Count rows, Count columns)
    : Reader(builder), bipartite_(rows != columns || options_.flag("bipartite")) {
  for (Count i = 0; i < rows; ++i)
    row_nodes_.push_back(bipartite_ ? builder.node(fmt::format("{}{}", kRowPrefix, i), 0)
                                    : builder.node(i));
  if (!bipartite_) {
    column_nodes_ = row_nodes_;
    builder.list_as(Listing::matrix);
    builder.note("a matrix; nodes numbered from 0");
    return;
  }
  for (Count j = 0; j < columns; ++j)
    column_nodes_.push_back(builder.node(fmt::format("{}{}", kColumnPrefix, j), 0));
  builder.fact("bipartite", true);
  builder.note(fmt::format("{} rows and {} columns are different nodes", rows, columns));
}

void ArrayMatrix::add(Count row, Count column, double value) {
  const bool loop = row == column && !bipartite_;
  if (std::isfinite(value)) {
    binary_ &= value == 1 || loop;
    builder_.see_entry(row, column);
    builder_.edge(row_nodes_[row], column_nodes_[column], value, row);
  } else if (!loop) {
    if (std::isinf(value) && options_.is("weights", "strength"))
      input_.fail(row, "column {} is infinite, which a strength cannot be; put 0 for no edge",
                  column);
    ++missing_;
  }
}

void ArrayMatrix::finish() {
  if (!binary_ || builder_.needs_values()) builder_.set_weights("the matrix's values");
  if (missing_ > 0) builder_.note(counted(missing_, "value") + " of NaN or Inf read as no edge");
}

void read_npy(Builder& builder) { DenseArrayReader(builder, builder.input().text()).read(); }

void read_npz(Builder& builder) {
  ZipArchive archive(builder.input(), kPackingAllowance);
  if (!builder.options().contains("sheet") && read_sparse(builder, archive)) return;
  const std::string name = chosen_array(builder, archive);
  builder.fact("sheet", name);
  builder.note("the array " + in_quotes(name));
  const std::string bytes = archive.read(name + ".npy");
  DenseArrayReader(builder, bytes).read();
}

}  // namespace netfray::io

#pragma once

// Pictures of the networks that were saved for it.

#include <unordered_map>

#include "report/figure.hpp"
#include "report/layouts.hpp"
#include "report/saved.hpp"

namespace netfray::report {

/// A node, or with a target a link, which the network may lack.
struct Painted {
  std::string source;
  std::string target;
  std::string value;
  std::optional<std::size_t> grade{};  ///< without one it is only told of
  std::size_t gone_at = kNeverGone;
};

inline constexpr std::size_t kMostGrades = 5;

struct Paint {
  List grades{};  ///< their labels, from that which stands out most
  std::vector<Painted> items{};
};

class Picture {
 public:
  enum class Layout { springs, map, disc };

  /// Takes the layout that is wanted if the network has that, or else the other of its own. Throws
  /// InputError.
  Picture(const Table& nodes, const Table& edges, Layout wanted, std::uint64_t seed);

  Layout layout() const { return layout_; }
  std::size_t nodes() const { return names_.size(); }
  std::size_t links() const { return links_.size(); }
  /// A sentence for a caption.
  std::string remark() const;

  Panel panel(const Paint& paint = {}) const;

 private:
  using Link = std::pair<std::size_t, std::size_t>;

  bool has_place(std::size_t v) const { return !std::isnan(places_[v].real()); }
  void add_link(Curve& curve, Link link, const Item& item) const;
  void add_links(Panel& panel, const Paint& paint, const std::vector<Item>& nodes) const;

  List names_;
  std::unordered_map<std::string, std::size_t> by_name_;
  std::vector<Link> links_;
  std::vector<std::size_t> degrees_;
  std::vector<Place> places_;  // within the square from -1 to 1
  Layout layout_ = Layout::springs;
  double turn_ = 0;  // the width of the whole globe, on a map of it
};

/// Reads each picture once, and keeps the page from growing too large.
class Album {
 public:
  explicit Album(const Saved& saved) : saved_(saved) {}

  /// Null if the network has none.
  const Picture* find(std::size_t network, Picture::Layout wanted);

  /// Whether the page has room for the picture once more, which it then counts.
  bool take_room(const Picture& picture);

  /// The pictures for which there was none.
  std::size_t left_out() const { return left_out_; }

 private:
  const Saved& saved_;
  std::map<std::pair<std::string, Picture::Layout>, Picture> pictures_;
  std::size_t room_ = 190'000;  // in links, of which a node takes as much as three
  std::size_t left_out_ = 0;
};

/// The networks as they are.
Figure pictures(const Saved& saved, Album& album, const Values& description);

/// The networks, coloured by what one table says of their nodes or links.
std::vector<Figure> maps_of(const Saved& saved, Album& album, std::string_view table);

}  // namespace netfray::report

#pragma once

#include <memory>

#include "netfray/graph_handle.hpp"
#include "netfray/network.hpp"

namespace netfray {

/// A network whose graph a back end holds. Copies share both.
class HeldNetwork {
 public:
  explicit HeldNetwork(std::shared_ptr<const Network> network)
      : about_(std::move(network)), graph_(std::shared_ptr<const Graph>(about_, &about_->graph)) {
    check_network(*about_);
  }

  /// The network must outlive this, unchanged.
  HeldNetwork(const Network& network)
      : HeldNetwork(std::shared_ptr<const Network>(std::shared_ptr<void>(), &network)) {}

  /// Of `about`, the graph is not used.
  HeldNetwork(Network about, GraphHandle graph)
      : about_(std::make_shared<const Network>(std::move(about))), graph_(std::move(graph)) {}

  const GraphHandle& graph() const { return graph_; }
  /// All but the graph, which this may lack.
  const Network& about() const { return *about_; }
  std::string name(Node v) const { return about_->name(v); }
  const std::vector<std::string>& names() const { return about_->names; }
  const std::optional<HiddenSpace>& hidden() const { return about_->hidden; }
  const Values& facts() const { return about_->facts; }
  const std::vector<std::string>& notes() const { return about_->notes; }

 private:
  std::shared_ptr<const Network> about_;
  GraphHandle graph_;
};

}  // namespace netfray

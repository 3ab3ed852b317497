#include "netfray/graph_handle.hpp"

#include <mutex>

namespace netfray {

struct GraphHandle::State {
  std::shared_ptr<const Graph> host{};
  std::shared_ptr<const gpu::DeviceGraph> device{};
  Graph owned{};  // what `host` points to, unless it is the caller's
  Node nodes = 0;
  Count edges = 0;
  const Graph* changing = nullptr;
  std::mutex mutex{};
};

GraphHandle::GraphHandle(std::shared_ptr<const Graph> graph)
    : GraphHandle(nullptr, graph->nodes, graph->edges.size()) {
  check_graph(*graph);
  state_->host = std::move(graph);
}

GraphHandle::GraphHandle(Graph graph) : GraphHandle(nullptr, graph.nodes, graph.edges.size()) {
  check_graph(graph);
  keep(std::move(graph));
}

Graph GraphHandle::take(const Backend& backend) && {
  const Graph& graph = host(backend);
  if (state_.use_count() == 1 && &graph == &state_->owned) return std::move(state_->owned);
  return graph;
}

GraphHandle GraphHandle::borrow(const Graph& graph) {
  return GraphHandle(std::shared_ptr<const Graph>(std::shared_ptr<void>(), &graph));
}

GraphHandle::GraphHandle(const Graph* graph) {
  if (graph != nullptr) (state_ = std::make_shared<State>())->changing = graph;
}

GraphHandle::GraphHandle(std::shared_ptr<const gpu::DeviceGraph> graph, Node nodes, Count edges)
    : state_(std::make_shared<State>()) {
  state_->device = std::move(graph);
  state_->nodes = nodes;
  state_->edges = edges;
}

Node GraphHandle::nodes() const {
  return state_->changing != nullptr ? state_->changing->nodes : state_->nodes;
}

Count GraphHandle::edges() const {
  return state_->changing != nullptr ? state_->changing->edges.size() : state_->edges;
}

void GraphHandle::check() const {
  if (state_->changing != nullptr) check_graph(*state_->changing);
}

bool GraphHandle::weighted() const {
  const Graph* graph = on_host();
  return graph != nullptr && graph->weighted();
}

bool GraphHandle::directed() const {
  const Graph* graph = on_host();
  return graph != nullptr && graph->directed;
}

bool GraphHandle::plain() const {
  const Graph* graph = on_host();
  return graph == nullptr || graph->plain();
}

const Graph* GraphHandle::on_host() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->changing != nullptr ? state_->changing : state_->host.get();
}

std::shared_ptr<const gpu::DeviceGraph> GraphHandle::on_device() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->device;
}

void GraphHandle::keep(Graph downloaded) const {
  const std::scoped_lock lock(state_->mutex);
  if (state_->host) return;
  state_->owned = std::move(downloaded);
  state_->host = {std::shared_ptr<void>(), &state_->owned};
}

void GraphHandle::keep(std::shared_ptr<const gpu::DeviceGraph> uploaded) const {
  const std::scoped_lock lock(state_->mutex);
  if (state_->changing == nullptr) state_->device = std::move(uploaded);
}

}  // namespace netfray

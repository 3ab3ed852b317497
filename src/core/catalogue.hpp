#pragma once

/// Calls `Type function()`, which another file of the namespace defines. With it, an entry of a
/// catalogue takes one line, and no header.
#define NETFRAY_DECLARED(Type, function) \
  [] {                                   \
    extern Type function();              \
    return function();                   \
  }()

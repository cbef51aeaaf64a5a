// The built-in shapes. All wind anticlockwise seen from outside.
#pragma once

#include "core/mesh.h"

#include <glm/vec2.hpp>

#include <string>

namespace lessons {

// "sphere", "torus", "cube", "plane" or "quad". The first two use `segments`.
core::Mesh makeShape(const std::string& name, glm::ivec2 segments);

} // namespace lessons

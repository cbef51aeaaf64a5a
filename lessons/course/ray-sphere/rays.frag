#version 330 core
#include "ray_camera.glsl"

out vec4 fragColor;

void main() {
    vec3 w = rayDirection();
    fragColor = vec4(0.5 + 0.5 * w, 1.0);
}

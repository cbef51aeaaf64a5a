#version 330 core
#include "harmonics.glsl"
uniform int index;
in vec3 direction, eyeNormal;
out vec4 color;

void main() {
    const vec3 zero = vec3(0.92), positive = vec3(1.0, 0.58, 0.1), negative = vec3(0.15, 0.5, 1.0);
    float value = Y(index, normalize(direction));
    vec3 paint = mix(zero, value > 0.0 ? positive : negative, min(abs(value) / 0.35, 1.0));
    float shade = 0.66 + 0.36 * dot(normalize(eyeNormal), vec3(-0.36, 0.48, 0.8));
    color = vec4(paint * shade, 1.0);
}

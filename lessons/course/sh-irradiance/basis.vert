#version 330 core
#include "harmonics.glsl"
in vec4 position;
uniform mat4 view, projection;
uniform int index;
uniform float lobes;
out vec3 direction, eyeNormal;

vec3 surface(vec3 d) {
    d = normalize(d);
    return d * mix(0.46, 0.002 + abs(Y(index, d)), lobes);
}

void main() {
    direction = position.xyz;
    vec3 t = normalize(cross(direction, vec3(0.31, 0.83, 0.46))) * 0.02, b = cross(direction, t);
    eyeNormal = mat3(view) * normalize(cross(surface(direction + t) - surface(direction - t),
                                             surface(direction + b) - surface(direction - b)));
    // A row for each l and a column for each m. Every shape turns in its own place.
    int l = band(index), m = index - l * (l + 1);
    vec3 place = vec3(1.18 * float(m), 1.02 - 0.98 * float(l), -3.0);
    gl_Position = projection * vec4(place + mat3(view) * surface(direction), 1.0);
}

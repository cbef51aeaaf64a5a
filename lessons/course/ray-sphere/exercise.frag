#version 330 core
#include "ray_camera.glsl"

uniform vec3 center;
uniform float radius;
uniform vec3 lamp;
uniform vec3 sphereColor;
uniform float ambient;
out vec4 fragColor;

void main() {
    vec3 origin = rayOrigin();
    vec3 w = rayDirection();
    vec3 C = center - origin;
    float b = dot(w, C);
    float discriminant = b * b - dot(C, C) + radius * radius;
    if (discriminant < 0.0)
        discard;
    float t = b;
    vec3 p = origin + t * w;
    vec3 n = normalize(p - center);
    float NoL = dot(n, normalize(lamp - p));
    fragColor = vec4(sqrt(sphereColor * (ambient + NoL)), 1.0);
}

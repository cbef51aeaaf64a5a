#version 330 core
#include "ray_camera.glsl"
#include "tiles.glsl"

uniform vec4 plane;
uniform vec3 background;
out vec4 fragColor;

void main() {
    vec3 origin = rayOrigin();
    vec3 w = rayDirection();
    float height = dot(plane, vec4(origin, 1.0));
    float rate = dot(plane, vec4(w, 0.0));
#if MISSING_MINUS
    float t = height / rate;
#else
    float t = -height / rate;
#endif

    vec3 c = background;
#if BEHIND_EYE
    if (rate != 0.0) {
#else
    if (rate != 0.0 && t >= 0.0) {
#endif
#if SHOW == 0
        c = vec3(1.0);
#elif SHOW == 1
        c = vec3(0.42, 0.72, 1.0) * tiles(origin + t * w, t);
        c = mix(background, c, exp(-0.01 * t * t)); // haze, to show distance
#else
        c = origin + t * w;
#endif
    }
    fragColor = vec4(c, 1.0);
}

#version 330 core
#include "ray_camera.glsl"
#include "tiles.glsl"

uniform vec4 planes[6];
uniform int planeCount;
uniform vec3 faceColors[6];
uniform vec3 towardLight;
uniform vec3 background;
out vec4 fragColor;

// The face by which the ray enters the body, at t0. −1 for a miss.
int hitBody(vec3 origin, vec3 w, out float t0) {
    t0 = -1000.0;
    float t1 = 1000.0;
    int face = -1;
    for (int i = 0; i < planeCount; ++i) {
        float height = dot(planes[i], vec4(origin, 1.0));
        float rate = dot(planes[i], vec4(w, 0.0));
        if (rate == 0.0 && height > 0.0) // parallel, and outside
            return -1;
        float t = -height / rate;
        if (rate < 0.0 && t > t0) { // a later entry
            t0 = t;
            face = i;
        }
        if (rate > 0.0 && t < t1) // an earlier exit
            t1 = t;
    }
#if NO_EXIT_TEST
    return 0.0 < t0 ? face : -1;
#else
    return 0.0 < t0 && t0 < t1 ? face : -1;
#endif
}

void main() {
    vec3 origin = rayOrigin();
    vec3 w = rayDirection();
    float t;
    int face = hitBody(origin, w, t);
    vec3 c = background;
    if (face >= 0) {
        vec3 p = origin + t * w;
#if LIT
        vec3 n = normalize(planes[face].xyz);
        float NoL = dot(n, normalize(towardLight));
        c = sqrt(vec3(0.9, 0.42, 0.12) * (0.1 + max(NoL, 0.0)));
#else
        c = faceColors[face] * tiles(p, t);
#endif
        c = mix(background, c, exp(-0.005 * t * t)); // haze, to show distance
    }
    fragColor = vec4(c, 1.0);
}

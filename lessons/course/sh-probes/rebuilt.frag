#version 330 core
#include "harmonics.glsl"
#include "harmonics_display.glsl"
#include "panorama.glsl"
uniform sampler2D probe;
uniform vec2 resolution;
uniform vec3 L[9], backdrop;
uniform int highestBand;
out vec4 color;

vec3 rebuild(vec3 d) {
    vec3 radiance = vec3(0.0);
    for (int i = 0; i < 9; ++i)
        if (band(i) <= highestBand)
            radiance += L[i] * Y(i, d);
    return radiance;
}

void main() {
    float height = floor(0.49 * resolution.y); // of each map
    vec2 lower = gl_FragCoord.xy / vec2(resolution.x, height);
    vec2 upper = lower - vec2(0.0, resolution.y / height - 1.0);
    color = vec4(backdrop, 1.0);
    if (upper.t > 0.0)
        color.rgb = display(lookUp(probe, upper));
    else if (lower.t < 1.0)
        color.rgb = display(rebuild(directionAt(lower)));
}

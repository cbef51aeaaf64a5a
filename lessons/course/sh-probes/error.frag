#version 330 core
#include "harmonics_irradiance.glsl"
#include "harmonics_display.glsl"
#include "panorama.glsl"
uniform sampler2D bruteForce;
uniform vec2 resolution;
uniform vec3 L[9], backdrop;
uniform int measure;
uniform float fullScale;
out vec4 color;

float percentError(vec2 st) {
    float exact = luminance(lookUp(bruteForce, st));
    float nine = luminance(irradiance(directionAt(st)));
    float total = 2.0 * sqrt(PI) * luminance(L[0]); // all the light that comes in
    return 100.0 * (nine - exact) / max(measure == 0 ? total : exact, 1e-6);
}

// The scale, with a notch at every quarter.
vec3 legend(float s) {
    float x = (s - 0.5) / 0.4;
    float fromNotch = abs(x - round(2.0 * x) / 2.0) * 0.4 * resolution.x;
    return abs(x) > 1.0 ? backdrop : mix(backdrop, signedColor(x), smoothstep(0.5, 1.5, fromNotch));
}

void main() {
    vec2 p = gl_FragCoord.xy / resolution;
    float row = gl_FragCoord.y, gap = round(0.03 * resolution.y);
    color = vec4(backdrop, 1.0);
    if (row > 4.0 * gap)
        color.rgb = signedColor(
            percentError(vec2(p.s, (row - 4.0 * gap) / (resolution.y - 4.0 * gap))) / fullScale);
    else if (row > gap && row < 3.0 * gap)
        color.rgb = legend(p.s);
}

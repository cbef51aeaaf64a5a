#version 330 core
#include "harmonics.glsl"
#include "harmonics_display.glsl"
#include "panorama.glsl"
uniform sampler2D probe;
uniform vec2 resolution;
uniform int index;
out vec4 color;

void main() {
    vec2 st = gl_FragCoord.xy / resolution;
    float product = luminance(lookUp(probe, st)) * Y(index, directionAt(st));
    float x = 8.0 * exposure * product;
    color = vec4(signedColor(x / (0.6 + abs(x))), 1.0); // squeezed, to show both sun and sky
}

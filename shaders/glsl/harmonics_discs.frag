#version 330 core
#include "harmonics_irradiance.glsl"
#include "harmonics_display.glsl"
uniform vec2 resolution;
uniform vec3 backdrop;
out vec4 color;

void main() {
    vec2 p = gl_FragCoord.xy / resolution * vec2(4.0, 2.0) - vec2(2.0, 1.0);
    float side = p.x < 0.0 ? 1.0 : -1.0; // the left disc faces up, the right one down
    float u = p.x + side, v = p.y;
    float yy = 1.0 - u * u - v * v;
    color = vec4(backdrop, 1.0);
    if (yy >= 0.0) {
        vec3 n = vec3(u, side * sqrt(yy), v);
        color.rgb = display(matte(irradiance(n)));
    }
}

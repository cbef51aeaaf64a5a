#version 330 core
#include "harmonics_display.glsl"
#include "panorama.glsl"
uniform sampler2D probe;
uniform vec2 resolution;
out vec4 color;

void main() {
    vec2 st = gl_FragCoord.xy / resolution;
    color = vec4(display(lookUp(probe, st)), 1.0);
#if CIRCLES
    // Circles of one size on the sphere, every 30° of latitude and 60° of longitude.
    vec2 centre = (floor(st * 6.0) + 0.5) / 6.0;
    float apart = distance(directionAt(st), directionAt(centre));
    float inside = 1.0 - smoothstep(0.114, 0.124, apart);
    color.rgb = mix(color.rgb, vec3(1.0, 0.7, 0.2), 0.8 * inside);
#endif
}

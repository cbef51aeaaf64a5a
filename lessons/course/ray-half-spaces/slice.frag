#version 330 core
// No rays yet: the picture is the slice z = 0, with x and y from −1 to 1.

uniform vec2 resolution;
uniform vec4 plane;
out vec4 fragColor;

const vec3 INSIDE = vec3(0.2, 0.5, 0.85), OUTSIDE = vec3(0.12, 0.13, 0.16);

// 1 within about a pixel of where f is zero.
float line(float f) {
    return 1.0 - smoothstep(0.0, 1.5 * fwidth(f) + 1e-6, abs(f));
}

void main() {
    vec2 xy = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
    float f = dot(plane, vec4(xy, 0.0, 1.0));
    vec3 c = f < 0.0 ? INSIDE : OUTSIDE;
    c += 0.2 * line(sin(4.0 * 3.14159265 * f)); // every quarter
    fragColor = vec4(mix(c, vec3(1.0), line(f)), 1.0);
}

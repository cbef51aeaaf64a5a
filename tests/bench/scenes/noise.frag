#version 330 core
uniform vec2 resolution;
out vec4 color;

float hash(vec2 cell) {
    return fract(sin(dot(cell, vec2(17.3, 61.9))) * 9731.0);
}

float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), f.x), f.y);
}

void main() {
    vec2 p = 6.0 * gl_FragCoord.xy / resolution.y;
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 6; ++octave, p *= 2.03, weight *= 0.5)
        sum += weight * noise(p);
    color = vec4(vec3(sum), 1.0);
}

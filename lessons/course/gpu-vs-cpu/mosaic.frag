#version 330 core

uniform vec2 tiles; // how many, across and along
uniform vec3 glazeA, glazeB;
uniform vec3 eyeLight;
uniform float exponent;
in vec3 P, N;
in vec2 st;
out vec4 fragColor;

// A number from 0 to 1 that looks random, for each tile.
float hash(vec2 tile) {
#if SIN_HASH
    return fract(sin(dot(tile, vec2(127.1, 311.7))) * 43758.5453);
#else
    uint h = uint(tile.x) * 2654435761u + uint(tile.y) * 2246822519u;
    h = (h ^ (h >> 15)) * 3266489917u;
    return float(h >> 8) / 16777216.0;
#endif
}

void main() {
    vec2 p = abs(st) * tiles;
    // Tiles fade to one colour at their joints, so it does not matter which way floor() falls.
    vec2 inside = smoothstep(0.0, 0.14, 0.5 - abs(fract(p) - 0.5));
    vec3 glaze = mix(0.6 * glazeA, mix(glazeA, glazeB, hash(floor(p))), inside.x * inside.y);

    vec3 n = normalize(N);
    float RoV = dot(reflect(-eyeLight, n), normalize(-P));
#if NEGATIVE_POW
    float highlight = pow(RoV, exponent);
#else
    float highlight = pow(max(RoV, 0.0), exponent);
#endif
    fragColor = vec4(glaze * (0.3 + 0.75 * max(dot(n, eyeLight), 0.0)) + 0.5 * highlight, 1.0);
}

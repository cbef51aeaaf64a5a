#version 330 core
// Each operation is defined where x ≥ 0, on the right, and undefined on the left.

uniform vec2 resolution;
uniform vec3 palette[4];
uniform float exponent;
out vec4 fragColor;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
    float x = p.x + 0.06 * sin(7.0 * p.y);
    int band = int(floor(3.7 * x));
#if OPERATION == 0
    vec3 c = palette[band];
#elif OPERATION == 1
    vec3 c = palette[1] * (0.6 + 0.13 * float(band % 4));
#elif OPERATION == 2
    vec3 c = mix(palette[0], palette[3], pow(x, exponent));
#else
    vec3 c = mix(palette[0], palette[3], sqrt(x));
#endif
    fragColor = vec4(c, 1.0);
}

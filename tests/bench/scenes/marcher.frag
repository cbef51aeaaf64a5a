#version 330 core
uniform vec2 resolution;
out vec4 color;

float scene(vec3 p) {
    vec3 cell = vec3(mod(p.x, 3.0) - 1.5, p.y, mod(p.z, 3.0) - 1.5);
    float ring = length(vec2(length(cell.xz) - 0.8, cell.y)) - 0.25;
    return min(min(ring, length(cell - vec3(0.0, 0.5, 0.0)) - 0.4), p.y + 0.6);
}

void main() {
    vec3 origin = vec3(0.0, 2.0, 0.0);
    vec3 w = normalize(vec3((gl_FragCoord.xy - 0.5 * resolution) / resolution.y - vec2(0.0, 0.4), -1.0));
    float t = 0.0;
    for (int i = 0; i < 80; ++i) {
        float d = scene(origin + t * w);
        if (d < 0.001 || t > 40.0)
            break;
        t += d;
    }
    vec3 p = origin + t * w;
    vec2 h = vec2(0.002, 0.0);
    vec3 n = normalize(vec3(scene(p + h.xyy), scene(p + h.yxy), scene(p + h.yyx)) - scene(p));
    color = vec4(vec3(0.1 + max(dot(n, vec3(0.48, 0.8, 0.36)), 0.0)) * exp(-0.08 * t), 1.0);
}

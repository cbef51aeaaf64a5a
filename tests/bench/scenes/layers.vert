#version 330 core
// The first 16 triangles each cover the picture, from back to front. The rest are dropped.
out vec3 P, N;

void main() {
    int layer = gl_VertexID / 3;
    vec2 corner = vec2[](vec2(-1, -1), vec2(3, -1), vec2(-1, 3))[gl_VertexID % 3];
    P = vec3(corner, -3.0);
    N = vec3(corner, 1.0 + float(layer));
    gl_Position = layer < 16 ? vec4(corner, 0.9 - 0.1 * float(layer), 1.0) : vec4(0.0, 0.0, 2.0, 1.0);
}

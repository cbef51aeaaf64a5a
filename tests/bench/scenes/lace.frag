#version 330 core
in vec3 N;
in vec2 st;
out vec4 color;

void main() {
    if (length(fract(st * vec2(40.0, 20.0)) - 0.5) < 0.4)
        discard;
    color = vec4(vec3(abs(normalize(N).z)), 1.0);
}

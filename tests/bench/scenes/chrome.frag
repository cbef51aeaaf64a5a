#version 330 core
in vec3 P, N;
uniform samplerCube sky;
out vec4 color;

void main() {
    color = texture(sky, reflect(normalize(P), normalize(N)));
}

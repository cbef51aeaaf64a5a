#version 330 core

out vec4 fragColor;

void main() {
    fragColor = vec4(1.0, 0.98, 0.88, 1.0);
}

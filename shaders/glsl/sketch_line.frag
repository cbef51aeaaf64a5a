#version 330 core

in vec4 ink;
out vec4 fragColor;

void main() {
    fragColor = ink;
}

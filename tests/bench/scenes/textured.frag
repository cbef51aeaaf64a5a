#version 330 core
in vec2 st;
uniform sampler2D image;
out vec4 color;

void main() {
    color = texture(image, 60.0 * st);
}

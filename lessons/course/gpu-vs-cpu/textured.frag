#version 330 core

uniform sampler2D image;
uniform float repeats;
in vec2 st;
out vec4 fragColor;

void main() {
    fragColor = texture(image, repeats * st);
}

#version 330 core

in vec4 position;
in vec2 texCoord;
uniform mat4 mvp;
uniform float spokes;
flat out vec3 color; // one colour a triangle, so only coverage can differ

void main() {
    bool isOdd = int(texCoord.s * spokes + 0.5) % 2 == 1;
    vec3 hue = 0.62 + 0.38 * cos(6.2832 * texCoord.s + vec3(0.0, 2.1, 4.2));
    color = isOdd ? hue : vec3(0.08, 0.09, 0.11);
    gl_Position = mvp * position;
}

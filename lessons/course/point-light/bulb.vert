#version 330 core
// A small ball that shows where the light is.

in vec4 position;
uniform mat4 view, projection;
uniform vec4 lightPosition;

void main() {
    gl_Position = projection * view * vec4(lightPosition.xyz + 0.13 * position.xyz, 1.0);
}

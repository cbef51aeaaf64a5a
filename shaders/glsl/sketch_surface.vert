#version 330 core

layout(location = 0) in vec4 position;
layout(location = 1) in vec3 normal;
uniform mat4 model, view, projection;
out vec3 P, N; // in world space

void main() {
    P = (model * position).xyz;
    N = transpose(inverse(mat3(model))) * normal;
    gl_Position = projection * view * model * position;
}

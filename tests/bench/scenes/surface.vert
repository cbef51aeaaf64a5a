#version 330 core
in vec4 position;
in vec3 normal;
in vec2 texCoord;
uniform mat4 modelView, projection;
uniform mat3 normalMatrix;
out vec3 P, N;
out vec2 st;

void main() {
    P = (modelView * position).xyz;
    N = normalMatrix * normal;
    st = texCoord;
    gl_Position = projection * vec4(P, 1.0);
}

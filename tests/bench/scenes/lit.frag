#version 330 core
in vec3 P, N;
uniform vec3 lightPos;
uniform float shininess;
out vec4 color;

void main() {
    vec3 n = normalize(N), e = normalize(-P), sum = vec3(0.05);
    for (int i = 0; i < LIGHTS; ++i) {
        vec3 l = normalize(lightPos + vec3(1.0 + 0.2 * float(i), 2.0 - 0.1 * float(i), 4.0) - P);
        float highlight = pow(max(dot(n, normalize(l + e)), 0.0), shininess);
        sum += (vec3(0.8, 0.5, 0.2) * max(dot(n, l), 0.0) + 0.5 * highlight) / float(LIGHTS);
    }
    color = vec4(sum, 1.0);
}

uniform mat4 M[3]; // red, green and blue

vec3 irradiance(vec3 normal) {
    vec4 n = vec4(normal, 1.0);
    return vec3(dot(n, M[0] * n), dot(n, M[1] * n), dot(n, M[2] * n));
}

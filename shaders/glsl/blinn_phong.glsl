// Ambient, diffuse and specular light, after Angel and Shreiner. A "product" is the light's colour
// times the material's.

uniform vec3 ambientProduct;
uniform vec3 diffuseProduct;
uniform vec3 specularProduct;
uniform float shininess;

// N is the normal, L points to the light and E to the eye.
vec3 shade(vec3 N, vec3 L, vec3 E) {
    vec3 c = ambientProduct;
    float diffuse = max(dot(N, L), 0.0);
    c += diffuseProduct * diffuse;
    float specular = 0.0;
    if (dot(N, L) >= 0.0) {
#if SPECULAR_MODEL == 0
        vec3 H = normalize(L + E);
        specular = pow(max(dot(N, H), 0.0), shininess);
#else
        vec3 R = reflect(-L, N);
        specular = pow(max(dot(R, E), 0.0), shininess);
#endif
    }
    c += specularProduct * specular;
    return c;
}

#version 330 core

struct Material {
    float ambient; // a share of the diffuse colour
    vec4 diffuse;  // alpha is 1 − transparency
    vec3 specular, emissive;
    float shininess;
};
uniform Material material;
uniform sampler2D image;
uniform mat4 view, modelView;
in vec3 P, eyeNormal;
in vec2 st;
out vec4 fragColor;

#if SCENE_LIGHTS > 0
const int AMBIENT = 0, DIFFUSE = 1, SPECULAR = 2, POSITION = 3, ATTENUATION = 4, SPOT = 5, AXIS = 6;
uniform vec4 lights[7 * SCENE_LIGHTS];

float spot(float cosAlpha, float beamWidth, float cutOffAngle) {
#if SPOT_FALLOFF
    float k = cos(beamWidth / 4.0);
    if (cosAlpha <= k)
        return 0.0;
    return pow((1.0 - k) / max(1.0 - cosAlpha, 1e-7), cutOffAngle / beamWidth);
#else
    float alpha = acos(clamp(cosAlpha, -1.0, 1.0));
    if (alpha >= cutOffAngle)
        return 0.0;
    return alpha <= beamWidth ? 1.0 : (cutOffAngle - alpha) / (cutOffAngle - beamWidth);
#endif
}

// The weight w of the light whose rows start at k, and the unit vector L toward it.
float weight(int k, out vec3 L) {
#if LIGHTS_IN_MODEL_SPACE
    mat4 toEye = modelView;
#else
    mat4 toEye = view;
#endif
    vec4 position = toEye * lights[k + POSITION];
    L = normalize(position.xyz - position.w * P);
    if (position.w == 0.0) // directional
        return 1.0;

    float d = distance(position.xyz, P);
    vec4 a = lights[k + ATTENUATION]; // a₀, a₁, a₂ and the radius
    if (d > a.w)
        return 0.0;
    float q = a.x + a.y * d + a.z * d * d;
    vec4 cone = lights[k + SPOT];
    if (cone.w == 0.0) // a point light
        return 1.0 / max(q, 1.0);

    vec3 axis = normalize((toEye * lights[k + AXIS]).xyz);
    float s = spot(dot(-L, axis), cone.x, cone.y);
#if SPOT_FALLOFF
    return clamp(s / q, 0.0, 1.0);
#else
    return s / max(q, 1.0);
#endif
}
#endif

void main() {
    vec3 N = normalize(eyeNormal);
#if FIXED_VIEWER
    vec3 V = vec3(0.0, 0.0, 1.0);
#else
    vec3 V = normalize(-P);
#endif
#if !TEXTURED
    vec3 D = material.diffuse.rgb;
#elif COMBINE == 1
    vec3 D = material.diffuse.rgb * texture(image, st).rgb;
#else
    vec3 D = texture(image, st).rgb;
#endif
    vec3 ambient = material.ambient * D;
#if TEXTURED && COMBINE == 2
    D = 0.5 * (material.diffuse.rgb + D);
#endif

    vec3 c = material.emissive;
#if GLOBAL_AMBIENT
    c += 0.05 * ambient;
#endif
#if SCENE_LIGHTS > 0
    for (int k = 0; k < 7 * SCENE_LIGHTS; k += 7) {
        if (lights[k + DIFFUSE].a == 0.0) // off: all zeros, with no direction to normalise
            continue;
        vec3 L;
        float w = weight(k, L);
        vec3 H = normalize(L + V);
        float NoH = dot(N, H);
        float highlight = NoH > 0.0 ? pow(NoH, material.shininess) : 0.0;
        c += w * (lights[k + AMBIENT].rgb * ambient
                + lights[k + DIFFUSE].rgb * D * max(dot(N, L), 0.0)
                + lights[k + SPECULAR].rgb * material.specular * highlight);
    }
#endif
    fragColor = vec4(c, material.diffuse.a);
}

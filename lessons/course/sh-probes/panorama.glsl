// A latitude-longitude map has +y at the top, -z in the middle and +x to the right of that.

vec3 directionAt(vec2 st) {
    float theta = PI * (1.0 - st.t), phi = PI * (2.0 * st.s - 1.0);
    return vec3(sin(theta) * sin(phi), cos(theta), -sin(theta) * cos(phi));
}

vec3 lookUp(sampler2D map, vec2 st) {
    float edge = 0.5 / float(textureSize(map, 0).y); // the map wraps sideways, not over the poles
    return texture(map, vec2(st.s, clamp(st.t, edge, 1.0 - edge))).rgb;
}

vec3 lookToward(sampler2D map, vec3 d) {
    return lookUp(map, 0.5 + vec2(0.5 * atan(d.x, -d.z), atan(d.y, length(d.xz))) / PI);
}

float luminance(vec3 c) {
    return dot(c, vec3(0.2126, 0.7152, 0.0722));
}

// Blue at -1, white at 0 and orange at 1: colours that colour-blind viewers can tell apart.
vec3 signedColor(float x) {
    vec3 end = x < 0.0 ? vec3(0.05, 0.3, 0.72) : vec3(0.9, 0.4, 0.0);
    return mix(vec3(0.96), end, min(abs(x), 1.0));
}

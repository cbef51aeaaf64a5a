float cubeAngle(int k) {
    return 2.0 * PI * float(k) / 20.0;
}

vec3 cubeColor(int k) {
    return 0.5 + 0.5 * cos(cubeAngle(k) + vec3(0.0, 2.1, 4.2));
}

// Centre and half-size.
vec4 movingCube(int k, float T) {
    float a = cubeAngle(k);
#if TIME_ZERO
    float x = 0.5 * cos(a / T) * sin(T);
#else
    float x = T == 0.0 ? 0.0 : 0.5 * cos(a / T) * sin(T);
#endif
    return vec4(x, 0.5 * sin(a - T), -0.3 * a, 0.03 * float(k));
}

vec4 ringCube(int k) {
    float a = cubeAngle(k);
    return vec4(0.5 * cos(a), 0.5 * sin(a), -3.0, 0.06 * a);
}

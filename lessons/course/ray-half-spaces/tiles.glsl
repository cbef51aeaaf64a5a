// Faint tiles, to show depth: 0.8 or 1 at the point p, blurred more as its distance t grows.
float tiles(vec3 p, float t) {
    vec3 wave = cos(4.0 * 3.14159265 * p);
    float blur = 0.002 + 0.004 * t * t;
    return mix(0.8, 1.0, smoothstep(-blur, blur, wave.x * wave.y * wave.z));
}

// The host's part: a light node's fields become seven vec4s, in world space.

vec4 packedRow(int index, int row) {
    SceneLight node = scene.lights[index];
    if (index >= SCENE_LIGHTS || !node.on)
        return vec4(0.0);
#if SPOT_FALLOFF
    float cutOff = node.cutOffAngle;
    float beam = node.beamWidth;
#else
    float cutOff = min(node.cutOffAngle, PI / 2.0);
    float beam = min(node.beamWidth, cutOff);
#endif
    vec4 rows[7] = vec4[7](
        vec4(node.color * node.ambientIntensity, 1.0),
        vec4(node.color * node.intensity, 1.0),
        vec4(node.color * node.intensity, 1.0),
        node.type == DIRECTIONAL ? vec4(-node.direction, 0.0) : vec4(node.location, 1.0),
        vec4(node.attenuation, node.radius),
        node.type == SPOT ? vec4(beam, cutOff, 0.0, 1.0) : vec4(0.0),
        node.type == SPOT ? vec4(node.direction, 0.0) : vec4(0.0));
    return rows[row];
}

// The curves of the plots.

float standardSpot(float alpha, SceneLight node) {
    float cutOff = min(node.cutOffAngle, PI / 2.0);
    float beam = min(node.beamWidth, cutOff);
    return alpha >= cutOff ? 0.0 : alpha <= beam ? 1.0 : (cutOff - alpha) / (cutOff - beam);
}

float tutorialSpot(float alpha, SceneLight node) {
    float k = cos(node.beamWidth / 4.0);
    float ratio = (1.0 - k) / max(1.0 - cos(alpha), 1e-7);
    return cos(alpha) <= k ? 0.0 : min(pow(ratio, node.cutOffAngle / node.beamWidth), 2.0);
}

float falloff(float d, SceneLight node) {
    return d > node.radius ? 0.0 : 1.0 / max(dot(node.attenuation, vec3(1.0, d, d * d)), 1.0);
}

// Returns the paint of a figure that has no painter.
fn mq_clay(material: u32) -> mq_Surface {
    var look: mq_Surface;
    look.color = vec3f(0.50, 0.42, 0.35);
    look.gloss = 0.12;
    look.material = material;
    return look;
}

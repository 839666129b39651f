// Blends that carry a colour and a material, so that one function serves both `shape` and `paint`.

// A distance with its paint, so that both can be blended at once.
struct Piece {
    distance: f32,
    color: vec3f,
    material: u32,
}

// The colours flow together over the weld, and the material is the nearer one's.
fn piece_union(a: Piece, b: Piece, weld: f32) -> Piece {
    let overlap = saturate(1.0 - abs(a.distance - b.distance) / max(weld, 1e-6));
    let is_b = b.distance < a.distance;
    let farther = 0.5 * overlap * overlap;
    return Piece(
        min(a.distance, b.distance) - 0.5 * weld * farther,
        mix(a.color, b.color, select(farther, 1.0 - farther, is_b)),
        select(a.material, b.material, is_b),
    );
}

// What lies in both.
fn piece_intersection(a: Piece, b: Piece, weld: f32) -> Piece {
    let both = piece_union(Piece(-a.distance, a.color, a.material), Piece(-b.distance, b.color, b.material), weld);
    return Piece(-both.distance, both.color, both.material);
}

// The cut face takes the cutter's colour and material.
fn piece_cut(solid: Piece, cutter: Piece, weld: f32) -> Piece {
    return piece_intersection(solid, Piece(-cutter.distance, cutter.color, cutter.material), weld);
}

// For `paint` to return, or to go on from.
fn piece_surface(piece: Piece) -> mq_Surface {
    var look: mq_Surface;
    look.color = piece.color;
    look.material = piece.material;
    return look;
}

//! Puts the shapes that were made by hand where their bones, sockets and parts are in one pose.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::bones::twin_names;
use super::{RigLayout, Transform};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::draft::Draft;
use crate::draft::outfit::qualified;
use crate::knob::name;
use crate::knob::pose::rotation_of;
use crate::knob::shape::{Shape, ShapeEffect};

/// After so many warnings about shapes, no more are given.
const MOST_WARNINGS: usize = 8;

/// A shape, or its twin, in one pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedShape {
    /// Its position among the figure's shapes.
    pub index: usize,
    /// It is `on` the place that `frame` is of, and has no picture.
    pub shape: Shape,
    pub frame: Transform,
    /// A twin is mirrored in its frame's x.
    pub is_twin: bool,
    /// The factor by which its position along its bone has been multiplied, since that bone has another length.
    pub stretch: f32,
    pub material: usize,
    /// The fingerprint of its picture.
    pub decal: Option<u64>,
}

/// What a shape can lie on.
#[derive(Clone, Copy)]
pub struct ShapePlace {
    pub frame: Transform,
    /// Its length, if it is a bone.
    pub bone_m: Option<f32>,
}

impl ShapePlace {
    /// Returns the factor by which a shape's position stretches with its bone.
    fn stretch(&self, shape: &Shape) -> f32 {
        self.bone_m.zip(shape.bone_m).map_or(1.0, |(now_m, then_m)| (now_m / then_m).max(1e-3))
    }
}

impl PlacedShape {
    /// Returns all that the field depends on, or `None` if the shape only paints.
    pub fn without_paint(&self) -> Option<impl PartialEq> {
        let Shape { kind, at_m, turn_deg, size_m, points_m, does, blend_m, .. } = &self.shape;
        let own = (kind, at_m, turn_deg, size_m, points_m, does, blend_m);
        (*does != ShapeEffect::Paint).then_some((own, self.frame, self.is_twin))
    }

    /// Returns the transform from the shape's own axes to the figure's. It keeps lengths.
    pub fn outward(&self) -> Affine3A {
        let (frame, flip) = (&self.frame, Vec3::ONE.with_x(if self.is_twin { -1.0 } else { 1.0 }));
        Affine3A::from_scale_rotation_translation(flip, frame.rotation, frame.position_m)
            * Affine3A::from_rotation_translation(
                rotation_of(self.shape.turn_deg),
                self.shape.at_m * frame.scale,
            )
    }
}

#[cfg(feature = "window")]
impl PlacedShape {
    /// Returns `shape`, which is the one that is placed here, as it must be to lie just as it does, but `on` another
    /// `place`. A twin becomes a shape of its own.
    pub fn moved_to(&self, shape: &Shape, on: &str, place: ShapePlace) -> Shape {
        let (frame, scale) = (place.frame, self.frame.scale / place.frame.scale);
        let flip = Vec3::ONE.with_x(if self.is_twin { -1.0 } else { 1.0 });
        let rotation = glam::Quat::from_affine3a(&(self.outward() * Affine3A::from_scale(flip)));
        let mut moved = Shape {
            on: on.into(),
            bone_m: place.bone_m,
            at_m: frame.inverse().affine().transform_point3(self.outward().translation.into()),
            turn_deg: crate::knob::pose::turn_deg_of(frame.rotation.inverse() * rotation),
            points_m: shape.points_m.iter().map(|it| it * flip.extend(1.0)).collect(),
            ..shape.clone()
        };
        moved.resize(scale);
        moved.rounded()
    }
}

impl RigLayout {
    /// Finds a socket, a bone or a landmark, or else a worn part.
    pub fn shape_place(&self, on: &str) -> Option<ShapePlace> {
        let of_part = || self.placements.iter().find(|(part, _)| name::same(part, on));
        let Some(anchor) = self.anchor(on) else {
            return of_part().map(|(_, &frame)| ShapePlace { frame, bone_m: None });
        };
        let is_socket = self.skeleton.sockets.iter().any(|socket| socket.name == on);
        let is_bone =
            !is_socket && anchor.bone > 0 && name::same(&self.skeleton.bones[anchor.bone].name, on);
        Some(ShapePlace { frame: anchor.frame, bone_m: is_bone.then_some(anchor.size) })
    }

    /// Adds the shapes of `draft`. `of_part` gives a part's own layout and its placement, if it is on.
    pub fn place_shapes<'a>(
        &mut self,
        draft: &Draft,
        of_part: impl Fn(usize) -> Option<(&'a Self, Transform)>,
    ) {
        let (outfit, mut warnings) = (&draft.figure.outfit, Vec::new());
        let mut found = std::collections::HashMap::new();
        for (index, listed) in
            outfit.shapes.iter().enumerate().filter(|(_, it)| !it.shape.is_hidden)
        {
            let own = if listed.piece == 0 {
                Some((&*self, Transform::IDENTITY))
            } else {
                of_part(listed.piece)
            };
            let (Some((layout, placement)), owner) = (own, &outfit.pieces[listed.piece].name)
            else {
                continue;
            };
            let mut find = |on: &str| {
                *found.entry((listed.piece, on.to_owned())).or_insert_with(|| {
                    let within = layout
                        .shape_place(on)
                        .map(|it| ShapePlace { frame: placement.compose(&it.frame), ..it });
                    within.or_else(|| self.shape_place(&qualified(owner, on)))
                })
            };
            let mut shape = draft.shape(index);
            if !shape.make_drawable() && warnings.len() < MOST_WARNINGS {
                warnings.push(format!(
                    "The shape `{}` has a size of 0 or less, which is drawn as 0.1 mm.",
                    shape.name
                ));
            }
            let Some(place) = find(&shape.on) else {
                let hint = || suggestion(&shape.on, layout.anchors().map(|(name, _)| name));
                warnings.extend((warnings.len() < MOST_WARNINGS).then(|| {
                    format!("The shape `{}` is kept but not drawn, since there is no bone, socket or part `{}`.{}", shape.name, shape.on, hint())
                }));
                continue;
            };
            // A piece that is drawn alone has its own shapes, and every cut and paint that is on no other part.
            let carrier =
                outfit.pieces.iter().position(|piece| piece.name == qualified(owner, &shape.on));
            let is_another = !outfit.shows(carrier.unwrap_or(listed.piece));
            if is_another && (shape.does == ShapeEffect::Add || carrier.is_some()) {
                continue;
            }
            let twin = shape.is_mirrored.then(|| {
                twin_names(&shape.on)
                    .find_map(|name| Some((find(&name)?, name)))
                    .unwrap_or((place, shape.on.clone()))
            });
            let (decal, material) =
                (shape.picture.take().map(|it| it.fingerprint), listed.material);
            for (side, (place, on)) in
                [(place, shape.on.clone())].into_iter().chain(twin).enumerate()
            {
                let stretch = place.stretch(&shape);
                let shape =
                    Shape { on, at_m: shape.at_m * Vec3::ONE.with_y(stretch), ..shape.clone() };
                self.shapes.push(PlacedShape {
                    index,
                    shape,
                    frame: place.frame,
                    is_twin: side > 0,
                    stretch,
                    material,
                    decal,
                });
            }
        }
        self.warnings.extend(warnings.into_iter().map(Diagnostic::warning));
    }
}

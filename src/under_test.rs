//! Gives this crate's integration tests access to its inside. Only `cargo test` compiles it, and
//! it panics where the program would report an error.

use std::path::Path;

use glam::{UVec2, Vec2, Vec3};

use crate::board::Look;
use crate::child::{ChildProcess, LaunchOptions};
use crate::draft::changes::knob_changes;
use crate::knob::{KnobKind, Value};
use crate::meadow::{Ground, LevelWindow, MeadowScene, PaintedTerrain, Terrain};
use crate::pixel::{SpriteMakerCache, SpriteOptions};
use crate::program::back_ends::BackEnd;
use crate::program::{CompilePlan, ProgramMode, kernel, shared_kernels_wgsl};
use crate::render::{KernelSet, Method, Quality, Renderer, Shot};
use crate::shaping::{Grab, GrabMap};
pub use crate::studio::HeadlessStudio;
use crate::view::{Bounds, Camera, MeadowSettings};
use crate::workbench::{LoadedSubject, WorkbenchFolder};

/// A subject with a child process that keeps running, so that trying many knob values compiles once.
pub struct TestSubject {
    subject: LoadedSubject,
    renderer: Renderer,
    sprite_makers: SpriteMakerCache,
    pub phase: f32,
}

/// The view of a drag's frames.
#[derive(Clone, Copy)]
pub struct TestDrag(Shot);

impl TestDrag {
    pub fn coarser(self, times: u32) -> Self {
        Self(self.0.coarser(times))
    }

    pub fn at_dusk(self) -> Self {
        Self(Shot { lighting: crate::view::Light::Dusk.lighting_at_yaw(30.0), ..self.0 })
    }
}

impl TestSubject {
    /// `binary` is the `maquette` executable.
    pub fn open(binary: &Path, folder: &Path, subject: &str) -> Self {
        let subject =
            WorkbenchFolder::locate(Some(folder), None).subject(subject).expect("the subject");
        Self {
            subject,
            renderer: Renderer::new(ChildProcess::new(LaunchOptions::new(binary.into()))),
            sprite_makers: SpriteMakerCache::default(),
            phase: 0.0,
        }
    }

    /// Reads the files again, and keeps the child process.
    pub fn reload(&mut self, folder: &Path) {
        self.subject = WorkbenchFolder::locate(Some(folder), None)
            .subject(&self.subject.label)
            .expect("the subject");
    }

    pub fn kernels_compiled(&self) -> u32 {
        self.renderer.kernels_compiled
    }

    pub fn set(&mut self, knob: &str, typed: impl std::fmt::Display) {
        self.subject.set(knob, &typed.to_string()).expect("a value for a knob");
    }

    /// Returns the least and the greatest corner of the figure's box.
    pub fn bounds_m(&mut self) -> [Vec3; 2] {
        let measured = self
            .renderer
            .measure(&self.subject.draft, Method::Live, self.phase)
            .expect("a measure");
        assert_eq!(measured.report.warnings, []);
        let bounds = measured.product.bounds.expect("a surface");
        [bounds.min_m, bounds.max_m]
    }

    /// Returns the position of a socket, a bone or a landmark.
    pub fn landmark_m(&mut self, name: &str) -> Vec3 {
        self.layout().anchor(name).expect("the rig has this name").frame.position_m
    }

    pub fn speed_m_per_s(&mut self) -> f32 {
        let layout = self.layout();
        self.subject.draft.speed_m_per_s(&layout)
    }

    /// Returns an `f32` member of the rig's struct.
    pub fn number(&mut self, name: &str) -> f32 {
        self.layout().numbers[name]
    }

    /// Returns the stations' positions for each tube with this `part`, or with `None` for every tube.
    pub fn paths_m(&mut self, part: Option<u32>) -> Vec<Vec<Vec3>> {
        let layout = self.layout();
        let tubes = layout.tubes.iter().filter(|tube| part.is_none_or(|part| tube.part == part));
        tubes.map(|tube| tube.stations.iter().map(|station| station.position_m).collect()).collect()
    }

    fn layout(&mut self) -> std::sync::Arc<crate::rig::RigLayout> {
        let probed = self.renderer.probe(&self.subject.draft, Method::Live, self.phase, Vec::new());
        probed.expect("a field").report.layout.expect("a rig")
    }

    pub fn distances_m(&mut self, points_m: Vec<Vec3>) -> Vec<f32> {
        self.renderer
            .probe(&self.subject.draft, Method::Live, self.phase, points_m)
            .expect("a field")
            .product
    }

    /// Paints a sprite. Returns its rows of material letters, where its feet are, and its picture.
    pub fn sprite(
        &mut self,
        size_px: u32,
        yaw_deg: f32,
    ) -> (Vec<String>, glam::IVec2, image::RgbaImage) {
        let settings = &mut self.subject.session.settings;
        (settings.pixels.yaw_deg, settings.view.phase) = (Some(yaw_deg), self.phase);
        let options =
            SpriteOptions::from_settings(settings, &self.subject.draft.figure.settings.sprite);
        let maker = self
            .sprite_makers
            .for_draft(&mut self.renderer, Method::Live, &self.subject.draft)
            .expect("a sprite maker");
        let sprite =
            maker.paint(&mut self.renderer, &options, maker.px_per_m(size_px)).expect("a sprite");
        let (palette, area) = (maker.palette(options.light), sprite.standing_extent());
        let rows = sprite.text(&palette).lines().map(Into::into).collect();
        (rows, -area.min, rgba(&sprite.picture(&palette, area)))
    }

    /// Returns the tuned renderer's picture and the plain one's, each fitted to a square.
    pub fn pictures(&mut self, yaw_deg: f32, side_px: u32) -> [image::RgbaImage; 2] {
        [Method::Live, Method::PlainLive].map(|method| self.fitted(method, yaw_deg, side_px))
    }

    pub fn picture(&mut self, yaw_deg: f32, side_px: u32) -> image::RgbaImage {
        self.fitted(Method::Live, yaw_deg, side_px)
    }

    /// Returns the unlit colours, and a function that gives a point's pixel and its depth in metres.
    pub fn colors(
        &mut self,
        yaw_deg: f32,
        side_px: u32,
    ) -> (image::RgbaImage, impl Fn(Vec3) -> Vec3 + use<>) {
        let shot = Shot {
            pass: crate::view::Pass::Color,
            quality: Quality::OneSample,
            ..self.shot(yaw_deg, side_px)
        };
        let drawn =
            self.renderer.draw(&self.subject.draft, Method::Live, &shot).expect("a picture");
        (rgba(&drawn.product), move |at_m| {
            shot.camera.project_px(at_m).extend(shot.camera.depth_m(at_m))
        })
    }

    /// Draws with the folded program, which reads no number from a buffer.
    pub fn folded_picture(&mut self, yaw_deg: f32, side_px: u32) -> image::RgbaImage {
        self.fitted(Method::Folded, yaw_deg, side_px)
    }

    /// Returns the studio's first picture after an edit, and that view from the fastest kernels.
    pub fn sketch_and_frame(&mut self, side_px: u32) -> [image::RgbaImage; 2] {
        crate::board::preflight(&mut self.renderer, &self.subject.draft, Method::Live)
            .expect("a figure that draws");
        let ground = Some(self.subject.session.settings.board.background);
        let shot = Shot { ground, quality: Quality::Interactive, ..self.shot(30.0, side_px) };
        [KernelSet::First, KernelSet::All].map(|kernels| {
            let draft = &self.subject.draft;
            self.renderer.prepare(draft, Method::Live, kernels).expect("kernels");
            rgba(&self.renderer.draw(draft, Method::Live, &shot).expect("a picture").product)
        })
    }

    /// Fits a camera to the figure as it is now, for the frames of a drag.
    pub fn start_drag(&mut self, yaw_deg: f32, side_px: u32) -> TestDrag {
        self.renderer.prepare(&self.subject.draft, Method::Live, KernelSet::All).expect("kernels");
        TestDrag(Shot { quality: Quality::Interactive, ..self.shot(yaw_deg, side_px) })
    }

    /// Draws the next frame of a drag, and returns also whether it needed no march.
    pub fn drag_frame(&mut self, TestDrag(shot): TestDrag) -> (image::RgbaImage, bool) {
        let drawn =
            self.renderer.draw(&self.subject.draft, Method::Live, &shot).expect("a picture");
        (rgba(&drawn.product), drawn.report.reused_geometry)
    }

    /// Draws that frame with the plain renderer.
    pub fn plain_frame(&mut self, TestDrag(shot): TestDrag) -> image::RgbaImage {
        let shot = Shot { quality: Quality::OneSample, ..shot };
        rgba(
            &self
                .renderer
                .draw(&self.subject.draft, Method::PlainLive, &shot)
                .expect("a picture")
                .product,
        )
    }

    /// Each drag is a start and an offset, in the pixels of `render --size 800x800`. Returns the knobs
    /// that each one changes, and how far short of the pointer the surface then is.
    pub fn grabs(&mut self, yaw_deg: f32, drags: &[[Vec2; 2]]) -> Vec<(Vec<String>, f32)> {
        let shot = self.shot(yaw_deg, 800);
        let [min_m, max_m] = self.bounds_m();
        let (draft, camera) = (&self.subject.draft, shot.camera);
        let map = GrabMap::measure(&mut self.renderer, draft, &shot, Bounds { min_m, max_m })
            .expect("a grab map");
        let grab = |&[at_px, by_px]: &[Vec2; 2]| {
            let grabbed = map.point_at(at_px, &[].into()).expect("skin");
            let depth_m = camera.depth_m(grabbed.point_m);
            let goal_px = grabbed.at_px + by_px;
            let ray_m = (-20..=20)
                .map(|step| camera.point_m(goal_px, depth_m * (1.0 + 0.001 * step as f32)));
            let turned = Grab::new(grabbed, 16.0).drag(by_px);
            let field = self.renderer.probe(&turned, Method::Live, self.phase, ray_m.collect());
            let missed_m = field.expect("a field").product.into_iter().fold(f32::MAX, f32::min);
            let names =
                knob_changes(draft, &turned).into_iter().map(|change| change.target.to_string());
            (names.collect(), missed_m.max(0.0) * camera.focal_px / depth_m)
        };
        drags.iter().map(grab).collect()
    }

    /// Returns where the side view puts the handles of a placed curve.
    pub fn handles_m(&mut self, name: &str) -> Vec<Vec3> {
        let (layout, draft) = (self.layout(), &self.subject.draft);
        let (knob, value) = draft.knobs().find(|(knob, _)| knob.name == name).expect("the knob");
        let (KnobKind::Curve { placed: Some(placed), .. }, Value::Curve(curve)) =
            (&knob.kind, value)
        else {
            panic!("{name} is no placed curve")
        };
        let profile =
            crate::rig::CurveOnFigure::locate(&layout, placed, curve).expect("its landmarks");
        curve.points().iter().map(|point| profile.point_m(curve, point.x)).collect()
    }

    /// Returns the message, with its place, that says why the figure cannot be drawn.
    pub fn refusal(&mut self) -> String {
        match crate::board::preflight(&mut self.renderer, &self.subject.draft, Method::Live) {
            Ok(_) => panic!("it draws"),
            Err(stop) => crate::diagnostic::Diagnostic::from(stop).to_string(),
        }
    }

    fn fitted(&mut self, method: Method, yaw_deg: f32, side_px: u32) -> image::RgbaImage {
        let shot = self.shot(yaw_deg, side_px);
        rgba(&self.renderer.draw(&self.subject.draft, method, &shot).expect("a picture").product)
    }

    fn shot(&mut self, yaw_deg: f32, side_px: u32) -> Shot {
        let (draft, settings) = (&self.subject.draft, &mut self.subject.session.settings);
        (settings.view.yaw_deg, settings.view.phase) = (Some(yaw_deg), self.phase);
        let look = Look::new(settings, &draft.figure);
        let measure =
            self.renderer.measure(draft, Method::Live, self.phase).expect("a measure").product;
        let size_px = UVec2::splat(side_px);
        look.shot(Camera::fitted(&measure, look.angles, size_px), size_px)
    }
}

/// One kernel, as wgpu would hand it to each system's driver.
pub struct TranslatedKernel {
    pub entry_point: String,
    pub spirv: Vec<u8>,
    pub msl: String,
    pub hlsl: String,
}

/// Translates the live and folded kernels of these figures and of the folder's grounds, and
/// the kernels that all figures share. Each comes with the name of its owner.
pub fn translated_kernels(folder: &Path, figures: &[String]) -> Vec<(String, TranslatedKernel)> {
    let workbench = WorkbenchFolder::locate(Some(folder), None);
    let figures = figures.iter().map(|name| workbench.subject(name).expect("a figure").draft);
    let grounds = workbench.names_in("grounds").into_iter();
    let grounds =
        grounds.map(|name| Ground::load(&workbench, &name).expect("a ground").draft.clone());
    let pictures = naga::front::wgsl::parse_str(&shared_kernels_wgsl()).expect("the engine's WGSL");
    let shared = kernel::Kernel::SHARED_KERNELS
        .map(|it| kernel::extract_entry_point(&pictures, it.entry_point()));
    let mut modules = vec![("pictures".to_owned(), shared.into())];
    for draft in figures.chain(grounds) {
        for mode in [ProgramMode::Live, ProgramMode::Folded] {
            let program = CompilePlan::new(&draft, mode).and_then(|plan| plan.compile());
            modules.push((draft.figure.name.clone(), program.expect("a program").kernel_modules()));
        }
    }
    let mut translated = Vec::new();
    for (owner, kernels) in modules {
        for kernel in kernels {
            let entry_point = kernel.entry_points[0].name.clone();
            let [spirv, msl, hlsl] = BackEnd::ALL.map(|back_end| {
                let failed = |error| panic!("{owner}, {entry_point}, {back_end:?}: {error}");
                back_end.write(&kernel).unwrap_or_else(failed)
            });
            let [msl, hlsl] = [msl, hlsl].map(|text| String::from_utf8(text).expect("text"));
            translated.push((owner.clone(), TranslatedKernel { entry_point, spirv, msl, hlsl }));
        }
    }
    translated
}

fn rgba(picture: &crate::picture::Picture) -> image::RgbaImage {
    let UVec2 { x: width, y: height } = picture.size_px();
    image::RgbaImage::from_raw(width, height, picture.bytes().into()).expect("its pixels")
}

/// The built-in meadow's ground, with its cache, as the studio moves over it.
pub struct TestMeadow {
    scene: MeadowScene,
    renderer: Renderer,
}

impl TestMeadow {
    pub fn open(binary: &Path, folder: &Path) -> Self {
        let MeadowSettings { ground, seed, season, .. } = Default::default();
        let ground = Ground::load(&WorkbenchFolder::locate(Some(folder), None), &ground)
            .expect("the ground");
        Self {
            scene: MeadowScene::new(PaintedTerrain::new(Terrain { ground, seed, season })),
            renderer: Renderer::new(ChildProcess::new(LaunchOptions::new(binary.into()))),
        }
    }

    /// Paints what the view lacks, and returns how many chunks that was.
    pub fn visit(&mut self, at_m: [f64; 2], level: u32, size_px: [u32; 2]) -> usize {
        let (land, window) =
            (&mut self.scene.land, LevelWindow::centred_on(at_m.into(), level, size_px.into()));
        let before = land.painted;
        land.paint_missing(&mut self.renderer, window, true).expect("chunks");
        land.painted - before
    }

    /// Composes a view from the chunks that have been painted so far.
    pub fn picture(&self, at_m: [f64; 2], level: u32, size_px: [u32; 2]) -> image::RgbaImage {
        rgba(&self.scene.picture(
            LevelWindow::centred_on(at_m.into(), level, size_px.into()),
            &[],
            Default::default(),
            false,
        ))
    }

    pub fn cache_bytes(&self) -> usize {
        self.scene.land.cache_bytes()
    }
}

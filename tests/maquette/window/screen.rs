//! A virtual display (Xvfb), whose pixels a test can read and to which xdotool sends input.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use glam::IVec2;

use crate::support::Folder;

/// The size of the display, which the studio's window fills.
pub const SIZE_PX: IVec2 = IVec2::new(1600, 1000);

/// A process that is killed when this is dropped.
pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Screen {
    pub display: String,
    framebuffer: PathBuf,
    _server: KillOnDrop,
}

/// The bounding box of some pixels. Both corners are inside it.
#[derive(Clone, Copy)]
pub struct ScreenBox {
    pub min: IVec2,
    pub max: IVec2,
}

impl ScreenBox {
    pub fn middle(self) -> IVec2 {
        (self.min + self.max) / 2
    }
}

impl Screen {
    pub fn start(folder: &Folder) -> Self {
        let (mut server, IVec2 { x, y }) = (Command::new("Xvfb"), SIZE_PX);
        let flags = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {x}x{y}x24 -fbdir");
        server.args(flags.split(' ')).arg(&folder.root);
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = KillOnDrop(server.expect("Xvfb: install xvfb, or run scripts/test"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        Self { display, framebuffer: folder.path("Xvfb_screen0"), _server: server }
    }

    pub fn xdotool(&self, line: &str) -> String {
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool: install it, or run scripts/test");
        String::from_utf8_lossy(&output.stdout).into()
    }

    pub fn point_at(&self, at: IVec2) {
        self.xdotool(&format!("mousemove {} {}", at.x, at.y));
    }

    pub fn click(&self, at: IVec2) {
        self.point_at(at);
        self.xdotool("click 1");
    }

    /// Returns the pixels in `columns` whose RGB colour passes `test`, row by row from the top.
    pub fn pixels(&self, columns: Range<i32>, test: impl Fn([u8; 3]) -> bool) -> Vec<IVec2> {
        // Xvfb's file is a header, and then blue, green, red and a spare byte for each pixel.
        let file = std::fs::read(&self.framebuffer).unwrap();
        let (pixels, _) = file[file.len() - 4 * SIZE_PX.element_product() as usize..].as_chunks();
        let passes = |at: &IVec2| {
            let [blue, green, red, _] = pixels[(at.y * SIZE_PX.x + at.x) as usize];
            test([red, green, blue])
        };
        let row = |y| columns.clone().map(move |x| IVec2::new(x, y));
        (0..SIZE_PX.y).flat_map(row).filter(passes).collect()
    }

    pub fn count(&self, columns: Range<i32>, test: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels(columns, test).len()
    }

    /// Groups those pixels into blobs that have an empty row between them, from the top. Blobs under
    /// 10 rows tall are left out, since the edge of a letter can have any colour.
    pub fn blobs(&self, columns: Range<i32>, test: impl Fn([u8; 3]) -> bool) -> Vec<ScreenBox> {
        let pixels = self.pixels(columns, test);
        let bounds = |group: &[IVec2]| ScreenBox {
            min: group.iter().copied().fold(IVec2::MAX, IVec2::min),
            max: group.iter().copied().fold(IVec2::MIN, IVec2::max),
        };
        let blobs = pixels.chunk_by(|above, below| below.y - above.y <= 1).map(bounds);
        blobs.filter(|blob| blob.max.y - blob.min.y >= 10).collect()
    }
}

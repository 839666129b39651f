//! Tests of the product as its users meet it. They are one binary, so that they link once.
//!
//! They need a Vulkan adapter, Xvfb, xdotool, glslang, Khronos's glTF validator, three.js and Chromium, which
//! `scripts/test` installs.

mod architecture;
mod bad_input;
mod bones;
mod building;
mod casts;
mod cervid;
mod commands;
mod comparing;
mod docs;
mod dragging;
mod fields;
mod files;
mod fitting;
mod games;
mod glsl;
mod gnome;
mod grabbing;
mod importing;
mod judgements;
mod kin;
mod language_server;
mod library;
#[cfg(target_os = "linux")]
mod manual_commands;
mod meadow;
mod mesh_clips;
mod mesh_maps;
mod mesh_options;
mod mesh_pictures;
mod meshes;
mod messages;
mod morphs;
mod palettes;
mod parts;
mod photos;
mod pixels;
mod poses;
mod replacing;
#[cfg(target_os = "linux")]
mod reviews;
mod rigs;
mod sessions;
mod shader_library;
mod shaders;
mod shapes;
mod sheets;
mod skins;
mod sprite_paint;
mod sprite_sheets;
mod studio;
mod support;
mod tracing;
mod units;
mod varying;
#[cfg(target_os = "linux")]
mod window;

//! Packs the texts that a session's takes have frozen, so that each is one line of its file. A packed text is its
//! UTF-8, compressed as by zlib, in base64.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

pub fn pack(text: &str) -> String {
    let mut bytes = Vec::new();
    ZlibEncoder::new(text.as_bytes(), Compression::default())
        .read_to_end(&mut bytes)
        .expect("memory can be read");
    BASE64_STANDARD.encode(bytes)
}

/// Returns the text, or why there is none. Its length is taken from `room_bytes`, which it must not exceed.
pub fn unpack(digits: &str, room_bytes: &mut u64) -> Result<String, String> {
    let damaged =
        |cause: &dyn std::fmt::Display| format!("This text of a take is damaged: {cause}.");
    let bytes = BASE64_STANDARD
        .decode(String::from_iter(digits.split_whitespace()))
        .map_err(|it| damaged(&it))?;
    let mut text = Vec::new();
    ZlibDecoder::new(&bytes[..])
        .take(*room_bytes + 1)
        .read_to_end(&mut text)
        .map_err(|it| damaged(&it))?;
    let too_large = "With its texts unpacked, this session is larger than a session may be.";
    *room_bytes = room_bytes.checked_sub(text.len() as u64).ok_or(too_large)?;
    String::from_utf8(text).map_err(|it| damaged(&it))
}

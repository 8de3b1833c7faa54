//! Fetches the page's fallback fonts, one at a time, while some text has a character that no font here can draw. A
//! page cannot read the system's fonts, and these are megabytes that most players never need.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use bevy::prelude::*;
use bevy::text::FontCx;
use parley::fontique::{Blob, FallbackKey, FontInfo, Script, SourceId, SourceInfo, SourceKind};

use super::{BackgroundTask, dom};

const MAX_FONT_BYTES: usize = 32 << 20;
/// The most characters that are remembered as missing. One is enough to fetch the next font.
const MAX_MISSING: usize = 256;

pub(super) fn plugin(app: &mut App) {
    let urls = dom::canvas().get_attribute("data-fonts").unwrap_or_default();
    app.insert_resource(FallbackFonts {
        urls: urls.split_whitespace().map(String::from).collect(),
        faces: Face::read(Blob::new(Arc::new(notosans::BOLD_TTF))).into_iter().collect(),
        missing: BTreeSet::new(),
        download: None,
    });
    let has_more = |fonts: Res<FallbackFonts>| !fonts.urls.is_empty() || fonts.download.is_some();
    app.add_systems(Last, (find_missing, fetch_next).chain().run_if(has_more));
}

#[derive(Resource)]
struct FallbackFonts {
    /// The fonts that have yet to be fetched.
    urls: VecDeque<String>,
    /// The game's own font, and those that have been fetched.
    faces: Vec<Face>,
    missing: BTreeSet<char>,
    download: Option<BackgroundTask<Result<Vec<u8>, String>>>,
}

struct Face {
    info: FontInfo,
    bytes: Blob<u8>,
}

impl Face {
    fn read(bytes: Blob<u8>) -> Option<Self> {
        let source = SourceInfo::new(SourceId::new(), SourceKind::Memory(bytes.clone()));
        Some(Self { info: FontInfo::from_source(source, 0)?, bytes })
    }

    fn can_draw(&self, character: char) -> bool {
        let charmap = self.info.charmap_index().charmap(self.bytes.as_ref());
        charmap.and_then(|charmap| charmap.map(character)).is_some_and(|glyph| glyph != 0)
    }
}

fn find_missing(
    texts: Query<&Text, Changed<Text>>,
    spans: Query<&TextSpan, Changed<TextSpan>>,
    mut fonts: ResMut<FallbackFonts>,
) {
    let FallbackFonts { faces, missing, .. } = &mut *fonts;
    let lines = texts.iter().map(|text| &text.0).chain(spans.iter().map(|span| &span.0));
    for character in lines.flat_map(|line| line.chars()).filter(|character| !character.is_ascii()) {
        if missing.len() < MAX_MISSING && !faces.iter().any(|face| face.can_draw(character)) {
            missing.insert(character);
        }
    }
}

fn fetch_next(
    mut fonts: ResMut<FallbackFonts>,
    mut context: ResMut<FontCx>,
    mut texts: Query<&mut TextFont>,
) {
    let Some(download) = &mut fonts.download else {
        if !fonts.missing.is_empty()
            && let Some(url) = fonts.urls.pop_front()
        {
            let fetch = async move || sortie_netclient::fetch_bytes(&url, MAX_FONT_BYTES).await;
            fonts.download = Some(BackgroundTask::spawn(fetch));
        }
        return;
    };
    let Some(result) = download.poll() else { return };
    fonts.download = None;
    let face = match result.and_then(|bytes| Face::read(bytes.into()).ok_or_else(|| "it is no font".into())) {
        Ok(face) => face,
        Err(cause) => return warn!("A fallback font cannot be used: {cause}."),
    };
    // Parley tries the fallbacks for Han after those of a text's own script, whatever that is.
    let families = context.collection.register_fonts(face.bytes.clone(), None);
    let every_script = FallbackKey::new(Script::from_bytes(*b"Hani"), None);
    context.collection.append_fallbacks(every_script, families.into_iter().map(|(family, _)| family));
    fonts.missing.retain(|&character| !face.can_draw(character));
    fonts.faces.push(face);
    for mut font in &mut texts {
        font.set_changed();
    }
}

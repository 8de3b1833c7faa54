//! Gives a map's textures their mipmaps, a few in each frame, in background tasks.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::mipmaps::{AlphaUse, add_mipmaps};

/// No more images are begun in a frame once this many pixels have been. In a browser the tasks share the
/// page's one thread, which must go on drawing and answering the server.
const PIXELS_PER_FRAME: u32 = 2048 * 2048 * 2;

pub(super) struct TextureQueue {
    waiting: Vec<(AssetId<Image>, AlphaUse)>,
    /// Each task holds its image, which is out of the asset store meanwhile.
    running: Vec<(AssetId<Image>, Task<Image>)>,
    /// The materials that use the images. It is emptied once they have all been bound afresh.
    users: HashSet<AssetId<StandardMaterial>>,
}

impl TextureQueue {
    pub(super) fn new(
        users: HashSet<AssetId<StandardMaterial>>,
        materials: &Assets<StandardMaterial>,
    ) -> Self {
        let mut uses = HashMap::new();
        for material in users.iter().filter_map(|&id| materials.get(id)) {
            let others = [
                &material.emissive_texture,
                &material.metallic_roughness_texture,
                &material.normal_map_texture,
                &material.occlusion_texture,
            ];
            for image in others.into_iter().chain([&material.base_color_texture]).flatten() {
                uses.entry(image.id()).or_insert(AlphaUse::Ignored);
            }
            // An atlas may serve both walls and leaves, and only the leaves care how its alpha is filtered.
            if let Some(image) = &material.base_color_texture
                && let Some(known) = uses.get_mut(&image.id())
                && !matches!(known, AlphaUse::CutOut(_))
            {
                match material.alpha_mode {
                    AlphaMode::Opaque => {}
                    AlphaMode::Mask(cutoff) => {
                        *known = AlphaUse::CutOut(cutoff / material.base_color.alpha());
                    }
                    _ => *known = AlphaUse::Blended,
                }
            }
        }
        Self { waiting: uses.into_iter().collect(), running: Vec::new(), users }
    }

    pub(super) fn is_done(&self) -> bool {
        self.users.is_empty()
    }

    /// Call this once in each frame.
    pub(super) fn advance(
        &mut self,
        images: &mut Assets<Image>,
        materials: &mut Assets<StandardMaterial>,
    ) -> Result {
        for (id, mut task) in std::mem::take(&mut self.running) {
            match check_ready(&mut task) {
                Some(image) => images.insert(id, image)?,
                None => self.running.push((id, task)),
            }
        }
        let mut pixels = 0;
        while pixels < PIXELS_PER_FRAME
            && let Some((id, alpha_use)) = self.waiting.pop()
        {
            let Some(mut image) = images.remove(id) else { continue };
            pixels += image.width() * image.height();
            let work = async move {
                add_mipmaps(&mut image, alpha_use);
                image
            };
            self.running.push((id, AsyncComputeTaskPool::get().spawn(work)));
        }
        if self.waiting.is_empty() && self.running.is_empty() {
            // The renderer keeps a material bound to its old textures until the material itself changes.
            for id in self.users.drain() {
                if let Some(material) = materials.get_mut(id) {
                    material.into_inner();
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use bevy::render::render_resource::Extent3d;
    use bevy::tasks::TaskPool;

    use super::*;

    #[test]
    fn every_texture_comes_back_with_mipmaps_and_a_shared_one_is_filtered_for_its_cut_out() {
        AsyncComputeTaskPool::get_or_init(TaskPool::new);
        let mut image = Image::default();
        image.resize(Extent3d { width: 8, height: 8, depth_or_array_layers: 1 });
        let mut images = Assets::default();
        let [atlas, bumps] = [image.clone(), image].map(|image| images.add(image));
        let wall = StandardMaterial { normal_map_texture: Some(bumps.clone()), ..atlas.clone().into() };
        let leaves = StandardMaterial { alpha_mode: AlphaMode::Mask(0.25), ..atlas.clone().into() };
        let mut materials = Assets::default();
        let users = [wall, leaves].map(|material| materials.add(material));

        let mut queue = TextureQueue::new(users.iter().map(Handle::id).collect(), &materials);
        assert!(queue.waiting.contains(&(atlas.id(), AlphaUse::CutOut(0.25))));
        assert!(queue.waiting.contains(&(bumps.id(), AlphaUse::Ignored)));
        while !queue.is_done() {
            queue.advance(&mut images, &mut materials).unwrap();
        }
        assert_eq!(
            [atlas, bumps].map(|image| images.get(&image).unwrap().texture_descriptor.mip_level_count),
            [4, 4]
        );
    }
}

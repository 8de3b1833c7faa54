//! Gathers the images that a map's textures use, and has those converted that a client could not draw.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::ImageFormat;

use super::schema::{Document, entry, shortened};
use super::source::{Source, UriResolver, sidecar_path};
use super::{Decoders, EncodedImage, ImageConversion, Model, SpecularGlossinessImages, extensions};
use crate::{Budget, Limit, MapError};

/// Scaling a model lengthens the numbers in the JSON of a root node by less than this, and converting an
/// image lengthens those of a buffer view by less.
const JSON_GROWTH_BYTES: usize = 128;

/// Reads a file's images as textures ask for them. It decodes none, so that a file with too many pixels is
/// refused at once.
pub(super) struct ImageReader<'a> {
    source: &'a Source<'a>,
    uris: UriResolver<'a>,
    /// What came of reading each image, by its index in the file.
    stored: BTreeMap<usize, Result<Arc<EncodedImage>, MapError>>,
    bytes: Budget,
    /// What each of the model's images is, in order.
    plans: Vec<ImagePlan>,
    /// The textures that have no image that can be read.
    left_out_textures: Vec<usize>,
}

enum ImagePlan {
    Copy(Arc<EncodedImage>),
    Convert(ImageConversion),
}

/// The images of a model that are still placeholders, and how to make each.
#[derive(Default)]
pub(super) struct PendingImages {
    indices: Vec<usize>,
    conversions: Vec<ImageConversion>,
}

impl<'a> ImageReader<'a> {
    pub(super) fn new(source: &'a Source, uris: UriResolver<'a>) -> Self {
        Self {
            source,
            uris,
            stored: BTreeMap::new(),
            bytes: Budget::new(Limit::BYTES),
            plans: Vec::new(),
            left_out_textures: Vec::new(),
        }
    }

    /// The image of one of the file's textures, or `None` if it has only one in a format such as KTX2.
    pub(super) fn read(&mut self, texture_index: usize) -> Result<Option<Arc<EncodedImage>>, MapError> {
        let texture = entry(&self.source.document.textures, texture_index, "texture")?;
        // A fallback comes first, since it needs no converting.
        let webp = texture.other_sources().find(|&(extension, _)| extension == extensions::WEBP);
        let Some(index) = texture.source.or(webp.map(|(_, index)| index)) else {
            self.left_out_textures.push(texture_index);
            return Ok(None);
        };
        if !self.stored.contains_key(&index) {
            let image = self.read_image(index);
            self.stored.insert(index, image);
        }
        self.stored[&index].clone().map(Some)
    }

    fn read_image(&mut self, index: usize) -> Result<Arc<EncodedImage>, MapError> {
        let name = image_name(&self.source.document, index)?;
        let bytes = self.bytes_of(index).map_err(|error| error.about(format_args!("image {name:?}")))?;
        Ok(Arc::new(EncodedImage::new(name, bytes, self.source.decoders)?))
    }

    /// Leaves that many bytes fewer for the images that are yet to be read.
    pub(super) fn reserve_bytes(&mut self, count: usize) {
        // If that is too many, the next image fails.
        _ = self.bytes.spend(count);
    }

    fn bytes_of(&mut self, index: usize) -> Result<Vec<u8>, MapError> {
        // Once the bytes have run out, nothing more is copied.
        self.bytes.spend(0)?;
        let image = entry(&self.source.document.images, index, "image")?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.uris.resolve(uri)?,
            (None, Some(view)) => self.source.view(view)?.0.to_vec(),
            (None, None) => Vec::new(),
        };
        self.bytes.spend(bytes.len())?;
        Ok(bytes)
    }

    /// Puts an image of the file's into the model, once, and returns its index there.
    pub(super) fn keep(&mut self, image: Arc<EncodedImage>) -> usize {
        self.add(match image.format {
            ImageFormat::WebP => ImagePlan::Convert(ImageConversion::WebP(image)),
            _ => ImagePlan::Copy(image),
        })
    }

    /// Puts the result of a conversion into the model, once, and returns its index there.
    pub(super) fn keep_converted(&mut self, conversion: ImageConversion) -> usize {
        self.add(ImagePlan::Convert(conversion))
    }

    fn add(&mut self, plan: ImagePlan) -> usize {
        self.plans.iter().position(|other| other.is_same_as(&plan)).unwrap_or_else(|| {
            self.plans.push(plan);
            self.plans.len() - 1
        })
    }

    pub(super) fn kept_count(&self) -> usize {
        self.plans.len()
    }

    pub(super) fn keep_only_first(&mut self, count: usize) {
        self.plans.truncate(count);
    }

    /// How many pixels must be decoded to make the images of specular-glossiness materials.
    pub(super) fn pixels_to_convert(&self) -> usize {
        use ImageConversion::{BaseColor, MetallicRoughness};
        let pixels = |plan: &ImagePlan| match plan {
            ImagePlan::Convert(BaseColor(images) | MetallicRoughness(images)) => {
                images.specular.pixels + images.diffuse.as_ref().map_or(0, |diffuse| diffuse.pixels)
            }
            _ => 0,
        };
        self.plans.iter().map(pixels).sum()
    }

    /// The image of the file's that gives one of the model's its name and size.
    pub(super) fn original(&self, index: usize) -> &EncodedImage {
        self.plans[index].original()
    }

    /// Gives the model its images, with a placeholder for each that is yet to be converted.
    pub(super) fn finish(mut self, model: &mut Model) -> PendingImages {
        model.warnings.extend(self.left_out_warning());
        let mut pending = PendingImages::default();
        let images = &mut model.material_set.images;
        for plan in self.plans {
            let original = plan.original();
            let placeholder = EncodedImage::placeholder(original.name.clone(), original.pixels);
            match plan {
                ImagePlan::Copy(image) => images.push(image),
                ImagePlan::Convert(conversion) => {
                    pending.indices.push(images.len());
                    pending.conversions.push(conversion);
                    images.push(Arc::new(placeholder));
                }
            }
        }
        pending
    }

    fn left_out_warning(&mut self) -> Option<String> {
        self.left_out_textures.sort_unstable();
        self.left_out_textures.dedup();
        let document = &self.source.document;
        let &first = self.left_out_textures.first()?;
        let example = match document.textures[first].other_sources().next() {
            Some((extension, image)) => {
                let name = image_name(document, image).unwrap_or_else(|_| image.to_string());
                format!("image {name:?} needs {:?}", shortened(extension))
            }
            None => format!("texture {first} has no image"),
        };
        Some(format!(
            "plain colours stand in for {} of the map's textures ({example}); \
             export them as PNG, JPEG or WebP",
            self.left_out_textures.len()
        ))
    }
}

/// The name of an image's file, or else its own name or number.
fn image_name(document: &Document, index: usize) -> Result<String, MapError> {
    let image = entry(&document.images, index, "image")?;
    let file = image.uri.as_deref().map(sidecar_path).transpose()?.flatten();
    Ok(file.as_deref().or(image.name.as_deref()).map_or_else(|| index.to_string(), shortened))
}

impl ImagePlan {
    fn original(&self) -> &EncodedImage {
        match self {
            Self::Copy(image) => image,
            Self::Convert(conversion) => conversion.original(),
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        use ImageConversion::{BaseColor, MetallicRoughness, WebP};
        match (self, other) {
            (Self::Copy(a), Self::Copy(b)) | (Self::Convert(WebP(a)), Self::Convert(WebP(b))) => {
                Arc::ptr_eq(a, b)
            }
            (Self::Convert(BaseColor(a)), Self::Convert(BaseColor(b))) => a.has_colours_of(b),
            (Self::Convert(MetallicRoughness(a)), Self::Convert(MetallicRoughness(b))) => {
                a.has_colours_of(b) && a.factors.glossiness == b.factors.glossiness
            }
            _ => false,
        }
    }
}

impl ImageConversion {
    /// The source that gives the result its name and its size.
    pub fn original(&self) -> &EncodedImage {
        match self {
            Self::WebP(image) => image,
            Self::MetallicRoughness(images) => &images.specular,
            Self::BaseColor(SpecularGlossinessImages { diffuse, specular, .. }) => {
                diffuse.as_ref().filter(|diffuse| diffuse.pixels >= specular.pixels).unwrap_or(specular)
            }
        }
    }
}

impl SpecularGlossinessImages {
    /// Whether the two differ in glossiness at most.
    fn has_colours_of(&self, other: &Self) -> bool {
        (self.factors.diffuse, self.factors.specular) == (other.factors.diffuse, other.factors.specular)
            && Arc::ptr_eq(&self.specular, &other.specular)
            && self.diffuse.as_ref().map(Arc::as_ptr) == other.diffuse.as_ref().map(Arc::as_ptr)
    }
}

impl Model {
    /// Makes every image a PNG or a JPEG of 8 bits a channel. It comes last, as it is slow, and must know how
    /// many bytes the rest of the model leaves.
    pub(super) fn convert_images(
        &mut self,
        pending: PendingImages,
        decoders: &dyn Decoders,
    ) -> Result<(), MapError> {
        for image in self.material_set.images.iter_mut().filter(|image| image.has_16_bits) {
            *image = Arc::new(image.in_8_bits()?);
        }
        if pending.conversions.is_empty() {
            return Ok(());
        }
        let margin = (self.roots.len() + self.material_set.images.len()) * JSON_GROWTH_BYTES;
        let max_bytes = (Limit::BYTES.max as usize).saturating_sub(self.to_glb()?.len() + margin);
        let converted_images = decoders.convert_images(&pending.conversions, max_bytes)?;
        let mut scaled_down = Vec::new();
        for (index, converted) in pending.indices.into_iter().zip(converted_images) {
            let image = &mut self.material_set.images[index];
            if converted.is_scaled_down {
                scaled_down.push(image.label());
            }
            *image = Arc::new(EncodedImage::new(image.name.clone(), converted.bytes, decoders)?);
        }
        if let Some(first) = scaled_down.first() {
            self.warnings.push(format!(
                "{} of the map's images are scaled down, such as {first}, as they are too large to convert; \
                 export them as PNG or JPEG, with metal and roughness",
                scaled_down.len(),
            ));
        }
        Ok(())
    }
}

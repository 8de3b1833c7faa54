use super::*;

const RED: Color = Color::linear_rgb(1.0, 0.0, 0.0);
const BLUE: Color = Color::linear_rgb(0.0, 0.0, 1.0);

fn app(quality: Quality) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), choice_plugin));
    app.init_asset::<StandardMaterial>().init_asset::<VertexLitMaterial>().init_asset::<SeeThroughMaterial>();
    app.init_asset::<MapLitMaterial>().init_asset::<HighlightMaterial>().init_asset::<Image>();
    app.insert_resource(Settings { quality, ..default() });
    app
}

fn paint(app: &mut App, colour: Color) -> Handle<StandardMaterial> {
    app.world_mut().add_asset(StandardMaterial::from(colour))
}

fn spawn(app: &mut App, material: &Handle<StandardMaterial>) -> Entity {
    app.world_mut().spawn(MeshMaterial3d(material.clone())).id()
}

/// The shader and the colour of each material that `mesh` has after the next frame.
fn drawn(app: &mut App, mesh: Entity) -> Vec<(&'static str, Color)> {
    fn material<M: Material>(world: &World, mesh: Entity) -> Option<&M> {
        world.resource::<Assets<M>>().get(world.get::<MeshMaterial3d<M>>(mesh)?)
    }
    app.update();
    let world = app.world();
    let standard = material::<StandardMaterial>(world, mesh).map(|it| ("standard", it.base_color));
    let see_through =
        material::<SeeThroughMaterial>(world, mesh).map(|it| ("see-through", it.base.base.base_color));
    let vertex_lit = material::<VertexLitMaterial>(world, mesh).map(|it| {
        let shader = if it.base.see_through.0 { "vertex-lit see-through" } else { "vertex-lit" };
        (shader, LinearRgba::from_vec4(it.base.paint.colour).into())
    });
    let map_lit = material::<MapLitMaterial>(world, mesh).map(|it| {
        let shader = match it.base.extension.variant {
            MapVariant { is_greybox: true, .. } => "greybox",
            MapVariant { is_low_quality: true, .. } => "map-lit matte",
            _ => "map-lit",
        };
        (shader, it.base.base.base_color)
    });
    let highlight = material::<HighlightMaterial>(world, mesh)
        .map(|it| ("highlight", LinearRgba::from_vec4(it.base.paint.colour).into()));
    [standard, see_through, vertex_lit, map_lit, highlight].into_iter().flatten().collect()
}

#[test]
fn a_mesh_has_one_material_after_any_change_of_quality_or_fading() {
    let states = [
        (Quality::Low, false, "vertex-lit"),
        (Quality::Low, true, "vertex-lit see-through"),
        (Quality::Medium, false, "standard"),
        (Quality::High, true, "see-through"),
    ];
    let mut app = app(Quality::Medium);
    let red = paint(&mut app, RED);
    let mesh = spawn(&mut app, &red);
    app.update();
    for from in states {
        for to in states {
            for (quality, is_see_through, shader) in [from, to] {
                app.world_mut().resource_mut::<Settings>().quality = quality;
                app.world_mut().get_mut::<SeeThrough>(mesh).unwrap().set_if_neq(SeeThrough(is_see_through));
                assert_eq!(drawn(&mut app, mesh), [(shader, RED)], "from {from:?} to {to:?}");
            }
        }
    }
}

#[test]
fn a_new_surface_or_a_changed_material_shows_on_low_and_outlasts_it() {
    let mut app = app(Quality::Low);
    let red = paint(&mut app, RED);
    let blue = paint(&mut app, BLUE);
    let mesh = spawn(&mut app, &red);
    assert_eq!(drawn(&mut app, mesh), [("vertex-lit", RED)]);

    app.world_mut().get_mut::<Surface>(mesh).unwrap().0 = blue.clone();
    assert_eq!(drawn(&mut app, mesh), [("vertex-lit", BLUE)]);

    app.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(&blue).unwrap().base_color =
        Color::WHITE;
    app.update();
    assert_eq!(drawn(&mut app, mesh), [("vertex-lit", Color::WHITE)]);

    app.world_mut().resource_mut::<Settings>().quality = Quality::Medium;
    assert_eq!(drawn(&mut app, mesh), [("standard", Color::WHITE)]);
}

#[test]
fn meshes_share_a_derived_material_which_goes_when_they_do() {
    let mut app = app(Quality::Low);
    let red = paint(&mut app, RED);
    let meshes = [spawn(&mut app, &red), spawn(&mut app, &red)];
    drop(red);
    let count_after_a_while = |app: &mut App| {
        for _ in 0..4 {
            app.update();
        }
        app.world().resource::<Assets<VertexLitMaterial>>().len()
    };
    assert_eq!(count_after_a_while(&mut app), 1);
    for mesh in meshes {
        app.world_mut().despawn(mesh);
    }
    assert_eq!(count_after_a_while(&mut app), 0);
}

#[test]
fn a_hosts_map_lights_every_lit_surface_and_leaves_nothing_behind() {
    for (quality, on_map, elsewhere) in
        [(Quality::Low, "map-lit matte", "vertex-lit"), (Quality::High, "map-lit", "standard")]
    {
        let mut app = app(quality);
        let red = paint(&mut app, RED);
        let blue = paint(&mut app, BLUE);
        let glow = app.world_mut().add_asset(StandardMaterial { unlit: true, ..RED.into() });
        let [lit, bare, unlit] = [&red, &blue, &glow].map(|material| spawn(&mut app, material));
        app.update();

        let grid = app.world_mut().add_asset(Image::default());
        app.insert_resource(MapLighting { grid, greybox: Some(blue.id()), ..default() });
        assert_eq!(drawn(&mut app, lit), [(on_map, RED)]);
        assert_eq!(drawn(&mut app, bare), [("greybox", BLUE)]);
        assert_eq!(drawn(&mut app, unlit), [(elsewhere, RED)]);

        app.world_mut().remove_resource::<MapLighting>();
        for _ in 0..4 {
            assert_eq!(drawn(&mut app, lit), [(elsewhere, RED)]);
        }
        assert!(app.world().resource::<Assets<Image>>().is_empty());
    }
}

#[test]
fn a_mesh_takes_the_nearest_highlight_above_it_even_if_it_comes_later() {
    let mut app = app(Quality::Low);
    let red = paint(&mut app, RED);
    let body = app.world_mut().spawn(Highlight::rim(RED)).id();
    let flag = app.world_mut().spawn((Highlight::rim(BLUE), ChildOf(body))).id();
    app.update();
    let [arm, cloth] =
        [body, flag].map(|parent| app.world_mut().spawn((MeshMaterial3d(red.clone()), ChildOf(parent))).id());
    assert_eq!(drawn(&mut app, arm), [("highlight", RED)]);

    app.world_mut().get_mut::<Highlight>(body).unwrap().wash = 1.0;
    app.update();
    let tags = [arm, cloth].map(|mesh| app.world().get::<MeshTag>(mesh).unwrap().0.to_le_bytes()[3]);
    assert_eq!(tags, [255, 0]);
}

#[test]
fn a_hosts_map_lights_a_highlighted_mesh_only_while_it_has_no_wash() {
    let mut app = app(Quality::High);
    let red = paint(&mut app, RED);
    let grid = app.world_mut().add_asset(Image::default());
    app.insert_resource(MapLighting { grid, ..default() });
    let body = app.world_mut().spawn_empty().id();
    let mesh = app.world_mut().spawn((MeshMaterial3d(red), ChildOf(body))).id();
    for (wash, shader) in [(0.0, "map-lit"), (0.3, "highlight"), (0.0, "map-lit")] {
        app.world_mut().entity_mut(body).insert(Highlight { glow: RED, wash });
        assert_eq!(drawn(&mut app, mesh), [(shader, RED)]);
    }
}

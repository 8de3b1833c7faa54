#define_import_path sortie::placement

#import bevy_pbr::{forward_io::Vertex, mesh_functions, skinning}

// A vertex in the world.
struct Placed {
    position: vec3<f32>,
    normal: vec3<f32>,
}

// Reads one matrix for the position and the normal, where Bevy's own vertex shader reads two. On a software
// renderer, reading them is most of a vertex's cost.
fn place(vertex: Vertex) -> Placed {
#ifdef SKINNED
    let world = skinning::skin_model(vertex.joint_indices, vertex.joint_weights, vertex.instance_index);
#else
    let world = mesh_functions::get_world_from_local(vertex.instance_index);
#endif
    let x = world[0].xyz;
    let y = world[1].xyz;
    let z = world[2].xyz;
#ifdef VERTEX_NORMALS
    // The matrix of cofactors is the inverse transpose, times the determinant.
    let cofactors = mat3x3(cross(y, z), cross(z, x), cross(x, y));
    let normal = normalize(cofactors * vertex.normal) * sign(dot(x, cofactors[0]));
#else
    let normal = vec3(0.0, 1.0, 0.0);
#endif
    return Placed(mat3x3(x, y, z) * vertex.position + world[3].xyz, normal);
}
